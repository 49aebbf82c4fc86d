"""One run: a storm of faults, then calm, then the accounts are settled."""

import gc
from collections.abc import Iterable
from contextlib import suppress
from random import Random
from typing import Any, cast

from twisted.internet.defer import TimeoutError
from twisted.logger import LogEvent, globalLogPublisher
from twisted.python.failure import Failure

from twistedgames.api import AnyGame
from twistedgames.catalog import Catalog
from twistedgames.server.boundary import OverLimit
from twistedgames.server.limits import Limits
from twistedgames.server.ports.store import Store
from twistedgames.server.server import Server
from twistedgames.storage.memory import MemoryStore
from twistedgames.testing.clock import SteppingClock
from twistedgames.testing.faulty_store import FaultyStore, StoreClient, StoreFault, StoreHealth
from twistedgames.testing.network import Weather
from twistedgames.testing.simulation import auction, audit, piggy_bank
from twistedgames.testing.simulation.ledger import Ledger
from twistedgames.testing.simulation.player import Player
from twistedgames.testing.simulation.verdict import Invariant, Verdict
from twistedgames.testing.world import World
from twistedgames.wire.address import Address

STORM_SECONDS = 60
CALM_SECONDS = 1800
"""How long the last match may take."""
QUIET_SECONDS = 65
"""Longer than any wait that could still start a match or take a seat away."""
STUCK_SECONDS = 130
"""Longer than a deserted match is kept."""

_NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")
_WEATHERS = (Weather(), Weather(delay=0.002), Weather(delay=0.04, jitter=0.03, loss=0.02))
_WELL = (StoreHealth(), StoreHealth(0.005), StoreHealth(0.1))
_ILL = (
    StoreHealth(1),
    StoreHealth(6),
    StoreHealth(0.01, 1),
    StoreHealth(0.01, 0, 1),
    StoreHealth(0.2, 0.3, 0.3),
)


