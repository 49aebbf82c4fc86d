"""The whole server, production code, on a simulated clock, network and store."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IProtocolFactory
from twisted.logger import ILogObserver, LogEvent
from zope.interface import implementer

from twistedgames.api import AnyGame
from twistedgames.catalog import Catalog
from twistedgames.client import Client
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.ports.bots import InlineBots
from twistedgames.server.ports.store import Store
from twistedgames.server.server import Server
from twistedgames.storage.memory import MemoryStore
from twistedgames.testing.clock import ProcessClock, SteppingClock
from twistedgames.testing.network import MemoryNetwork, Weather
from twistedgames.transports.tcp import LineFactory
from twistedgames.wire.address import Address


@implementer(ILogObserver)
class LogBook(list[LogEvent]):
    def __init__(self) -> None:
        self.observers: list[Callable[[LogEvent], None]] = []

    def __call__(self, event: LogEvent) -> None:
        self.append(event)
        for observer in self.observers:
            observer(event)

    @property
    def lines(self) -> list[str]:
        return [event["line"] for event in self]

    def named(self, name: str) -> list[dict[str, Any]]:
        """The fields of each event of this name."""
        return [event["fields"] for event in self if event["event_name"] == name]


class World:
    """Nothing happens until `run`. The same seed and the same calls give the same run."""

    address = Address("server.test")

    def __init__(
        self,
        games: Iterable[AnyGame] | None = None,
        *,
        seed: int = 0,
        limits: Limits | None = None,
        weather: Weather | None = None,
        store: Store | None = None,
        clock: SteppingClock | None = None,
    ) -> None:
        self.clock = clock or SteppingClock()
        self.network = MemoryNetwork(self.clock, seed, weather)
        self.catalog = Catalog.installed() if games is None else Catalog(games)
        self.limits = limits or Limits()
        self.store = store or MemoryStore(self.clock.seconds)
        self.log = LogBook()
        self.running = False
        self._random = Random(seed)
        self._factories: dict[int, Callable[[Server], IProtocolFactory]] = {
            self.address.port: LineFactory
        }
        self.start()

    def run(self, seconds: float = 0) -> None:
        self.clock.run(seconds)

    def run_until(self, done: Callable[[], object], *, within: float = 60) -> None:
        deadline = self.clock.seconds() + within
        self.run()
        while not done():
            if self.clock.seconds() > deadline:
                raise AssertionError(f"it did not happen within {within} simulated seconds")
            self.run(1 / 60)

    def client(self, name: str, **options: Any) -> Client:
        """A started client; `options` are those of `Client`."""
        client = Client(self.network, self.address, name, **{"catalog": self.catalog, **options})
        client.start()
        self.run()
        return client

    def listen(self, port: int, factory: Callable[[Server], IProtocolFactory]) -> None:
        """Open another port of the server's, now and after each restart."""
        self._factories[port] = factory
        self.network.listen(port, factory(self.server))

    def new_server(
        self, clock: ProcessClock, random: Random, catalog: Catalog, **parts: Any
    ) -> Server:
        return Server(
            "test",
            clock=clock,
            catalog=catalog,
            bots=InlineBots(clock, Random(random.random())),
            log=EventLog(self.log),
            limits=self.limits,
            entropy=Random(random.random()),
            random=Random(random.random()),
            **parts,
        )

    def start(self) -> None:
        """Start a server on what the store holds."""
        self._process = ProcessClock(self.clock)
        self.server = self.new_server(self._process, self._random, self.catalog, store=self.store)
        self._finish(Deferred.fromCoroutine(self.server.start()))
        if not self._process.alive:
            return
        self.running = True
        self.network.udp.listen(self.address.port, self.server.lanes)
        for port, factory in self._factories.items():
            self.network.listen(port, factory(self.server))

    def stop(self) -> None:
        """As on SIGTERM."""
        try:
            self._finish(Deferred.fromCoroutine(self.server.stop()))
        finally:
            self.crash()

    def crash(self) -> None:
        """As on `kill -9`. A timer may call it, even while the server starts or stops."""
        self._process.alive = False
        if not self.running:
            return
        self.running = False
        for port in self._factories:
            self.network.kill(port)

    def _finish(self, work: Deferred[None]) -> None:
        ended: list[Any] = []
        work.addBoth(ended.append)
        self.run_until(lambda: ended or not self._process.alive)
        if ended and ended[0] is not None:
            ended[0].raiseException()
