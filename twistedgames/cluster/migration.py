"""Rooms that come to this node, and rooms that leave it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from math import inf

from msgspec.structs import replace
from twisted.internet.defer import Deferred

from twistedgames.cluster.directory import Adopted, Peer, RoomLocation
from twistedgames.cluster.member import Member
from twistedgames.cluster.peers import redirect_to
from twistedgames.server.lobby.recovery import recover
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.connection import Connection

# The countdown before a real-time match moves again. After a hand-over, hands are still on keys.
HANDOVER_COUNTDOWN = 0.5
FAILOVER_COUNTDOWN = 2.0
# A match goes on here until its turn comes, rather than stand still in a queue over there.
HANDOVERS_AT_ONCE = 6
HANDOVER_PATIENCE = 1
POLL_SECONDS = 0.05
# Longer than anyone waits for the directory's answer.
_REMEMBER_SECONDS = 10


class Migration:
    def __init__(self, member: Member) -> None:
        self.unfit: dict[str, None] = {}
        """Rooms that could not be recovered here."""
        self._leaving = 0
        self._member = member
        self._lobby = member.server.lobby
        self._moved: dict[str, float] = {}
        """When each room last came or went; `inf` while it is on its way."""

    def moved_since(self, code: str, when: float) -> bool:
        """If so, what the directory said of the room then may no longer hold."""
        return self._moved.get(code, -inf) >= when

    async def arrival(self, code: str) -> bool:
        """Wait a little while the room is on its way. True if it is here."""
        member = self._member
        deadline = member.now() + HANDOVER_PATIENCE
        while code not in self._lobby.rooms and self.moved_since(code, inf):
            if member.now() > deadline:
                break
            await member.sleep(POLL_SECONDS / 2)
        return code in self._lobby.rooms

    def wants(self, place: RoomLocation, *, asked: bool = False) -> bool:
        """A room that a player has `asked` for is taken even if other nodes are lighter."""
        member = self._member
        if member.server.draining or place.code in self.unfit:
            return False
        if member.resources.catalog.find(place.game, place.version) is None:
            return False
        me = member.peers.find(member.lease.node)
        return me is not None and (
            (asked and me.card.load < 1) or me in member.peers.for_room(place)
        )

    async def adopt(self, codes: Iterable[str]) -> None:
        member, node = self._member, self._member.lease.node
        closing = {room.code for room in self._lobby.closing}
        codes = [
            code
            for code in codes
            if not (code in self._lobby.rooms or code in closing or self.moved_since(code, inf))
        ]
        if not codes:
            return
        self._moved |= dict.fromkeys(codes, inf)
        for adopted in await member.insist(partial(member.directory.adopt, codes), node) or ():
            # One at a time, so that the matches that are here already keep their pace.
            await member.sleep(0)
            await member.lease.regained()
            if node == member.lease.node and not self._set_up(adopted):
                release = partial(member.directory.release, adopted.stored.room.code)
                await member.insist(release, node)
        self._moved |= dict.fromkeys(codes, member.now())

    def hand_over(self) -> bool:
        """Start giving rooms to other nodes. False once no more can go, and none is on its way."""
        member, more = self._member, False
        for room in tuple(self._lobby.rooms.values()):
            if self._leaving >= HANDOVERS_AT_ONCE or not member.lease.held:
                break
            if not (able := heirs(member, room)):
                continue
            more = True
            # Its members first hear what they are owed.
            if not room.outbox.holding and not self.moved_since(room.code, inf):
                Deferred.fromCoroutine(self._hand_over(room, member.peers.pick(able)))
        return more or self._leaving > 0

    def stall(self) -> None:
        """The lease is in doubt, so nothing moves and nothing is told."""
        for room in tuple(self._lobby.rooms.values()):
            room.outbox.stall("this node's lease has lapsed", self._member.lease.regained)

    def abandon(self) -> list[Connection]:
        """The rooms are no longer ours. Returns the connections of their members."""
        connections = []
        closing = sorted(self._lobby.closing, key=lambda room: room.code)
        for room in [*self._lobby.rooms.values(), *closing]:
            connections += _connections(room)
            if not room.scope.closed:
                self._member.resources.log.warn("room.lost", **room.log_fields)
            self._vacate(room)
            room.outbox.abandon()
        return connections

    def forget_old_moves(self) -> None:
        horizon = self._member.now() - _REMEMBER_SECONDS
        self._moved = {code: when for code, when in self._moved.items() if when > horizon}

    def _set_up(self, adopted: Adopted) -> bool:
        member, saved = self._member, adopted.stored.room
        server = member.server
        if server.stopping:
            return False
        sessions = [found for p in sorted(adopted.players) if (found := server.roster.find(p))]
        for session in sessions:
            self._lobby.list.unsubscribe(session)
            if (other := session.room) is not None and session.seat is None:
                with other.scope:
                    other.leave(session, "went to another room")
        moved = {seat.player for seat in saved.seats if seat.player} - adopted.players
        room = recover(member.resources, server.roster, self._lobby, adopted.stored, moved)
        if room is None:
            self.unfit[saved.code] = None
            return False
        with room.scope:
            if room.table is not None:
                countdown = HANDOVER_COUNTDOWN if adopted.handed else FAILOVER_COUNTDOWN
                room.table.presence.countdown = countdown
            for session in sessions:
                if session.room is room and session.connection is not None:
                    room.returned(session)
        return True

    async def _hand_over(self, room: Room, heir: Peer) -> None:
        member, node = self._member, self._member.lease.node
        self._leaving += 1
        self._moved[room.code] = inf
        connections, about = _connections(room), room.log_fields
        with room.scope:
            room.suspend()
        self._vacate(room)
        for connection in connections:
            connection.ignore()
        # They go once the heir is free to adopt the room, or it would only send them back.
        overdue = member.resources.clock.callLater(HANDOVER_PATIENCE, send_on, connections, heir)
        await room.outbox.flushed()
        await member.insist(partial(member.directory.release, room.code), node)
        self._moved[room.code] = member.now()
        if overdue.active():
            overdue.cancel()
            send_on(connections, heir)
        if node == member.lease.node:
            member.resources.log.info("room.handed_over", **about, to=heir.node)
        if connections:
            await self._until_adopted(room.code)
        self._leaving -= 1

    async def _until_adopted(self, code: str) -> None:
        member = self._member
        deadline = member.now() + HANDOVER_PATIENCE
        # This only sets the pace, and the beat reports a failure.
        with suppress(Exception):
            while member.now() < deadline:
                await member.sleep(POLL_SECONDS)
                if (place := await member.directory.find_room(code)) is None or place.node:
                    return

    def _vacate(self, room: Room) -> None:
        room.surrender()
        if self._lobby.rooms.get(room.code) is room:
            self._lobby.room_closed(room)


def heirs(member: Member, room: Room) -> list[Peer]:
    """The nodes that could take a room over. None can if a player could not follow."""
    if any(session.local for session in room.seating.players):
        return []
    place = RoomLocation(room.code, None, room.game.name, room.game.version if room.table else None)
    return [peer for peer in member.peers.for_room(place) if peer.node != member.lease.node]


def send_on(connections: Iterable[Connection], peer: Peer) -> None:
    for connection in connections:
        connection.send(replace(redirect_to(peer), taken=connection.taken))
        connection.close("sent to another node")


def _connections(room: Room) -> list[Connection]:
    return [member.connection for member in room.seating.members if member.connection]
