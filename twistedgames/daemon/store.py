"""The store at the two ends of the daemon's life."""

from typing import Any

from twisted.internet.defer import Deferred, TimeoutError

from twistedgames.daemon import parent
from twistedgames.daemon.cluster import Membership
from twistedgames.daemon.config.settings import Settings
from twistedgames.daemon.listeners.sockets import CannotStart
from twistedgames.server.ports.archive import StoreError
from twistedgames.storage.choice import choose_database
from twistedgames.storage.sql import SqlStore

CLOSE_SECONDS = 3


def check_store(reactor: Any, settings: Settings) -> SqlStore:
    """Call it before twistd forks, so that a refusal reaches the terminal. It opens nothing."""
    try:
        database = choose_database(settings.database, settings.state_dir)
        database.check()
    except StoreError as error:
        raise CannotStart(str(error)) from None
    return SqlStore(reactor, database)


async def close_store(reactor: Any, store: SqlStore, cluster: Membership | None = None) -> None:
    async def close() -> None:
        if cluster is not None:
            await cluster.close()
        await store.close()

    try:
        await Deferred.fromCoroutine(close()).addTimeout(CLOSE_SECONDS, reactor)
    except TimeoutError:
        # Python would wait for the store's thread, which is stuck.
        reactor.addSystemEventTrigger("after", "shutdown", parent.exit_with_failure)
        raise
