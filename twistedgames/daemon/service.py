"""The daemon as a tree of services. `Daemon._make_parts` is the order of starting and stopping."""

import gc
from collections.abc import Callable, Coroutine, Iterator, Mapping
from functools import partial
from typing import Any

from twisted.application.service import IService
from twisted.internet.defer import Deferred, TimeoutError
from twisted.internet.task import deferLater
from twisted.logger import ILogObserver
from twisted.python.failure import Failure

from twistedgames import __version__, internals
from twistedgames.bots.pool import BotPool
from twistedgames.catalog import Catalog
from twistedgames.daemon import parent, systemd
from twistedgames.daemon.admin.cluster import ClusterCommands
from twistedgames.daemon.admin.commands import Commands
from twistedgames.daemon.admin.listener import AdminFactory, AdminListener
from twistedgames.daemon.cluster import Membership
from twistedgames.daemon.config.settings import BadConfig, Settings
from twistedgames.daemon.config.sources import Config, load_certificate
from twistedgames.daemon.config.values import installed_games
from twistedgames.daemon.descriptors import room_for_sockets
from twistedgames.daemon.listeners.ports import Ports
from twistedgames.daemon.log.writer import LogWriter
from twistedgames.daemon.parent import CannotStart
from twistedgames.daemon.reload import Reloader, apply
from twistedgames.daemon.tree import InOrder, Part
from twistedgames.daemon.watchdog import Watchdog
from twistedgames.server.access.socket_limits import SocketLimits
from twistedgames.server.event_log import EventLog
from twistedgames.server.ports.archive import StoreError
from twistedgames.server.server import Server
from twistedgames.server.timing.work_queue import SLICE_SECONDS
from twistedgames.storage.choice import choose_database
from twistedgames.storage.postgres import PostgresDatabase
from twistedgames.storage.sql import SqlStore

FAREWELL_SECONDS = 0.1
FAREWELL_ROUNDS = 30
CLOSE_SECONDS = 3
# Each step of stopping has its own patience. This is for whatever has none.
STOP_SECONDS = 8
FEW_CONNECTIONS = 300


