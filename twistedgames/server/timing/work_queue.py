"""The line in which connections that have more to say wait, so that a crowd cannot stall ticks."""

from collections import deque
from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

SLICE_SECONDS = 0.004


class WorkQueue:
    """The reactor would run every due call before it looked at the time again."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._line: deque[Callable[[], object]] = deque()
        self._turning = False

    def join(self, work: Callable[[], object]) -> None:
        self._line.append(work)
        self._schedule()

    def _schedule(self) -> None:
        if self._line and not self._turning:
            self._turning = True
            self._clock.callLater(0, self._turn)

    def _turn(self) -> None:
        until = self._clock.seconds() + SLICE_SECONDS
        try:
            for _ in range(len(self._line)):
                self._line.popleft()()
                if self._clock.seconds() > until:
                    break
        finally:
            self._turning = False
            self._schedule()
