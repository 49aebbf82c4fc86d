"""The queue in which busy connections and long jobs wait, so that a crowd cannot stall ticks."""

from collections import deque
from collections.abc import Callable, Generator
from typing import TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

T = TypeVar("T")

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

    def run(self, job: Generator[None, None, T]) -> Deferred[T]:
        """Begin a long job, and let others have a turn whenever it has had a slice."""
        done: Deferred[T] = Deferred()

        def go_on() -> None:
            until = self._clock.seconds() + SLICE_SECONDS
            try:
                while self._clock.seconds() <= until:
                    next(job)
            except StopIteration as finished:
                done.callback(finished.value)
            except BaseException:
                done.errback()
            else:
                self.add(go_on)

        go_on()
        return done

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
