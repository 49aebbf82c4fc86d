"""Brings a player to a room: a new one, one by its code, or a quick match."""

from collections import defaultdict

from attrs import Factory, frozen
from msgspec import to_builtins
from twisted.internet.defer import DeferredLock

from twistedgames.api import AnyGame
from twistedgames.server.access.addresses import address_block
from twistedgames.server.access.guesses import Guesses
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.lobby.enabled_games import EnabledGames
from twistedgames.server.lobby.open_rooms import OpenRooms, as_code, require_free_seat
from twistedgames.server.lobby.room_list import RoomList
from twistedgames.server.ports.store import SavedRoom
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.session import Session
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

    def rejoin_quick(self, session: Session) -> None:
        """Quick match passes over a player who is away, so others may now wait in a second room."""
        here = session.room
        if here is None or len(here.members) > 1 or [seat.ready for seat in here.seats] != [True]:
            return
        gathering = [room for room in self._rooms.waiting(here.game.name) if room.gathering]
        if here in gathering and (others := [room for room in gathering if room is not here]):
            self._move(session, others[0], seated=True, ready=True)

    async def _quick(self, session: Session, game: AnyGame) -> None:
        # Without the lock, two players who ask together would each open a room.
        async with self._matchmaking[game.name]:
            if session.connection is None:
                return
            _require_no_match(session)
            self._rooms.require_may_start()
            here, waiting = session.room, self._rooms.waiting(game.name)
            if here and session.seat is not None and here in waiting:
                here.handle(session, r.Ready())
            elif waiting:
                self._move(session, waiting[0], seated=True, ready=True)
            else:
                await self._open(
                    session, game, self._games.options(game), private=False, quick=True
                )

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
        room = await self._rooms.open(game, saved)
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
