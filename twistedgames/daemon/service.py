"""The daemon as a Twisted service: what starts, in which order, and how it stops."""

import gc
from contextlib import suppress
from functools import partial
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred, TimeoutError, maybeDeferred
from twisted.internet.task import deferLater
from twisted.logger import ILogObserver
from twisted.python.failure import Failure

from twistedgames import __version__
from twistedgames.bots.pool import BotPool
from twistedgames.clock import use_monotonic_time
from twistedgames.daemon import parent, systemd
from twistedgames.daemon.admin.listener import AdminDoor
from twistedgames.daemon.cluster import Membership
from twistedgames.daemon.config.settings import Settings
from twistedgames.daemon.config.sources import BadConfig, Config
from twistedgames.daemon.config.values import installed_games
from twistedgames.daemon.descriptors import room_for_sockets
from twistedgames.daemon.fairness import take_turns
from twistedgames.daemon.listeners.assembly import Door, bind_doors
from twistedgames.daemon.listeners.sockets import CannotStart
from twistedgames.daemon.log.writer import LogWriter
from twistedgames.daemon.reload import Reloader, apply, load_certificate
from twistedgames.daemon.store import check_store, close_store
from twistedgames.server.event_log import EventLog
from twistedgames.server.ports.archive import StoreError
from twistedgames.server.records.pruner import Pruner
from twistedgames.server.server import Server
from twistedgames.storage.postgres import PostgresDatabase

FAREWELL_SECONDS = 0.1
FAREWELL_ROUNDS = 30
# Each step of stopping has its own patience. This is for whatever has none.
STOP_SECONDS = 8
FEW_CONNECTIONS = 300


