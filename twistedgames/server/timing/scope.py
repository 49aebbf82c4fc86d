"""A room's timers, and the boundary that keeps its failures to itself."""

from collections.abc import Callable, Hashable
from types import TracebackType

from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.python.failure import Failure

from twistedgames.wire.errors import Refusal

# A game that calls sys.exit() ends its room, not the daemon.
BUG = (Exception, SystemExit)


class Scope:
    """Inside `with scope:` or an alarm, any exception but a `Refusal` goes to `failed`."""

    __slots__ = ("_alarms", "_clock", "_failed", "closed")

    def __init__(self, clock: IReactorTime, failed: Callable[[Failure], None]) -> None:
        self.closed = False
        self._clock = clock
        self._failed = failed
        self._alarms: dict[Hashable, IDelayedCall] = {}

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        if not isinstance(error, BUG) or isinstance(error, Refusal):
            return False
        self._failed(Failure(error, type(error), traceback))
        return True

    def fail(self) -> None:
        """For an `except BUG:` clause, where even a `with` costs too much."""
        self._failed(Failure())

    def alarm(self, key: Hashable, seconds: float, ring: Callable[[], object]) -> None:
        """Set an alarm, unless the one of that key is running already."""
        if key not in self._alarms and not self.closed:
            self._alarms[key] = self._clock.callLater(seconds, self._ring, key, ring)

    def cancel(self, key: Hashable) -> None:
        if (call := self._alarms.pop(key, None)) is not None:
            call.cancel()

    def remaining(self, key: Hashable) -> float | None:
        if (call := self._alarms.get(key)) is None:
            return None
        return round(max(0, call.getTime() - self._clock.seconds()), 2)

    def close(self) -> None:
        self.closed = True
        for key in tuple(self._alarms):
            self.cancel(key)

    def _ring(self, key: Hashable, ring: Callable[[], object]) -> None:
        del self._alarms[key]
        with self:
            ring()
