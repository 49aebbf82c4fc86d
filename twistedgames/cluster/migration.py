"""Rooms that come to this node, and rooms that leave it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from math import inf

from attrs import Factory, define
from msgspec.structs import replace
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from twistedgames.catalog import Catalog
from twistedgames.cluster.directory import Adopted, Directory, Peer, RoomLocation
from twistedgames.cluster.lease import Lease
from twistedgames.cluster.peers import Peers, redirect_to
from twistedgames.server.event_log import EventLog
from twistedgames.server.lobby.open_rooms import OpenRooms
from twistedgames.server.lobby.recovery import Recovery, Replayed
from twistedgames.server.lobby.room_list import RoomList
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.sessions.roster import Roster

# The countdown before a real-time match moves again. After a hand-over, hands are still on keys.
HANDOVER_COUNTDOWN = 0.5
FAILOVER_COUNTDOWN = 2.0
# A match goes on here until its turn comes, rather than stand still in a queue over there.
HANDOVERS_AT_ONCE = 6
HANDOVER_PATIENCE = 1
POLL_SECONDS = 0.05
# Longer than anyone waits for the directory's answer.
_REMEMBER_SECONDS = 10


@define(eq=False)
class Migration:
    _clock: IReactorTime
    _log: EventLog
    _directory: Directory
    _lease: Lease
    _peers: Peers
    _catalog: Catalog
    _roster: Roster
    _rooms: OpenRooms
    _room_list: RoomList
    _recovery: Recovery
    unfit: dict[str, None] = Factory(dict)
    """Rooms that could not be recovered here."""
    _leaving: int = 0
    _moved: dict[str, float] = Factory(dict)
    """When each room last came or went; `inf` while it is on its way."""

    def moved_since(self, code: str, when: float) -> bool:
        """If so, what the directory said of the room then may no longer hold."""
        return self._moved.get(code, -inf) >= when

    async def arrival(self, code: str) -> bool:
        """Wait a little while the room is on its way. True if it is here."""
        deadline = self._clock.seconds() + HANDOVER_PATIENCE
        while code not in self._rooms and self.moved_since(code, inf):
            if self._clock.seconds() > deadline:
                break
            await deferLater(self._clock, POLL_SECONDS / 2)
        return code in self._rooms

    def wants(self, place: RoomLocation, *, asked: bool = False) -> bool:
        """A room that a player has `asked` for is taken even if other nodes are lighter."""
        if self._rooms.draining or place.code in self.unfit:
            return False
        if self._catalog.find(place.game, place.version) is None:
            return False
        me = self._peers.find(self._lease.node)
        return me is not None and (
            (asked and me.card.load < 1) or me in self._peers.for_room(place)
        )

    async def adopt(self, codes: Iterable[str]) -> None:
        node = self._lease.node
        closing = {room.code for room in self._rooms.closing}
        codes = [
            code
            for code in codes
            if not (code in self._rooms or code in closing or self.moved_since(code, inf))
        ]
        if not codes:
            return
        self._moved |= dict.fromkeys(codes, inf)
        adopting = []
        for adopted in await self._lease.insist(partial(self._directory.adopt, codes), node) or ():
            # One begins at a time, so that the matches that are here already keep their pace.
            await deferLater(self._clock, 0)
            adopting.append(adopted.stored.room.code)
            Deferred.fromCoroutine(self._take_in(adopted, node))
        self._moved |= {code: self._clock.seconds() for code in codes if code not in adopting}

    def hand_over(self) -> bool:
        """Start giving rooms to other nodes. False once no more can go, and none is on its way."""
        more = False
        for room in tuple(self._rooms.values()):
            if self._leaving >= HANDOVERS_AT_ONCE or not self._lease.held:
                break
            if not (able := self.successors(room)):
                continue
            more = True
            # Its members first hear what they are owed.
            if not room.saving and not self.moved_since(room.code, inf):
                Deferred.fromCoroutine(self._hand_over(room, self._peers.pick(able)))
        return more or self._leaving > 0

    def successors(self, room: Room) -> list[Peer]:
        """The nodes that could take a room over. None can if a player could not follow."""
        if any(each.local and each.seat is not None for each in self._roster.in_room(room)):
            return []
        version = room.game.version if room.match else None
        able = self._peers.for_room(RoomLocation(room.code, None, room.game.name, version))
        return [peer for peer in able if peer.node != self._lease.node]

    def stall(self) -> None:
        """The lease is in doubt, so nothing moves and nothing is told."""
        for room in tuple(self._rooms.values()):
            room.stall("this node's lease has lapsed", self._lease.regained)

    def abandon(self) -> list[Connection]:
        """The rooms are no longer ours. Returns the connections of their members."""
        connections = []
        closing = sorted(self._rooms.closing, key=lambda room: room.code)
        for room in [*self._rooms.values(), *closing]:
            connections += self._connections(room)
            if not room.closed:
                self._log.warn("room.lost", **room.log_fields)
            self._vacate(room)
            room.discard_writes()
        return connections

    def forget_old_moves(self) -> None:
        horizon = self._clock.seconds() - _REMEMBER_SECONDS
        self._moved = {code: when for code, when in self._moved.items() if when > horizon}

    async def _take_in(self, adopted: Adopted, node: int) -> None:
        code = adopted.stored.room.code
        replayed = None if self._rooms.stopping else await self._recovery.replay(adopted.stored)
        await self._lease.regained()
        if node == self._lease.node:
            if replayed and not self._rooms.stopping:
                self._set_up(adopted, replayed)
            else:
                self.unfit[code] = None
                await self._lease.insist(partial(self._directory.release, code), node)
        self._moved[code] = self._clock.seconds()

    def _set_up(self, adopted: Adopted, replayed: Replayed) -> None:
        sessions = [found for p in sorted(adopted.players) if (found := self._roster.find(p))]
        for session in sessions:
            self._room_list.unsubscribe(session)
            if session.seat is None:
                session.leave_room("went to another room")
        moved = {seat.player for seat in replayed.room.seats if seat.player} - adopted.players
        room = self._recovery.reopen(replayed, moved)
        room.shorten_countdown(HANDOVER_COUNTDOWN if adopted.handed else FAILOVER_COUNTDOWN)
        for session in sessions:
            if session.room is room and session.connection is not None:
                room.returned(session)

    async def _hand_over(self, room: Room, successor: Peer) -> None:
        node = self._lease.node
        self._leaving += 1
        self._moved[room.code] = inf
        connections, about = self._connections(room), room.log_fields
        room.suspend()
        self._vacate(room)
        for connection in connections:
            connection.ignore()
        # They go once the successor is free to adopt the room, or it would only send them back.
        overdue = self._clock.callLater(HANDOVER_PATIENCE, send_on, connections, successor)
        await room.flushed()
        await self._lease.insist(partial(self._directory.release, room.code), node)
        self._moved[room.code] = self._clock.seconds()
        if overdue.active():
            overdue.cancel()
            send_on(connections, successor)
        if node == self._lease.node:
            self._log.info("room.handed_over", **about, to=successor.node)
        if connections:
            await self._until_adopted(room.code)
        self._leaving -= 1

    async def _until_adopted(self, code: str) -> None:
        deadline = self._clock.seconds() + HANDOVER_PATIENCE
        # This only sets the pace, and the beat reports a failure.
        with suppress(Exception):
            while self._clock.seconds() < deadline:
                await deferLater(self._clock, POLL_SECONDS)
                if (place := await self._directory.find_room(code)) is None or place.node:
                    return

    def _vacate(self, room: Room) -> None:
        room.surrender()
        if self._rooms.get(room.code) is room:
            self._rooms.room_closed(room)

    def _connections(self, room: Room) -> list[Connection]:
        return [session.connection for session in self._roster.in_room(room) if session.connection]


def send_on(connections: Iterable[Connection], peer: Peer) -> None:
    for connection in connections:
        connection.send(replace(redirect_to(peer), taken=connection.taken))
        connection.close("sent to another node")
