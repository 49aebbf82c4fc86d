"""Brings a player to a room: a new one, one by its code, or a quick match."""

from collections import defaultdict
from functools import partial

from attrs import Factory, frozen
from msgspec import to_builtins
from twisted.internet.defer import DeferredLock

from twistedgames.api import AnyGame
from twistedgames.server.access.addresses import address_block
from twistedgames.server.access.guesses import Guesses
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.lobby.codes import as_code
from twistedgames.server.lobby.enabled_games import EnabledGames
from twistedgames.server.lobby.open_rooms import OpenRooms, require_free_seat
from twistedgames.server.lobby.placement import Placement
from twistedgames.server.lobby.room_list import RoomList
from twistedgames.server.ports.patience import STORE_AWAY
from twistedgames.server.ports.store import SavedRoom
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.sessions.session import Session
from twistedgames.server.timing.work_queue import WorkQueue
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.options import change_options

IN_MATCH = "You are in a match. Finish it, or leave it, first."


@frozen
class Lobby:
    _log: EventLog
    _limits: Limits
    _games: EnabledGames
    _rooms: OpenRooms
    _room_list: RoomList
    _guesses: Guesses
    _roster: Roster
    _placement: Placement
    _work_queue: WorkQueue
    _to_pair: set[AnyGame] = Factory(set)
    _failures: dict[AnyGame, Refusal] = Factory(dict)
    _matchmaking: defaultdict[str, DeferredLock] = Factory(lambda: defaultdict(DeferredLock))

    async def admit(self, session: Session, request: r.Entry) -> None:
        match request:
            case r.Quick():
                await self._quick(session, self._games.find(request.game))
            case r.Create():
                game = self._games.find(request.game)
                options = change_options(self._games.options(game), request.options or {})
                await self._open(session, game, options, private=request.private, quick=False)
            case r.Join():
                self._join(session, self._guess_room(session, request.room))
            case r.Watch():
                self._watch(session, self._guess_room(session, request.room))

    def pair_soon(self, game: AnyGame) -> None:
        """Someone may now wait alone for a quick match, while others wait in another room."""
        if game not in self._to_pair:
            self._to_pair.add(game)
            self._work_queue.add(partial(self._pair, game))

    def _pair(self, game: AnyGame) -> None:
        self._to_pair.remove(game)
        waiting = self._rooms.waiting(game.name)
        ready = [
            room for room in waiting if all(each.ready and each.connected for each in room.seats)
        ]
        alone = [
            room for room in ready if room.saved.quick and len(room.members) == len(room.seats) == 1
        ]
        if alone and len(ready) > 1 and not self._rooms.stopping and not self._rooms.draining:
            [session] = self._roster.in_room(alone[-1])
            ready.remove(alone[-1])
            if self._placement.may_move(session):
                self._move(session, ready[0], seated=True, ready=True)
                self.pair_soon(game)

    async def _quick(self, session: Session, game: AnyGame) -> None:
        failure = self._failures.get(game)
        # Without the lock, two players who ask together would each open a room.
        async with self._matchmaking[game.name]:
            if session.connection is None:
                return
            _require_no_match(session)
            self._rooms.require_may_play(game)
            here, waiting = session.room, self._rooms.waiting(game.name)
            if here and session.seat is not None and here in waiting:
                here.handle(session, r.Ready())
            elif waiting:
                self._move(session, waiting[0], seated=True, ready=True)
            elif self._failures.get(game) is not failure:
                # The store has just failed the one before us, and we have waited as long.
                raise Refusal(Code.UNAVAILABLE, STORE_AWAY)
            else:
                try:
                    await self._open(
                        session, game, self._games.options(game), private=False, quick=True
                    )
                except Refusal as refusal:
                    if refusal.code is Code.UNAVAILABLE:
                        self._failures[game] = refusal
                    raise

    def _join(self, session: Session, room: Room) -> None:
        if session.room is room and session.seat is not None:
            room.remind(session)
            return
        _require_no_match(session)
        require_free_seat(room)
        if room.match is not None:
            raise Refusal(Code.IN_MATCH, f"Room {room.code} is in a match. You can watch it.")
        self._move(session, room, seated=True, ready=room.gathering)

    def _watch(self, session: Session, room: Room) -> None:
        if session.room is room and session.seat is None:
            room.remind(session)
            return
        _require_no_match(session)
        if room.players == [session]:
            raise Refusal(Code.TOO_FEW, "You are this room's only player, so it needs you seated.")
        if len(room.members) - len(room.players) >= (limit := self._limits.spectators):
            raise Refusal(Code.ROOM_FULL, f"Room {room.code} has its {limit} spectators.")
        self._move(session, room, seated=False)

    def _guess_room(self, session: Session, code: str) -> Room:
        """A private room's code is its only lock, so misses are limited."""
        room = self._rooms.get(as_code(code))
        if room is None or (room.private and room is not session.room):
            guesser = address_block(session.address or "")
            self._guesses.require_some_left(guesser)
            if room is None:
                self._guesses.missed(guesser)
        room = self._rooms.find(code)
        if room is not session.room:
            self._games.find(room.game.name)
        return room

    async def _open(
        self, session: Session, game: AnyGame, options: object, *, private: bool, quick: bool
    ) -> None:
        _require_no_match(session)
        saved = SavedRoom("", game.name, to_builtins(options), private, quick)
        room = await self._rooms.open(game, saved, session.address)
        self._log.info("room.created", **room.log_fields, **session.log_fields, private=private)
        if session.connection is None or session.playing:
            room.close("its creator went away")
        else:
            self._move(session, room, seated=True, ready=quick)

    def _move(self, session: Session, room: Room, *, seated: bool, ready: bool = False) -> None:
        if session.room is not room:
            session.leave_room("went to another room")
        self._room_list.unsubscribe(session)
        session.room = room
        room.enter(session, seated=seated, ready=ready)


def _require_no_match(session: Session) -> None:
    if session.playing:
        raise Refusal(Code.IN_MATCH, IN_MATCH)
