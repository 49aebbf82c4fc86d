"""Finds the node that has a room, and waits while the room is between two."""

from collections.abc import Callable, Coroutine
from typing import Any

from attrs import define
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from twistedgames.cluster.directory import Peer, RoomLocation
from twistedgames.cluster.lease import Lease
from twistedgames.cluster.migration import Migration
from twistedgames.cluster.peers import FRESH_SECONDS, Peers
from twistedgames.server.event_log import EventLog
from twistedgames.server.ports.patience import STORE_AWAY, from_store
from twistedgames.server.sessions.connection import Connection
from twistedgames.wire.errors import Code, Refusal

RETRY_SECONDS = 0.1
# A node that has just woken, or just started, knows within this time where it stands.
LEASE_PATIENCE = 2
# Time for every other node to try a room that this one cannot run.
ORPHAN_PATIENCE = 3
PATIENCE = 30


@define(eq=False)
class RoomLocator:
    _clock: IReactorTime
    _log: EventLog
    _lease: Lease
    _peers: Peers
    _migration: Migration

    async def require_lease(self) -> None:
        deadline = self._clock.seconds() + LEASE_PATIENCE
        while not self._lease.held:
            if self._clock.seconds() >= deadline:
                raise Refusal(Code.UNAVAILABLE, STORE_AWAY)
            await deferLater(self._clock, RETRY_SECONDS)

    async def reach(
        self, connection: Connection, find: Callable[[], Coroutine[Any, Any, RoomLocation | None]]
    ) -> Peer | RoomLocation | None:
        """The room's node; None if it is here or does not exist; its place if none can run it."""
        began, orphaned = self._clock.seconds(), None
        while self._clock.seconds() < began + PATIENCE:
            await self.require_lease()
            asked, me = self._clock.seconds(), self._lease.node
            if (place := await from_store(find(), self._clock, self._log)) is None:
                return None
            if self._migration.moved_since(place.code, asked) or me != self._lease.node:
                pass
            elif place.node == me:
                return None
            elif place.node is not None:
                if (peer := self._reachable(place.node)) is not None:
                    return peer
                await self._while_silent(place.node, began + PATIENCE)
            elif self._migration.wants(place, asked=True):
                Deferred.fromCoroutine(self._migration.adopt([place.code]))
            else:
                orphaned = orphaned or asked
                if asked > orphaned + ORPHAN_PATIENCE or not self._peers.for_room(place):
                    return place
            if not await self._still_looking(connection, place):
                return None
        raise Refusal(Code.UNAVAILABLE, STORE_AWAY)

    async def _still_looking(self, connection: Connection, place: RoomLocation) -> bool:
        """After a pause: False if the room has come here, or the player has gone."""
        if not (arrived := await self._migration.arrival(place.code)):
            await deferLater(self._clock, RETRY_SECONDS)
        if connection.ended:
            # They may be on a newer connection by now, which this one must not replace.
            connection.close("it ended while its room was moving")
        return not arrived and not connection.closed

    def _reachable(self, node: int) -> Peer | None:
        peers = self._peers
        peer, me = peers.find(node), peers.find(self._lease.node)
        if peer is None or me is None or peer.silence >= FRESH_SECONDS:
            return None
        # One with our own address is our former self, killed a moment ago.
        return None if peer.info.address == me.info.address else peer

    async def _while_silent(self, node: int, deadline: float) -> None:
        """All its players are waiting, and need not all keep asking the database."""
        while self._lease.held and self._clock.seconds() < deadline:
            if (peer := self._peers.find(node)) is None or peer.silence < FRESH_SECONDS:
                return
            await deferLater(self._clock, RETRY_SECONDS)
