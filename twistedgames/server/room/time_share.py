"""Keeps a room whose game is slow from taking the processor from the others."""

from collections.abc import Callable
from math import exp
from types import TracebackType

from attrs import Factory, define
from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from twistedgames.server.boundary import FailureBoundary
from twistedgames.server.limits import Limits

# A room that takes less of the time than this is never slowed. Heavier ones divide `room_load`.
LIGHT_SHARE = 0.05
# A call counts in full only if the one before was slow too. So a process that was suspended, or
# lost the processor for a moment, blames no game.
SUDDEN_SECONDS = 0.02
# Sixty ticks of this length are far below the light share, so they need not be added up.
TRIFLING_SECONDS = 0.0002


@define
class Processor:
    """What all rooms share."""

    running: memoryview = Factory(lambda: memoryview(bytearray(8)).cast("Q"))
    """Its one item is the code of the room that was entered last, as a number."""
    _heavy: dict[object, float] = Factory(dict)
    """When each room was last found to be heavy."""

    @property
    def room(self) -> str:
        return self.running[0].to_bytes(8).lstrip(b"\0").decode(errors="replace")

    def share_of(self, heavy: object, now: float, between_them: float) -> float:
        self._heavy = {room: when for room, when in self._heavy.items() if when > now - 2}
        self._heavy[heavy] = now
        return max(LIGHT_SHARE, between_them / len(self._heavy))

    def enter(self, code: str) -> None:
        self.running[0] = _mark(code)


def _mark(code: str) -> int:
    return int.from_bytes(code.encode()[:8])


class TimedBoundary(FailureBoundary):
    """A room's failure boundary, which also counts the time that is spent inside it."""

    def __init__(
        self,
        code: str,
        clock: IReactorTime,
        limits: Limits,
        processor: Processor,
        failed: Callable[[Failure], None],
        slowed: Callable[[], None],
    ) -> None:
        """`slowed` is called the first time that the room has to rest."""
        super().__init__(failed)
        self.rests_until = 0.0
        self.running, self.mark = processor.running, _mark(code)
        self._clock, self._limits, self._processor, self._slowed = clock, limits, processor, slowed
        self._depth = 0
        self._began = self._ended = self._slowest = 0.0
        self._load = 0.0
        """Its share of the last second or so."""

    def __enter__(self) -> None:
        self.running[0] = self.mark
        self._depth += 1
        if self._depth == 1:
            self._began = self._clock.seconds()

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        self._depth -= 1
        if not self._depth:
            self._charge(self._clock.seconds())
        return super().__exit__(kind, error, traceback)

    def time_tick(self, advance: Callable[[int], None], steps: int, began: float) -> float:
        """A `with` would cost too much here. `advance` must not raise."""
        self._depth += 1
        advance(steps)
        self._depth -= 1
        if (now := self._clock.seconds()) - began > TRIFLING_SECONDS:
            self._began = began
            self._charge(now)
        else:
            self._slowest *= 0.9
        return now

    def time_check(self, check: Callable[[int, object], None], seat: int, action: object) -> bool:
        """Check an input, which comes between ticks. Returns whether that took next to no time.

        While the room rests it is not checked. The match does that anyway, at the input's step.
        """
        if (began := self._clock.seconds()) < self.rests_until:
            return False
        try:
            check(seat, action)
        finally:
            if slow := (now := self._clock.seconds()) - began > TRIFLING_SECONDS:
                self._began = began
                self._charge(now)
        return not slow

    def rested(self) -> Deferred[None]:
        wait = self.rests_until - self._clock.seconds()
        return deferLater(self._clock, wait) if wait > 0 else succeed(None)

    def _charge(self, now: float) -> None:
        took = min(now - self._began, SUDDEN_SECONDS + 2 * self._slowest)
        self._slowest = max(took, 0.9 * self._slowest)
        self._load, self._ended = self._load * exp(self._ended - now) + took, now
        if self._load < LIGHT_SHARE / 2:
            return
        if self._load > (share := self._processor.share_of(self, now, self._limits.room_load)):
            first, self.rests_until = not self.rests_until, now + took * (1 / share - 1)
            if first:
                self._slowed()
