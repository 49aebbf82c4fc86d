"""Finds the node that has a room, and waits while the room is between two."""

from collections.abc import Callable, Coroutine
from typing import Any

from twisted.internet.defer import Deferred

from twistedgames.cluster.directory import Peer, RoomLocation
from twistedgames.cluster.member import Member
from twistedgames.cluster.migration import Migration
from twistedgames.cluster.peers import FRESH_SECONDS
from twistedgames.server.ports.patience import STORE_AWAY, from_store
from twistedgames.server.sessions.connection import Connection
from twistedgames.wire.errors import Code, Refusal

RETRY_SECONDS = 0.1
# A node that has just woken, or just started, knows within this time where it stands.
LEASE_PATIENCE = 2
# Time for every other node to try a room that this one cannot run.
ORPHAN_PATIENCE = 3
PATIENCE = 30


class RoomLocator:
    def __init__(self, member: Member, migration: Migration) -> None:
        self._member = member
        self._migration = migration

    async def require_lease(self) -> None:
        member = self._member
        deadline = member.now() + LEASE_PATIENCE
        while not member.lease.held:
            if member.now() >= deadline:
                raise Refusal(Code.UNAVAILABLE, STORE_AWAY)
            await member.sleep(RETRY_SECONDS)

    async def reach(
        self, connection: Connection, find: Callable[[], Coroutine[Any, Any, RoomLocation | None]]
    ) -> Peer | RoomLocation | None:
        """The room's node; None if it is here or does not exist; its place if none can run it."""
        member, migration = self._member, self._migration
        began, orphaned = member.now(), None
        while member.now() < began + PATIENCE:
            await self.require_lease()
            asked, me = member.now(), member.lease.node
            if (place := await from_store(member.resources, find())) is None:
                return None
            if migration.moved_since(place.code, asked) or me != member.lease.node:
                pass
            elif place.node == me:
                return None
            elif place.node is not None:
                if (peer := self._reachable(place.node)) is not None:
                    return peer
                await self._while_silent(place.node, began + PATIENCE)
            elif migration.wants(place, asked=True):
                Deferred.fromCoroutine(migration.adopt([place.code]))
            else:
                orphaned = orphaned or asked
                if asked > orphaned + ORPHAN_PATIENCE or not member.peers.for_room(place):
                    return place
            if not await self._still_looking(connection, place):
                return None
        raise Refusal(Code.UNAVAILABLE, STORE_AWAY)

    async def _still_looking(self, connection: Connection, place: RoomLocation) -> bool:
        """After a pause: False if the room has come here, or the player has gone."""
        if not (arrived := await self._migration.arrival(place.code)):
            await self._member.sleep(RETRY_SECONDS)
        if connection.ended:
            # They may be on a newer connection by now, which this one must not replace.
            connection.close("it ended while its room was moving")
        return not arrived and not connection.closed

    def _reachable(self, node: int) -> Peer | None:
        peers = self._member.peers
        peer, me = peers.find(node), peers.find(self._member.lease.node)
        if peer is None or me is None or peer.silence >= FRESH_SECONDS:
            return None
        # One with our own address is our former self, killed a moment ago.
        return None if peer.card.address == me.card.address else peer

    async def _while_silent(self, node: int, deadline: float) -> None:
        """All its players are waiting, and need not all keep asking the database."""
        member = self._member
        while member.lease.held and member.now() < deadline:
            if (peer := member.peers.find(node)) is None or peer.silence < FRESH_SECONDS:
                return
            await member.sleep(RETRY_SECONDS)
