"""The daemon as a Twisted service: what starts, in which order, and how it stops."""

from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.task import deferLater
from twisted.logger import FilteringLogObserver, LogLevel, LogLevelFilterPredicate
from twisted.logger import globalLogPublisher as publisher
from twisted.python.failure import Failure

from twistedgames import __version__
from twistedgames.bot_pool import BotPool
from twistedgames.catalog import Catalog
from twistedgames.clock import use_monotonic_time
from twistedgames.daemon import parent
from twistedgames.daemon.doors import Door, bind_doors
from twistedgames.daemon.settings import Settings
from twistedgames.daemon.store import check_store, close_store
from twistedgames.server.archive import StoreError
from twistedgames.server.events import EventLog
from twistedgames.server.resources import Resources
from twistedgames.server.server import Server
from twistedgames.server.sweeper import Sweeper

# Time for the farewells to leave, before the reactor drops every connection.
FAREWELL_SECONDS = 0.1


class Daemon(Service):
    """The constructor runs before twistd forks, and may refuse. Threads and files come later."""

    def __init__(self, reactor: Any, settings: Settings) -> None:
        self._reactor = reactor
        self._settings = settings
        level = LogLevelFilterPredicate(LogLevel.levelWithName(settings.log_level))
        self._log = EventLog(FilteringLogObserver(publisher, [level]))
        self._store = check_store(reactor, settings)
        self._sweeper: Sweeper | None = None
        self._doors: list[Door] = bind_doors(reactor, settings)
        self._bots = BotPool(reactor)
        self._server: Server | None = None
        self._starting: Deferred[None] = Deferred()

    def startService(self) -> None:
        super().startService()  # type: ignore[no-untyped-call]
        use_monotonic_time(self._reactor)
        self._starting = Deferred.fromCoroutine(self._start())
        self._starting.addErrback(self._could_not_start)

    def stopService(self) -> Deferred[None]:
        super().stopService()  # type: ignore[no-untyped-call]
        stopping = Deferred.fromCoroutine(self._stop())
        # twistd would swallow this.
        return stopping.addErrback(lambda why: self._log.failure("daemon.stop_failed", why))

    async def _start(self) -> None:
        settings = self._settings
        await self._store.open()
        self._log.info("store.opened", database=self._store.database.name)
        catalog = Catalog.installed()
        for bad in catalog.rejected:
            self._log.error(
                "game.rejected", game=bad.entry_point, package=bad.package, cause=bad.cause
            )
        resources = Resources(
            clock=self._reactor,
            catalog=catalog,
            store=self._store,
            thinker=self._bots,
            log=self._log,
        )
        self._server = server = Server(resources, settings.name)
        await server.start()
        self._sweeper = Sweeper(resources, server.roster)
        self._sweeper.start()
        facts: dict[str, object] = {}
        for door in self._doors:
            facts |= door.open(server)
        if settings.until_stdin_closes:
            parent.stop_with_parent(self._reactor)
        games = ", ".join(game.name for game in catalog)
        self._log.info(
            "daemon.ready", name=settings.name, version=__version__, **facts, games=games
        )

    def _could_not_start(self, failure: Failure) -> None:
        if isinstance(failure.value, StoreError):
            self._log.error("daemon.start_failed", cause=str(failure.value))
        else:
            self._log.failure("daemon.start_failed", failure)
        self._reactor.addSystemEventTrigger("after", "shutdown", parent.exit_with_failure)
        self._reactor.callWhenRunning(self._reactor.stop)

    async def _stop(self) -> None:
        await self._starting
        self._log.info("daemon.stopping")
        if self._sweeper is not None:
            self._sweeper.stop()
        try:
            if self._server is not None:
                await self._server.stop()
                await deferLater(self._reactor, FAREWELL_SECONDS)
        finally:
            for door in self._doors:
                await maybeDeferred(door.close)
            await self._bots.stop()
            await close_store(self._reactor, self._store)
        self._log.info("daemon.stopped")
