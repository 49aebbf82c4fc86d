"""How long the open ask has lasted, and the one timer for its end."""

from collections.abc import Callable

from attrs import define
from twisted.internet.interfaces import IReactorTime

from twistedgames.engine.match import AnyMatch
from twistedgames.server.limits import Limits
from twistedgames.server.timing.timers import SUSPENDED_SECONDS, Timers

# However few seconds a game asks for, so that it cannot spin the daemon.
SHORTEST_SECONDS = 1 / 30
_DEADLINE = "deadline"


@define(eq=False)
class AskClock:
    """While it stands, the time is the last that the match was told. It goes on from there."""

    _match: AnyMatch
    _clock: IReactorTime
    _timers: Timers
    _limits: Limits
    _on_deadline: Callable[[], None]
    """Of a timed ask."""
    _on_lapse: Callable[[], None]
    """Of `turn-seconds`, in any other."""
    _ask: int | None = None
    _started_at: float = 0
    _started_ms: int = 0
    _timed: bool = False

    @property
    def running(self) -> bool:
        return self._ask == self._match.ask

    @property
    def ms(self) -> int:
        if not self.running:
            return self._match.ms
        return self._started_ms + round((self._clock.seconds() - self._started_at) * 1000)

    @property
    def overslept(self) -> bool:
        """A timed ask's deadline passed while the process was suspended."""
        if (deadline := self._match.deadline_ms) is None:
            return False
        return self.ms > max(deadline, self._match.ms) + 1000 * SUSPENDED_SECONDS

    @property
    def seconds_left(self) -> float:
        if (deadline := self._match.deadline_ms) is not None:
            return max(0, deadline - self.ms) / 1000
        if not self.running or self._timed:
            return self._limits.turn_seconds
        return self._timers.remaining(_DEADLINE) or 0

    def run(self) -> None:
        """Start it, or follow a deadline that a hook has moved."""
        now, deadline = self._clock.seconds(), self._match.deadline_ms
        if not self.running:
            self._ask, self._started_at, self._started_ms = self._match.ask, now, self._match.ms
        elif deadline is None and not self._timed:
            return
        self._timed = deadline is not None
        self._timers.cancel(_DEADLINE)
        if deadline is None:
            self._timers.start(_DEADLINE, self._limits.turn_seconds, self._on_lapse)
        else:
            lasts = max((deadline - self._started_ms) / 1000, SHORTEST_SECONDS)
            left = max(0, self._started_at + lasts - now)
            self._timers.start(_DEADLINE, left, self._on_deadline, even_late=True)

    def renew_turn(self) -> None:
        """Count `turn-seconds` from now. The ask's own time goes on."""
        if self.running and not self._timed:
            self._timers.cancel(_DEADLINE)
            self._timers.start(_DEADLINE, self._limits.turn_seconds, self._on_lapse)

    def halt(self) -> None:
        self._ask = None
        self._timers.cancel(_DEADLINE)
