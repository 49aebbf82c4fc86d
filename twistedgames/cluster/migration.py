"""Rooms that come to this node, and rooms that leave it.

A tournament and its rooms are always on one node, so they come and go together.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from math import inf
from typing import TypeAlias

from attrs import Factory, define
from msgspec.structs import replace
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from twistedgames.catalog import Catalog
from twistedgames.cluster.directory import Adopted, Directory, Peer, RoomLocation
from twistedgames.cluster.lease import Lease
from twistedgames.cluster.peers import Peers, redirect_to
from twistedgames.server.codes import tournament_of
from twistedgames.server.event_log import EventLog
from twistedgames.server.lobby.open_rooms import OpenRooms
from twistedgames.server.lobby.recovery import Recovery, Replayed
from twistedgames.server.lobby.room_list import RoomList
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.tournament.tournament import Tournament
from twistedgames.server.tournament.tournaments import Tournaments

# The countdown before a real-time match moves again. After a hand-over, hands are still on keys.
HANDOVER_COUNTDOWN = 0.5
FAILOVER_COUNTDOWN = 2.0
# A match goes on here until its turn comes, rather than stand still in a queue over there.
HANDOVERS_AT_ONCE = 6
HANDOVER_PATIENCE = 1
POLL_SECONDS = 0.05
# Longer than anyone waits for the directory's answer.
_REMEMBER_SECONDS = 10

Movable: TypeAlias = Room | Tournament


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
    _tournaments: Tournaments
    _room_list: RoomList
    _recovery: Recovery
    unfit: dict[str, None] = Factory(dict)
    """Rooms that could not be recovered here."""
    _leaving: int = 0
    _moved: dict[str, float] = Factory(dict)
    """When each room last came or went; `inf` while it is on its way."""
    _entrants: dict[str, tuple[frozenset[int], set[int]]] = Factory(dict)
    """For each tournament being set up: who is on record in it, and who sits on another node."""

    def moved_since(self, code: str, when: float) -> bool:
        """If so, what the directory said of the room then may no longer hold."""
        return self._moved.get(code, -inf) >= when

    async def arrival(self, code: str) -> bool:
        """Wait a little while the room is on its way. True if it is here."""
        deadline = self._clock.seconds() + HANDOVER_PATIENCE
        while not self._is_here(code) and self.moved_since(code, inf):
            if self._clock.seconds() > deadline:
                break
            await deferLater(self._clock, POLL_SECONDS / 2)
        return self._is_here(code) and not self.moved_since(code, inf)

    def wants(self, place: RoomLocation, *, asked: bool = False) -> bool:
        """A room that a player has `asked` for is taken even if other nodes are lighter."""
        if self._rooms.draining or place.code in self.unfit:
            return False
        if self._catalog.find(place.game, place.version) is None:
            return False
        me = self._peers.find(self._lease.node)
        return me is not None and (
            (asked and me.info.load < 1) or me in self._peers.for_room(place)
        )

    async def adopt(self, wanted: Iterable[str]) -> None:
        node, codes = self._lease.node, await self._tournaments_first(wanted)
        closing = {each.code for each in self._closing()}
        codes = [
            code
            for code in codes
            if not (self._is_here(code) or code in closing or self.moved_since(code, inf))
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
        groups: list[list[Movable]] = [[each, *each.rooms] for each in self._tournaments.values()]
        groups += [[room] for room in self._rooms.values() if not room.saved.invited]
        for group in groups:
            if self._leaving >= HANDOVERS_AT_ONCE or not self._lease.held:
                break
            if not (able := self.successors(*group)):
                continue
            more = True
            # Its members first hear what they are owed.
            if not any(each.saving or self.moved_since(each.code, inf) for each in group):
                Deferred.fromCoroutine(self._hand_over(group, self._peers.pick(able)))
        return more or self._leaving > 0

    def successors(self, *group: Movable) -> list[Peer]:
        """The nodes that could take these over. None can if a player could not follow."""
        rooms, game = [each for each in group if isinstance(each, Room)], group[0].game
        sessions = (session for room in rooms for session in self._roster.in_room(room))
        if any(session.local and session.seat is not None for session in sessions):
            return []
        version = game.version if any(room.match for room in rooms) else None
        able = self._peers.for_room(RoomLocation(group[0].code, None, game.name, version))
        return [peer for peer in able if peer.node != self._lease.node]

    def stall(self) -> None:
        """The lease is in doubt, so nothing moves and nothing is told."""
        for each in self._open():
            each.stall("this node's lease has lapsed", self._lease.regained)

    def abandon(self) -> list[Connection]:
        """The rooms are no longer ours. Returns the connections of their members."""
        lost = [*self._open(), *self._closing()]
        connections = self._connections(lost)
        for each in lost:
            if not each.closed:
                self._log.warn("room.lost", **each.log_fields)
            self._vacate(each)
            each.discard_writes()
        return connections

    def forget_old_moves(self) -> None:
        horizon = self._clock.seconds() - _REMEMBER_SECONDS
        self._moved = {code: when for code, when in self._moved.items() if when > horizon}

    async def _take_in(self, adopted: Adopted, node: int) -> None:
        code = adopted.stored.room.code
        replayed = None if self._rooms.stopping else await self._recovery.replay(adopted.stored)
        strayed = await self._lease.insist(partial(self._find_strayed, adopted), node)
        await self._lease.regained()
        if node == self._lease.node:
            if replayed and not self._rooms.stopping and replayed.room.tournament:
                await self._set_up_tournament(adopted, replayed, strayed or set())
            elif replayed and not self._rooms.stopping:
                self._set_up(adopted, replayed)
            else:
                self.unfit[code] = None
                await self._lease.insist(partial(self._directory.release, code), node)
        self._moved[code] = self._clock.seconds()

    async def _tournaments_first(self, codes: Iterable[str]) -> list[str]:
        """In place of each tournament's room, that tournament, unless it is here or has closed."""
        codes = list(codes)
        elsewhere = set()
        for code in sorted(
            {tournament_of(code) or "" for code in codes} - {"", *self._tournaments}
        ):
            elsewhere.add(code)
            # If this fails, the beat reports it and finds the room again.
            with suppress(Exception):
                if await self._directory.find_room(code) is None:
                    elsewhere.remove(code)
        own = (code for code in codes if tournament_of(code) not in elsewhere)
        return list(dict.fromkeys([*sorted(elsewhere), *own]))

    async def _find_strayed(self, adopted: Adopted, node: int) -> set[int]:
        """While no node could run a tournament, its entrants were free to go elsewhere."""
        saved = adopted.stored.room.tournament
        players = sorted(
            {each.player for each in saved.entrants} - adopted.players if saved else ()
        )
        seats = [Deferred.fromCoroutine(self._directory.find_seat(each)) for each in players]
        found = zip(players, await gatherResults(seats, consumeErrors=True), strict=True)
        return {player for player, seat in found if seat and seat.node not in (None, node)}

    async def _set_up_tournament(
        self, adopted: Adopted, replayed: Replayed, strayed: set[int]
    ) -> None:
        async def settled(code: str) -> None:
            while self.moved_since(code, inf):
                await deferLater(self._clock, POLL_SECONDS)

        tournament = self._tournaments.add(replayed.game, replayed.room)
        self._entrants[tournament.code] = adopted.players, strayed
        await self.adopt(tournament.awaited_rooms)
        await tournament.resume(settled, strayed)
        self._entrants.pop(tournament.code, None)
        for session in self._tournaments.followers(tournament):
            tournament.show(session)

    def _set_up(self, adopted: Adopted, replayed: Replayed) -> None:
        seated = {seat.player for seat in replayed.room.seats if seat.player}
        seated |= {each.player for each in replayed.room.queue}
        if code := tournament_of(replayed.room.code):
            still_in = self._tournaments[code].still_in if code in self._tournaments else set()
            on_record, strayed = self._entrants.get(code, (frozenset(still_in), set()))
            # Whoever is not on record may be taking a seat elsewhere. Only a match is worth that.
            players = seated - strayed if replayed.running else seated & on_record
        else:
            players = seated & adopted.players
        sessions = [found for p in sorted(players) if (found := self._roster.find(p))]
        for session in sessions:
            self._room_list.unsubscribe(session)
            if session.seat is None:
                session.leave_room("went to another room")
        room = self._recovery.reopen(replayed, seated - players)
        room.shorten_countdown(HANDOVER_COUNTDOWN if adopted.handed else FAILOVER_COUNTDOWN)
        for session in sessions:
            if session.room is room and session.connection is not None:
                room.returned(session)

    async def _hand_over(self, group: list[Movable], successor: Peer) -> None:
        node, code = self._lease.node, group[0].code
        self._leaving += 1
        self._moved |= {each.code: inf for each in group}
        connections, about = self._connections(group), group[0].log_fields
        for each in group:
            each.suspend()
        for each in group:
            self._vacate(each)
        for connection in connections:
            connection.ignore()
        # They go once the successor is free to adopt the room, or it would only send them back.
        overdue = self._clock.callLater(HANDOVER_PATIENCE, send_on, connections, successor)
        for each in reversed(group):
            await each.flushed()
            await self._lease.insist(partial(self._directory.release, each.code), node)
        self._moved |= {each.code: self._clock.seconds() for each in group}
        if overdue.active():
            overdue.cancel()
            send_on(connections, successor)
        if node == self._lease.node:
            self._log.info("room.handed_over", **about, to=successor.node)
        if connections:
            await self._until_adopted(code)
        self._leaving -= 1

    async def _until_adopted(self, code: str) -> None:
        deadline = self._clock.seconds() + HANDOVER_PATIENCE
        # This only sets the pace, and the beat reports a failure.
        with suppress(Exception):
            while self._clock.seconds() < deadline:
                await deferLater(self._clock, POLL_SECONDS)
                if (place := await self._directory.find_room(code)) is None or place.node:
                    return

    def _is_here(self, code: str) -> bool:
        return code in self._rooms or code in self._tournaments

    def _open(self) -> list[Movable]:
        return [*self._tournaments.values(), *self._rooms.values()]

    def _closing(self) -> list[Movable]:
        closing: list[Movable] = [*self._tournaments.closing, *self._rooms.closing]
        return sorted(closing, key=lambda each: each.code)

    def _vacate(self, gone: Movable) -> None:
        gone.surrender()
        if isinstance(gone, Room) and self._rooms.get(gone.code) is gone:
            self._rooms.room_closed(gone)
        elif isinstance(gone, Tournament) and self._tournaments.get(gone.code) is gone:
            self._tournaments.tournament_closed(gone)

    def _connections(self, group: Iterable[Movable]) -> list[Connection]:
        """A follower who is in another room stays with that."""
        sessions = []
        for each in group:
            if isinstance(each, Room):
                sessions += self._roster.in_room(each)
            else:
                sessions += [one for one in self._tournaments.followers(each) if one.room is None]
        return [session.connection for session in sessions if session.connection]


def send_on(connections: Iterable[Connection], peer: Peer) -> None:
    for connection in connections:
        connection.send(replace(redirect_to(peer), taken=connection.taken))
        connection.close("sent to another node")