class Daemon(InOrder):
    """The constructor runs before twistd forks, so what it refuses reaches the terminal.

    It binds the ports, and opens no database and starts no thread: neither survives a fork.
    """

    def __init__(
        self, reactor: Any, config: Config, settings: Settings, runner: dict[str, Any]
    ) -> None:
        """`runner` is the options of twistd or twist."""
        super().__init__("twistedgames", self._make_parts())
        self._reactor = reactor
        self._config = config
        self._settings = settings
        self._runner = runner
        self._log = EventLog()
        self._descriptors = room_for_sockets(reactor)
        self._was_ready = False
        try:
            self._certificate = load_certificate(settings)
            self._writer = LogWriter.for_runner(reactor, settings, runner)
            parent.give_state_dir(settings.state_dir, runner)
            self._database = choose_database(settings.database, settings.state_dir)
            self._database.check()
        except (BadConfig, StoreError) as error:
            raise CannotStart(str(error)) from None
        self._ports = Ports(reactor, settings, self._certificate)

    def _make_parts(self) -> Iterator[IService]:
        """Each is started before the next is made. They stop from the last to the first."""
        reactor, log, settings, ports = self._reactor, self._log, self._settings, self._ports
        store = SqlStore(reactor, self._database)
        yield Part("store", store.open, partial(self._close, store.close))
        log.info("store.opened", database=self._database.name)

        bots = BotPool(reactor, log, settings.game_file)
        new_server = partial(
            Server,
            settings.name,
            clock=reactor,
            catalog=self._load_games(),
            bots=bots,
            log=log,
            limits=settings.limits,
            log_chat=settings.log_chat,
        )
        cluster = None
        if isinstance(self._database, PostgresDatabase):
            cluster = Membership(reactor, log, settings, store, ports.origins, new_server)
            yield Part("directory", stop=partial(self._close, cluster.close))
        server = cluster.node.server if cluster else new_server(store=store)
        apply(settings, server)
        server.sockets.fit(self._descriptors)
        bots.limits = server.limits
        yield Part("bots", stop=bots.stop)
        yield (watchdog := Watchdog(settings.state_dir, log, server.limits, server.processor))
        # "play" stops the server, unless the start fails before it.
        yield Part(
            "recovery",
            partial(server.start, watchdog.stuck_room),
            lambda: server.rooms.stopping or server.stop(),
        )

        reloader = Reloader(self._config, settings, server, self._writer, self._certificate)
        parent.on_signal(reactor, "SIGHUP", reloader.try_reload)
        yield InOrder("listeners", ports.listeners(server, self._writer))
        run = Commands(server, settings.state_dir, reloader.reload).run
        run = ClusterCommands(cluster.node, run).run if cluster else run
        yield AdminListener(reactor, settings.state_dir, AdminFactory(reactor, log, run))

        yield Part("farewells", stop=partial(self._let_farewells_leave, server.sockets))
        # Play stops while the listeners are open, so that players can be told where to go.
        join = partial(cluster.join, ports.facts) if cluster else lambda: None
        yield Part("play", join, cluster.node.stop if cluster else server.stop)
        yield Part("pruner", server.pruner.start, server.pruner.stop)
        yield Part("announcement", partial(self._announce, server, ports.facts))

    def _load_games(self) -> Catalog:
        catalog = installed_games(files=self._settings.game_file)
        for bad in catalog.rejected:
            self._log.error(
                "game.rejected", game=bad.entry_point, package=bad.package, cause=bad.cause
            )
        return catalog

    def _announce(self, server: Server, facts: Mapping[str, object]) -> None:
        settings, capacity = self._settings, server.admission.capacity
        if settings.until_stdin_closes:
            parent.stop_with_parent(self._reactor)
        games = ", ".join(game.name for game in server.games)
        self._log.info(
            "daemon.ready", name=settings.name, version=__version__, **facts, games=games
        )
        if capacity < FEW_CONNECTIONS <= settings.limits.connections:
            self._log.warn("daemon.few_descriptors", connections=capacity)
        # What is loaded by now lasts as long as we do. Walking it would take several ticks.
        gc.collect()
        gc.freeze()
        # A tick's datagrams alone would pass the usual threshold, and they make no cycles.
        gc.set_threshold(10_000)
        self._was_ready = True
        self._launcher.report(None)
        systemd.notify("READY=1")
        systemd.feed_watchdog(self._reactor, lambda: server.health.ticking)

    async def _let_farewells_leave(self, sockets: SocketLimits) -> None:
        """The reactor is about to drop every connection. Wait while some still close unaided."""
        for _ in range(FAREWELL_ROUNDS):
            before = sockets.open
            await deferLater(self._reactor, FAREWELL_SECONDS)
            if not 0 < sockets.open < before:
                return

    def _close(self, close: Callable[[], Coroutine[Any, Any, None]]) -> Deferred[None]:
        return Deferred.fromCoroutine(close()).addTimeout(CLOSE_SECONDS, self._reactor)

    # What twistd calls. It waits for no start, and would swallow a failure to stop.

    def setServiceParent(self, parent: Any) -> None:
        super().setServiceParent(parent)  # type: ignore[no-untyped-call]
        parent.setComponent(ILogObserver, self._writer)

    def startService(self) -> Deferred[None]:
        internals.use_monotonic_time(self._reactor)
        internals.poll_in_slices(self._reactor, SLICE_SECONDS)
        self._launcher = parent.Launcher(internals.take_status_pipe(self._runner))
        self._writer.start()
        for name in ("SIGHUP", "SIGUSR1"):
            parent.on_signal(self._reactor, name, self._writer.reopen)
        self._starting = super().startService().addErrback(self._could_not_start)
        return self._starting

    def stopService(self) -> Deferred[None]:
        parent.exit_after(STOP_SECONDS, self._stop_overdue)
        return super().stopService().addErrback(self._could_not_stop)

    async def _stop(self) -> None:
        await self._starting
        self._log.info("daemon.stopping")
        systemd.notify("STOPPING=1")
        await super()._stop()
        self._writer.folder.summarise()
        if self._was_ready:
            self._log.info("daemon.stopped")

    def _could_not_start(self, failure: Failure) -> None:
        if isinstance(failure.value, StoreError | CannotStart | OSError):
            self._log.error("daemon.start_failed", cause=str(failure.value))
        else:
            self._log.failure("daemon.start_failed", failure)
        self._launcher.report(failure.getErrorMessage())
        parent.fail_at_shutdown(self._reactor)
        self._reactor.callWhenRunning(self._reactor.stop)

    def _could_not_stop(self, failure: Failure) -> None:
        if isinstance(failure.value, TimeoutError):
            self._log.error("daemon.stop_failed", cause="the store did not take the last writes")
        else:
            self._log.failure("daemon.stop_failed", failure)
        parent.fail_at_shutdown(self._reactor)

    def _stop_overdue(self) -> None:
        self._writer.tell("error", "daemon.stop_failed", cause=f"it took over {STOP_SECONDS} s")
        self._writer.sink.flush()
