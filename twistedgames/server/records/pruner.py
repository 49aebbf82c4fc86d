"""Prunes the store now and then, a batch at a time."""

from twisted.internet.defer import CancelledError, Deferred, succeed
from twisted.internet.task import deferLater

from twistedgames.server.ports.archive import PRUNE_ROWS, Retention
from twistedgames.server.resources import Resources
from twistedgames.server.sessions.roster import Roster

# The first sweep leaves the start to the players who are coming back.
FIRST_SECONDS = 60
EVERY_SECONDS = 600
REST_SECONDS = 0.25
_DAY = 24 * 3600


class Pruner:
    def __init__(self, resources: Resources, roster: Roster) -> None:
        self._resources = resources
        self._roster = roster
        self._sweeping: Deferred[None] = succeed(None)

    def start(self) -> None:
        self._sweeping = Deferred.fromCoroutine(self._keep_sweeping())
        self._sweeping.addErrback(lambda failure: failure.trap(CancelledError))

    def stop(self) -> None:
        self._sweeping.cancel()

    async def _keep_sweeping(self) -> None:
        await deferLater(self._resources.clock, FIRST_SECONDS)
        while True:
            try:
                await self._sweep()
            except CancelledError:
                raise
            except Exception as error:
                self._resources.log.warn("store.prune_failed", cause=str(error))
            await deferLater(self._resources.clock, EVERY_SECONDS)

    async def _sweep(self) -> None:
        store, limits = self._resources.store, self._resources.limits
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
            await deferLater(self._resources.clock, REST_SECONDS)
        if pages or identities:
            self._resources.log.info("store.pruned", pages=pages, identities=identities)
