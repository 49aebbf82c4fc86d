"""Services that start one after another, and stop the other way round."""

from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack

from twisted.application.service import IService, MultiService, Service
from twisted.internet.defer import Deferred, maybeDeferred


class Part(Service):
    """A service made of two functions, either of which may be asynchronous."""

    def __init__(
        self,
        name: str,
        start: Callable[[], object] = lambda: None,
        stop: Callable[[], object] = lambda: None,
    ) -> None:
        self.name, self._start, self._stop = name, start, stop

    def startService(self) -> Deferred[object]:
        self.running = True
        return maybeDeferred(self._start)

    def stopService(self) -> Deferred[object]:
        self.running = False
        return maybeDeferred(self._stop)


class InOrder(MultiService):
    """`MultiService` waits for no child to start, stops them all at once, and hides failures.

    `parts` may be a generator, so that each is made only when those before it have started. After
    a failure to start, those that were made are still stopped.
    """

    def __init__(self, name: str, parts: Iterable[IService]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.name, self._parts = name, parts

    def startService(self) -> Deferred[None]:
        return Deferred.fromCoroutine(self._start())

    def stopService(self) -> Deferred[None]:
        """A part that fails spares none of the rest. The last failure is the result."""
        return Deferred.fromCoroutine(self._stop())

    async def _start(self) -> None:
        for part in self._parts:
            part.setServiceParent(self)
            await maybeDeferred(part.startService)
        self.running = True

    async def _stop(self) -> None:
        self.running = False
        async with AsyncExitStack() as stack:
            for part in self:
                stack.push_async_callback(maybeDeferred, part.stopService)
