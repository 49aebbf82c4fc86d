"""The queue in which connections that have more to say wait, so that a crowd cannot stall ticks."""

from collections import deque
from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

SLICE_SECONDS = 0.004


class WorkQueue:
    """The reactor would run every due call before it looked at the time again."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._queue: deque[Callable[[], object]] = deque()
        self._scheduled = False

    def add(self, work: Callable[[], object]) -> None:
        self._queue.append(work)
        self._schedule()

    def _schedule(self) -> None:
        if self._queue and not self._scheduled:
            self._scheduled = True
            self._clock.callLater(0, self._run_slice)

    def _run_slice(self) -> None:
        until = self._clock.seconds() + SLICE_SECONDS
        try:
            for _ in range(len(self._queue)):
                self._queue.popleft()()
                if self._clock.seconds() > until:
                    break
        finally:
            self._scheduled = False
            self._schedule()