class Simulation:
    """The seed picks the games, the crowd, the limits, and how often each fault strikes."""

    def __init__(
        self, seed: int, games: Iterable[AnyGame] | None = None, store: Store | None = None
    ) -> None:
        self._random = random = Random(seed)
        if games is None:
            games = random.sample(
                choice := [*Catalog.installed(), auction.game, piggy_bank.game], len(choice) // 3
            )
        catalog, clock = Catalog(games), SteppingClock()
        self.verdict = Verdict(seed, clock)
        self.ledger = Ledger(catalog, self.verdict)
        store = store or self._new_store(clock)
        self.database = FaultyStore(clock, self._fork(), store, self._took_effect)
        self._store_client = StoreClient(self.database)
        self._writes_to_live: int | None = None
        self.world = self._new_world(
            catalog,
            seed=seed,
            limits=self._limits(),
            weather=random.choice(_WEATHERS),
            store=cast(Store, self._store_client),
            clock=clock,
        )
        self.world.log.observers.append(self._logged)
        self.players = [
            Player(name, self.world, self.ledger, self.verdict, self._fork())
            for name in _NAMES[: random.randint(2, len(_NAMES))]
        ]

    def run(self) -> None:
        """Raises the first `Violation`."""
        globalLogPublisher.addObserver(observer := cast(Any, self._logged))
        # Collecting a dead process would run its `finally` blocks, at a time that no seed decides.
        gc.disable()
        try:
            self._storm()
            self._calm()
            self._go_home()
        except Exception:
            self.verdict.fail(Invariant.NO_TRACEBACK, Failure().getTraceback())
        finally:
            globalLogPublisher.removeObserver(observer)
            self.world.log.observers.clear()
            self.world.crash()
            self.database.release()
            gc.enable()
        if self.verdict.violation is None:
            audit.check_records(self.verdict, self.database.store, self.ledger)
            for account in self.ledger.matches.values():
                audit.check_replay(self.verdict, account)
        if self.verdict.violation is not None:
            raise self.verdict.violation

    def _new_store(self, clock: SteppingClock) -> Store:
        return MemoryStore(clock.seconds)

    def _new_world(self, catalog: Catalog, **options: Any) -> World:
        return World(catalog, **options)

    def _servers(self, at: Address | None = None) -> list[Server]:
        return [self.world.server]

    def _storm(self) -> None:
        random = self._random
        faults = [self._crash, self._crash_soon, self._stop, self._degrade_store, self._mend_store]
        weights = [*(random.choice([0, 1, 3]) for _ in range(4)), 16]
        while self.world.clock.seconds() < STORM_SECONDS:
            self._pass(random.expovariate(1))
            if self.world.running:
                random.choices(faults, weights)[0]()
            elif random.random() < 0.7:
                self._start()

    def _end_faults(self) -> None:
        self._writes_to_live = None
        self._mend_store()
        if not self.world.running:
            self._start()

    def _restart(self) -> None:
        self._stop()
        self._start()

    def _calm(self) -> None:
        self.verdict.note("calm")
        self._end_faults()
        for player in self.players:
            player.calm_down()
        quiet = 0
        for _ in range(CALM_SECONDS):
            told = self.verdict.counts["told"]
            self._pass(1)
            quiet = quiet + 1 if told == self.verdict.counts["told"] else 0
            if quiet > (STUCK_SECONDS if self.ledger.running else QUIET_SECONDS):
                break
        for account in self.ledger.running:
            self.verdict.fail(Invariant.ENDS, f"{account} is stuck at step {account.steps}")
        for player in self.players:
            audit.check_client(self.verdict, self._servers(player.client.node), player.client)

    def _go_home(self) -> None:
        """Once everyone has gone, nothing may be left behind."""
        for player in self.players:
            player.go_home()
        self._pass(2 * STUCK_SECONDS)
        for server in self._servers():
            left = [
                *server.rooms,
                *server.tournaments,
                *(session.name for session in server.roster),
            ]
            self.verdict.require(not left, Invariant.ENDS, f"the server still holds {left}")
            self.verdict.require(not server.shares, Invariant.FAIR, "an address is still charged")
        # A room whose claim was saved, but never answered, is found by the next start.
        self._restart()
        self._pass(30)
        stored = list(self.ledger.rooms)
        self.verdict.require(not stored, Invariant.ENDS, f"the store still holds {stored}")

    def _pass(self, seconds: float) -> None:
        self.world.run(seconds)
        if self.world.running:
            audit.check_seats(self.verdict, [self.world.server])
        if self.verdict.violation is not None:
            raise self.verdict.violation

    def _start(self) -> None:
        self.verdict.note("fault.start")
        self._store_client = StoreClient(self.database)
        self.world.store = cast(Store, self._store_client)
        try:
            self.world.start()
        except StoreFault:
            self._crash()
            self._mend_store()

    def _stop(self) -> None:
        self.verdict.note("fault.stop")
        with suppress(TimeoutError):
            self.world.stop()
        self._crash()

    def _crash(self) -> None:
        self.verdict.note("fault.crash")
        self._writes_to_live = None
        self.world.crash()
        self._store_client.kill()
        self.ledger.crashed()

    def _crash_soon(self) -> None:
        """Just as a write takes effect: the narrowest gap, which a random moment would miss."""
        self._writes_to_live = self._random.randint(1, 8)

    def _degrade_store(self) -> None:
        self.database.health = self._random.choice(_ILL)
        self.verdict.note("fault.database", self.database.health)

    def _mend_store(self) -> None:
        self.database.health = self._random.choice(_WELL)
        self.verdict.note("database", self.database.health)

    def _took_effect(self, method: str, arguments: tuple[Any, ...], result: object) -> None:
        self.verdict.note("store", f"{method}{arguments}")
        self.ledger.record(method, arguments, result)
        if self._writes_to_live is not None:
            self._writes_to_live -= 1
            if not self._writes_to_live:
                self._crash()

    def _logged(self, event: LogEvent) -> None:
        if "log_failure" in event and not event["log_failure"].check(OverLimit):
            self.verdict.fail(Invariant.NO_TRACEBACK, event["log_failure"].getTraceback())
        if (name := event.get("event_name")) is None:
            return
        if name == "room.closed":
            audit.check_closing(self.verdict, self.world.clock, event["fields"], self._servers())
        self.verdict.note(name, event["line"].removeprefix(name).strip())
        self.verdict.require(name != "room.unrecoverable", Invariant.SAVED, event["line"])

    def _limits(self) -> Limits:
        """Short waits, so that each runs out now and then."""
        choice = self._random.choice
        return Limits(
            turn_seconds=choice([0.5, 3, 8]),
            quick_seconds=choice([1, 10]),
            drop_seconds=choice([1, 10]),
            recovery_seconds=choice([2, 30]),
            resume_seconds=choice([0.2, 3]),
            seat_seconds=choice([2, 60]),
            rooms_per_address=choice([2, 200]),
            bots_per_address=choice([3, 600]),
            view_bytes=choice([250, *[2**18] * 4]),
            turn_up_seconds=choice([3, 10]),
            tournament_seconds=20,
            host_seconds=choice([5, 60]),
            ready_seconds=choice([3, 60]),
            deserted_seconds=choice([5, 120]),
        )

    def _fork(self) -> Random:
        return Random(self._random.getrandbits(64))
