"""The simulation with several nodes, which also freeze, drain and lose their database."""

from collections import Counter
from typing import Any

from twistedgames.catalog import Catalog
from twistedgames.server.ports.store import Store
from twistedgames.server.server import Server
from twistedgames.testing.clock import SteppingClock
from twistedgames.testing.cluster.world import ClusterWorld, Machine, new_database
from twistedgames.testing.faulty_store import StoreHealth
from twistedgames.testing.simulation import audit
from twistedgames.testing.simulation.run import STORM_SECONDS, Simulation
from twistedgames.testing.simulation.verdict import Invariant
from twistedgames.wire.address import Address

# Too frequent for the trace, and of no account to the ledger.
_ROUTINE = {"beat", "list_bans", "list_rooms"}
_OUTAGE = StoreHealth(0.01, 1)


class ClusterSimulation(Simulation):
    world: ClusterWorld

    def _new_store(self, clock: SteppingClock) -> Store:
        return new_database(clock)

    def _new_world(self, catalog: Catalog, **options: Any) -> ClusterWorld:
        return ClusterWorld(
            catalog, nodes=self._random.randint(2, 4), database=self.database, **options
        )

    def _servers(self, at: Address | None = None) -> list[Server]:
        machines = self.world.machines
        return [each.server for each in machines if each.sure and at in (None, each.address)]

    def _storm(self) -> None:
        random = self._random
        faults = [self._kill, self._kill_soon, self._end, self._freeze, self._cut, self._drain]
        faults += [self._fail_database, self._slow_database, self._mend]
        weights = [*(random.choice([0, 1, 3]) for _ in faults[1:]), 20]
        while self.world.clock.seconds() < STORM_SECONDS:
            self._pass(random.expovariate(1))
            machine = random.choice(self.world.machines)
            # The next client comes by this one.
            self.world.address = machine.address
            if not machine.running:
                self._note("start", machine)
                machine.start()
            elif (
                machine.listening
                and not machine.process.frozen
                and not machine.server.rooms.stopping
            ):
                random.choices(faults, weights)[0](machine)

    def _end_faults(self) -> None:
        self._writes_to_live = None
        self._mend_store()
        # Every freeze and cut ends by itself, and so does every stop.
        self._pass(20)
        self._mend_store()
        self.world.start()
        for machine in self.world.machines:
            machine.server.rooms.draining = False

    def _restart(self) -> None:
        for machine in self.world.machines:
            self._end(machine)
            self._pass(5)
            self.world.start()

    def _pass(self, seconds: float) -> None:
        self.world.run(seconds)
        self._check_owners()
        if self.verdict.violation is not None:
            raise self.verdict.violation

    def _check_owners(self) -> None:
        """A node that believes in its lease has every room that it runs, and is alone in that."""
        require, places = self.verdict.require, self.world.directory.places
        servers = self._servers()
        audit.check_seats(self.verdict, servers)
        seated = Counter(s.player for each in servers for s in each.roster if s.seat is not None)
        for player, seats in seated.items():
            require(seats == 1, Invariant.ONE_OWNER, f"player {player} sits on {seats} nodes")
        for machine in self.world.machines:
            for code in machine.server.rooms if machine.sure else ():
                ours = code in places and places[code].node == machine.node.lease.node
                about = f"{machine.address} runs room {code}, which is not its own"
                require(ours, Invariant.ONE_OWNER, about)

    def _kill(self, machine: Machine) -> None:
        self._note("crash", machine)
        machine.crash()

    def _kill_soon(self, machine: Machine) -> None:
        self._victim = machine
        self._crash_soon()

    def _crash(self) -> None:
        self._writes_to_live = None
        self._kill(self._victim)

    def _end(self, machine: Machine) -> None:
        self._note("stop", machine)
        machine.stop()

    def _freeze(self, machine: Machine) -> None:
        self._note("freeze", machine)
        machine.freeze()
        self.world.clock.callLater(self._a_while(), machine.thaw)

    def _cut(self, machine: Machine) -> None:
        self._note("partition", machine)
        machine.line.cut = True
        self.world.clock.callLater(self._a_while(), setattr, machine.line, "cut", False)

    def _drain(self, machine: Machine) -> None:
        self._note("drain", machine)
        machine.drain()

    def _fail_database(self, machine: Machine) -> None:
        self.verdict.note("fault.outage")
        self.database.health = _OUTAGE
        self.world.clock.callLater(self._a_while(), self._mend_store)

    def _slow_database(self, machine: Machine) -> None:
        self._degrade_store()

    def _mend(self, machine: Machine) -> None:
        machine.server.rooms.draining = False
        self._mend_store()

    def _a_while(self) -> float:
        """Shorter than a lease, about as long, or much longer."""
        return self._random.uniform(0, self._random.choice([3, 6, 15]))

    def _note(self, fault: str, machine: Machine) -> None:
        self.verdict.note(f"fault.{fault}", machine.address)

    def _took_effect(self, method: str, arguments: tuple[Any, ...], result: Any) -> None:
        if method in _ROUTINE:
            return
        # A room that is released has lost nothing, so only these excuse a step that is retaken.
        if method == "depart" or (method == "evict" and result):
            self.ledger.crashed()
        if method == "drop_room" and arguments[0] in self.world.directory.places:
            return
        super()._took_effect(method, arguments, result)
