"""Simulated time."""

from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IReactorTime
from zope.interface import implementer

from twistedgames.internals import SteppingClock

__all__ = ["ProcessClock", "SteppingClock"]


@implementer(IReactorTime)
class ProcessClock:
    """The clock as one process sees it. Once that is killed, none of its timers rings."""

    def __init__(self, clock: IReactorTime) -> None:
        self.alive = True
        self._clock = clock

    def seconds(self) -> float:
        return self._clock.seconds()

    def callLater(
        self, delay: float, callable: Callable[..., Any], *args: object, **kwargs: object
    ) -> IDelayedCall:
        call = self._clock.callLater(delay, lambda: self.alive and callable(*args, **kwargs))
        # A dead process that unwinds may cancel a timer which, for all it knows, has yet to ring.
        cancel = call.cancel
        call.cancel = lambda: cancel() if self.alive else None  # type: ignore[method-assign]
        return call

    def getDelayedCalls(self) -> list[IDelayedCall]:
        return list(self._clock.getDelayedCalls())