class Daemon(Service):
    """The constructor runs before twistd forks, and may refuse. Threads and files come later."""

    def __init__(
        self, reactor: Any, config: Config, settings: Settings, runner: dict[str, Any]
    ) -> None:
        """`runner` is the options of twistd or twist."""
        self._reactor = reactor
        self._config = config
        self._settings = settings
        self._runner = runner
        self._log = EventLog()
        self._descriptors = room_for_sockets(reactor)
        try:
            self._certificate = load_certificate(settings)
        except BadConfig as error:
            raise CannotStart(str(error)) from None
        self._writer = LogWriter.for_runner(reactor, settings, runner)
        self._reloader: Reloader | None = None
        self._was_ready = False
        parent.give_state_dir(settings.state_dir, runner)
        self._store = check_store(reactor, settings)
        self._pruner: Pruner | None = None
        self._doors: list[Door] = bind_doors(reactor, settings, self._secure, self._writer)
        self._bots = BotPool(reactor, settings.game_file)
        self._server: Server | None = None
        self._cluster: Membership | None = None
        self._starting: Deferred[None] = Deferred()

    def setServiceParent(self, parent: Any) -> None:
        super().setServiceParent(parent)  # type: ignore[no-untyped-call]
        parent.setComponent(ILogObserver, self._writer)

    def startService(self) -> None:
        super().startService()  # type: ignore[no-untyped-call]
        use_monotonic_time(self._reactor)
        take_turns(self._reactor)
        self._launcher = parent.Launcher(self._runner)
        self._writer.sink.start()
        self._reactor.addSystemEventTrigger("after", "shutdown", self._writer.flush)
        parent.on_signal(self._reactor, "SIGHUP", self._hung_up)
        parent.on_signal(self._reactor, "SIGUSR1", self._writer.reopen)
        self._starting = Deferred.fromCoroutine(self._start())
        self._starting.addErrback(self._could_not_start)

    def stopService(self) -> Deferred[None]:
        super().stopService()  # type: ignore[no-untyped-call]
        parent.exit_after(STOP_SECONDS, self._stop_overdue)
        # twistd would swallow a failure.
        return Deferred.fromCoroutine(self._stop()).addErrback(self._could_not_stop)

    async def _start(self) -> None:
        settings = self._settings
        await self._store.open()
        self._log.info("store.opened", database=self._store.database.name)
        catalog = installed_games(files=settings.game_file)
        for bad in catalog.rejected:
            self._log.error(
                "game.rejected", game=bad.entry_point, package=bad.package, cause=bad.cause
            )
        new_server = partial(
            Server,
            settings.name,
            clock=self._reactor,
            catalog=catalog,
            bots=self._bots,
            log=self._log,
            limits=settings.limits,
        )
        if isinstance(self._store.database, PostgresDatabase):
            self._cluster = Membership(self._reactor, self._log, settings, self._store, new_server)
        server = self._cluster.node.server if self._cluster else new_server(store=self._store)
        self._server = server
        apply(settings, server)
        server.sockets.fit(self._descriptors)
        await server.start()
        self._pruner = server.pruner
        self._pruner.start()
        self._reloader = Reloader(self._config, settings, server, self._writer, self._certificate)
        node = self._cluster.node if self._cluster else None
        self._doors.append(
            AdminDoor(self._reactor, settings.state_dir, self._reloader.reload, node)
        )
        facts: dict[str, object] = {}
        for door in self._doors:
            facts |= door.open(server)
        if self._cluster is not None:
            await self._cluster.start(self._doors, facts)
        if settings.until_stdin_closes:
            parent.stop_with_parent(self._reactor)
        games = ", ".join(game.name for game in server.games)
        self._log.info(
            "daemon.ready", name=settings.name, version=__version__, **facts, games=games
        )
        if server.admission.capacity < FEW_CONNECTIONS <= settings.limits.connections:
            self._log.warn("daemon.few_descriptors", connections=server.admission.capacity)
        # What is loaded by now lasts as long as we do. Walking it would take several ticks.
        gc.collect()
        gc.freeze()
        # A tick's datagrams alone would pass the usual threshold, and they make no cycles.
        gc.set_threshold(10_000)
        self._was_ready = True
        self._launcher.report(None)
        systemd.notify("READY=1")
        systemd.feed_watchdog(self._reactor, lambda: server.health.ticking)

    def _secure(self, factory: Any) -> Any:
        assert self._certificate is not None
        return self._certificate.wrap(factory)

    def _hung_up(self) -> None:
        if self._reloader is None:
            self._writer.reopen()
        else:
            with suppress(BadConfig):
                self._reloader.reload()

    def _could_not_start(self, failure: Failure) -> None:
        if isinstance(failure.value, StoreError | CannotStart | OSError):
            self._log.error("daemon.start_failed", cause=str(failure.value))
        else:
            self._log.failure("daemon.start_failed", failure)
        self._launcher.report(failure.getErrorMessage())
        self._reactor.addSystemEventTrigger("after", "shutdown", parent.exit_with_failure)
        self._reactor.callWhenRunning(self._reactor.stop)

    def _could_not_stop(self, failure: Failure) -> None:
        if isinstance(failure.value, TimeoutError):
            self._log.error("daemon.stop_failed", cause="the store did not take the last writes")
        else:
            self._log.failure("daemon.stop_failed", failure)
        self._reactor.addSystemEventTrigger("after", "shutdown", parent.exit_with_failure)

    def _stop_overdue(self) -> None:
        self._writer.tell("error", "daemon.stop_failed", cause=f"it took over {STOP_SECONDS} s")
        self._writer.sink.flush()

    async def _stop(self) -> None:
        await self._starting
        self._log.info("daemon.stopping")
        systemd.notify("STOPPING=1")
        if self._pruner is not None:
            self._pruner.stop()
        try:
            if self._server is not None:
                await (self._cluster.node if self._cluster else self._server).stop()
                await self._let_farewells_leave(self._server)
        finally:
            for door in self._doors:
                await maybeDeferred(door.close)
            await self._bots.stop()
            await close_store(self._reactor, self._store, self._cluster)
        self._writer.folder.summarise()
        if self._was_ready:
            self._log.info("daemon.stopped")

    async def _let_farewells_leave(self, server: Server) -> None:
        """The reactor is about to drop every connection. Wait while some still close unaided."""
        for _ in range(FAREWELL_ROUNDS):
            before = server.sockets.open
            await deferLater(self._reactor, FAREWELL_SECONDS)
            if not 0 < server.sockets.open < before:
                return
