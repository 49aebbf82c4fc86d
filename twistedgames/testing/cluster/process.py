"""A simulated process that can be frozen, as by SIGSTOP: its timers, sockets and database calls."""

from collections.abc import Callable
from functools import partial
from typing import Any

from twisted.internet.interfaces import IDelayedCall
from twisted.internet.protocol import Factory, Protocol, connectionDone
from twisted.python.failure import Failure

from twistedgames.testing.clock import ProcessClock, SteppingClock
from twistedgames.testing.faulty_store import FaultyStore, StoreClient, StoreFault


class Process(ProcessClock):
    def __init__(self, clock: SteppingClock) -> None:
        super().__init__(clock)
        self.frozen = False
        self._timers = clock
        self._overdue: list[Any] = []
        self._backlog: list[Callable[[], object]] = []

    def callLater(
        self, delay: float, callable: Callable[..., Any], *args: object, **kwargs: object
    ) -> IDelayedCall:
        call: Any = super().callLater(delay, callable, *args, **kwargs)
        call.process = self
        timer: IDelayedCall = call
        return timer

    def when_awake(self, work: Callable[..., object], *arguments: object) -> None:
        if self.frozen:
            self._backlog.append(partial(work, *arguments))
        elif self.alive:
            work(*arguments)

    def freeze(self) -> None:
        self.frozen = True
        self._overdue += self._timers.withdraw(lambda call: getattr(call, "process", None) is self)

    def thaw(self) -> None:
        """What came from outside is heard before any timer rings, which is the harder order."""
        self._timers.restore(self._overdue)
        backlog, self._backlog, self._overdue, self.frozen = self._backlog, [], [], False
        for work in backlog:
            self.when_awake(work)


class Sockets(Factory):
    """The kernel accepts connections and keeps their bytes, even for a frozen process."""

    def __init__(self, process: Process, factory: Factory) -> None:
        self._process = process
        self._factory = factory

    def buildProtocol(self, addr: Any) -> Protocol:
        return _Socket(self._process, self._factory.buildProtocol(addr))


class _Socket(Protocol):
    def __init__(self, process: Process, inner: Any) -> None:
        self._when_awake = process.when_awake
        self._inner = inner

    def connectionMade(self) -> None:
        self._when_awake(self._inner.makeConnection, self.transport)

    def dataReceived(self, data: bytes) -> None:
        self._when_awake(self._inner.dataReceived, data)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._when_awake(self._inner.connectionLost, reason)


class DatabaseLink(StoreClient):
    """One process's way to the database. What it sent before it froze still takes effect."""

    def __init__(self, database: FaultyStore, process: Process) -> None:
        super().__init__(database)
        self.cut = False
        self._process = process

    def _apply(self, call: Any) -> Any:
        return StoreFault("there is no route to it") if self.cut else super()._apply(call)

    def _answer(self, call: Any, result: object) -> None:
        lost = StoreFault("the answer was lost") if self.cut else result
        self._process.when_awake(super()._answer, call, lost)
