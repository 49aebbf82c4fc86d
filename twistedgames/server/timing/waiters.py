"""Callers that wait for the same thing."""

from twisted.internet.defer import Deferred


class Waiters:
    """Each has its own Deferred, so one that loses patience cancels nobody else's wait."""

    def __init__(self) -> None:
        self._waiting: list[Deferred[None]] = []

    def __len__(self) -> int:
        return len(self._waiting)

    def wait(self) -> Deferred[None]:
        self._waiting.append(woken := Deferred[None]())
        return woken

    def wake(self) -> None:
        """Whoever begins to wait meanwhile is left for the next time."""
        waiting, self._waiting = self._waiting, []
        for woken in waiting:
            if not woken.called:
                woken.callback(None)
