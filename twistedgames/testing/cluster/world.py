"""A cluster of production nodes, on a simulated clock, network and database."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from random import Random
from typing import Any, cast

from twisted.internet.defer import Deferred, TimeoutError

from twistedgames.api import AnyGame
from twistedgames.cluster.directory import Directory, NodeInfo
from twistedgames.cluster.node import Node
from twistedgames.server.event_log import EventLog
from twistedgames.server.ports.store import Store
from twistedgames.storage.memory import MemoryStore
from twistedgames.testing.clock import SteppingClock
from twistedgames.testing.cluster.directory import MemoryDirectory
from twistedgames.testing.cluster.process import DatabaseLink, Process, Sockets
from twistedgames.testing.faulty_store import FaultyStore, StoreFault
from twistedgames.testing.world import World
from twistedgames.transports.tcp import LineFactory
from twistedgames.wire.address import Address
from twistedgames.wire.replies import NodeAddress


class Machine:
    """One address, and whichever daemon runs there now. Each method only begins its work."""

    def __init__(self, world: "ClusterWorld", address: Address, random: Random) -> None:
        self.address = address
        self.catalog = world.catalog
        self.running = self.listening = False
        self._world = world
        self._random = random

    @property
    def sure(self) -> bool:
        """It is awake, and believes that its rooms are its own."""
        return self.listening and not self.process.frozen and self.node.lease.held

    def start(self) -> None:
        world = self._world
        self.running = True
        self.process = Process(world.clock)
        self.line = DatabaseLink(world.database, self.process)
        new_server = partial(world.new_server, self.process, self._random, self.catalog)
        store, directory = cast(Store, self.line), cast(Directory, self.line)
        self.node = Node(self.process, EventLog(world.log), store, directory, new_server)
        self.server = self.node.server
        self._attempt(self._start)

    def stop(self) -> None:
        """As on SIGTERM."""
        self._attempt(self._stop)

    def crash(self) -> None:
        if self.listening:
            self._world.network.kill(self.address.port)
        if self.running:
            self.running = self.listening = self.process.alive = False
            self.line.kill()

    def freeze(self) -> None:
        self.process.freeze()
        self._world.network.udp.listeners.pop(self.address.port, None)

    def thaw(self) -> None:
        if self.listening:
            self._world.network.udp.listen(self.address.port, self.server.lanes)
        self.process.thaw()

    def drain(self) -> None:
        self.server.rooms.draining = True
        self.node.drain()

    async def _start(self) -> None:
        network, address = self._world.network, self.address
        await self.server.start()
        network.udp.listen(address.port, self.server.lanes)
        network.listen(address.port, Sockets(self.process, LineFactory(self.server)))
        self.listening = True
        await self.node.start(NodeInfo(address=NodeAddress(address.host, address.port)))

    async def _stop(self) -> None:
        process = self.process
        await self.node.stop()
        process.callLater(0.1, self.crash)

    def _attempt(self, work: Callable[[], Awaitable[None]]) -> None:
        process = self.process

        async def run() -> None:
            try:
                await work()
            except (StoreFault, TimeoutError):
                process.callLater(0, self.crash)

        Deferred.fromCoroutine(run())


class ClusterWorld(World):
    """`options` are those of `World`. New clients go to `address`, which may be set."""

    def __init__(
        self,
        games: Iterable[AnyGame] | None = None,
        *,
        nodes: int = 3,
        database: FaultyStore | None = None,
        **options: Any,
    ) -> None:
        if database is None:
            clock = options["clock"] = SteppingClock()
            database = FaultyStore(clock, Random(0), new_database(clock), lambda *_: None)
        self.database = database
        self.directory = cast(MemoryDirectory, database.store)
        self.machines: list[Machine] = []
        self._nodes = nodes
        super().__init__(games, **options)

    def start(self) -> None:
        """Start every machine that is not running."""
        while len(self.machines) < self._nodes:
            address = Address(World.address.host, World.address.port + len(self.machines))
            self.machines.append(Machine(self, address, Random(self._random.random())))
        for machine in self.machines:
            if not machine.running:
                machine.start()
        self.run(1)

    def crash(self) -> None:
        for machine in self.machines:
            machine.crash()


def new_database(clock: SteppingClock) -> Store:
    return cast(Store, MemoryDirectory(MemoryStore(clock.seconds), clock.seconds))
