"""Timers that are known by a key, and end together."""

from collections.abc import Callable, Hashable

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from twistedgames.server.boundary import FailureBoundary

# A timer that is this late shows that the whole process stood still.
SUSPENDED_SECONDS = 5


class Timers:
    """Each fires inside the boundary.

    Nobody can act while the process is suspended, so a wait that ran out meanwhile begins again.
    """

    __slots__ = ("_boundary", "_calls", "_clock", "closed")

    def __init__(self, clock: IReactorTime, boundary: FailureBoundary) -> None:
        self.closed = False
        self._clock = clock
        self._boundary = boundary
        self._calls: dict[Hashable, IDelayedCall] = {}

    def start(
        self, key: Hashable, seconds: float, fire: Callable[[], object], *, even_late: bool = False
    ) -> None:
        """Unless the timer of that key is running already."""
        if key not in self._calls and not self.closed:
            again = None if even_late else seconds
            self._calls[key] = self._clock.callLater(seconds, self._fire, key, fire, again)

    def cancel(self, key: Hashable) -> None:
        if (call := self._calls.pop(key, None)) is not None:
            call.cancel()

    def remaining(self, key: Hashable) -> float | None:
        if (call := self._calls.get(key)) is None:
            return None
        return round(max(0, call.getTime() - self._clock.seconds()), 2)

    def close(self) -> None:
        self.closed = True
        for key in tuple(self._calls):
            self.cancel(key)

    def _fire(self, key: Hashable, fire: Callable[[], object], again: float | None) -> None:
        late = self._clock.seconds() - self._calls.pop(key).getTime()
        if again is not None and late > SUSPENDED_SECONDS:
            self.start(key, again, fire)
            return
        with self._boundary:
            fire()
