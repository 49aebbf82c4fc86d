"""Prunes the store now and then, a batch at a time."""

from attrs import Factory, define
from twisted.internet.defer import CancelledError, Deferred, succeed
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.ports.archive import PRUNE_ROWS, Retention
from twistedgames.server.ports.store import Store
from twistedgames.server.sessions.roster import Roster

# The first round leaves the start to the players who are coming back.
FIRST_SECONDS = 60
EVERY_SECONDS = 600
REST_SECONDS = 0.25
_DAY = 24 * 3600


@define
class Pruner:
    _clock: IReactorTime
    _log: EventLog
    _limits: Limits
    _store: Store
    _roster: Roster
    _pruning: Deferred[None] = Factory(lambda: succeed(None))

    def start(self) -> None:
        self._pruning = Deferred.fromCoroutine(self._keep_pruning())
        self._pruning.addErrback(lambda failure: failure.trap(CancelledError))

    def stop(self) -> None:
        self._pruning.cancel()

    async def _keep_pruning(self) -> None:
        await deferLater(self._clock, FIRST_SECONDS)
        while True:
            try:
                await self._prune()
            except CancelledError:
                raise
            except Exception as error:
                self._log.warn("store.prune_failed", cause=str(error))
            await deferLater(self._clock, EVERY_SECONDS)

    async def _prune(self) -> None:
        store, limits = self._store, self._limits
        present = [session.player for session in self._roster]
        for first in range(0, len(present), PRUNE_ROWS):
            await store.touch_players(present[first : first + PRUNE_ROWS])
        rule = Retention(
            journal_seconds=limits.journal_days * _DAY,
            journal_bytes=limits.journal_megabytes * 1e6,
            unused_identity_seconds=limits.unused_identity_days * _DAY,
            identity_seconds=limits.identity_days * _DAY,
        )
        pages = identities = 0
        while (batch := await store.prune(rule)).pages or batch.identities:
            pages, identities = pages + batch.pages, identities + batch.identities
            await deferLater(self._clock, REST_SECONDS)
        if pages or identities:
            self._log.info("store.pruned", pages=pages, identities=identities)
