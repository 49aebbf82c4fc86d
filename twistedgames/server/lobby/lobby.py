"""Brings a player to a room: a new one, one by its code, or a quick match."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from attrs import Factory, frozen
from msgspec import to_builtins
from twisted.internet.defer import DeferredLock
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from twistedgames.api import AnyGame
from twistedgames.server.access.addresses import address_block
from twistedgames.server.access.guesses import Guesses
from twistedgames.server.codes import as_code
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.lobby.enabled_games import EnabledGames
from twistedgames.server.lobby.open_rooms import OpenRooms, has_free_seat, require_free_seat
from twistedgames.server.lobby.placement import Placement
from twistedgames.server.lobby.restart import Restart
from twistedgames.server.lobby.room_list import RoomList
from twistedgames.server.ports.patience import STORE_AWAY, from_store
from twistedgames.server.ports.store import SavedRoom
from twistedgames.server.room import secrets
from twistedgames.server.room.profiles import Profiles
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.sessions.session import Session
from twistedgames.server.timing.work_queue import WorkQueue
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.options import change_options


@frozen
class Lobby:
    _clock: IReactorTime
    _log: EventLog
    _limits: Limits
    _games: EnabledGames
    _rooms: OpenRooms
    _room_list: RoomList
    _guesses: Guesses
    _roster: Roster
    _placement: Placement
    _work_queue: WorkQueue
    _profiles: Profiles
    _restart: Restart
    _to_pair: set[AnyGame] = Factory(set)
    _failures: dict[AnyGame, Refusal] = Factory(dict)
    _matchmaking: defaultdict[str, DeferredLock] = Factory(lambda: defaultdict(DeferredLock))

    async def admit(self, session: Session, request: r.Entry) -> None:
        if isinstance(request, r.Join | r.Watch):
            await self._restart.wait_for_room(as_code(request.room))
            room = self._guess_room(session, request.room)
            game, running = room.game, room.match is not None
        else:
            game, running = self._games.find(request.game), False
        if not await self._prepare(session, game, running=running):
            return
        match request:
            case r.Join() | r.Watch() if self._rooms.find(request.room).game is not game:
                await self.admit(session, request)  # Its host has just changed the game.
            case r.Join() | r.Watch() if refusal := self._rooms.find(request.room).refusal(session):
                raise refusal
            case r.Quick():
                await self._quick(session, game)
            case r.Create():
                changes = request.options or {}
                await self._open(session, game, changes, private=request.private, quick=False)
            case r.Join():
                self._join(session, self._rooms.find(request.room), queue=request.queue)
            case r.Watch():
                self._watch(session, self._rooms.find(request.room))

    async def _prepare(self, session: Session, game: AnyGame, *, running: bool) -> bool:
        """Wait for what entering a room of this game takes. False if they have gone by then."""
        limits, clock, connection = self._limits, self._clock, session.connection
        if running or game.drop_in:
            rate = (limits.arrivals_per_minute / 60, limits.arrival_burst)
            if wait := session.arrival_rate.spend(clock.seconds(), *rate, 1):
                await deferLater(clock, wait)
        here = session.room if session.seat is not None else None
        loaded = session.screen or (here and here.game.name == game.name)
        if game.profile is not None and not loaded:
            await from_store(self._profiles.load(session, game), clock, self._log)
        return session.connection is connection

    def seat_entrant(self, session: Session, room: Room) -> None:
        """Their tournament's match is due."""
        room.load_profiles([session])
        self._move(session, room, seated=True)

    def pair_soon(self, game: AnyGame) -> None:
        """Someone may now wait alone for a quick match, while others wait in another room."""
        if game not in self._to_pair:
            self._to_pair.add(game)
            self._work_queue.add(partial(self._pair, game))

    def _pair(self, game: AnyGame) -> None:
        self._to_pair.remove(game)
        waiting = [
            room
            for room in self._rooms.waiting(game.name)
            if has_free_seat(room) and not room.match
        ]
        ready = [
            room for room in waiting if all(each.ready and each.connected for each in room.seats)
        ]
        alone = [
            room
            for room in ready
            if room.saved.quick and len(room.seats) == 1 and not room.spectators
        ]
        if alone and len(ready) > 1 and not self._rooms.stopping and not self._rooms.draining:
            [session] = [each for each in self._roster.in_room(alone[-1]) if not each.screen]
            ready = [room for room in ready if room is not alone[-1] and not room.refusal(session)]
            if ready and self._placement.may_move(session):
                self._move(session, ready[0], seated=True, ready=True)
                self.pair_soon(game)

    async def _quick(self, session: Session, game: AnyGame) -> None:
        failure = self._failures.get(game)
        # Without the lock, two players who ask together would each open a room.
        async with self._matchmaking[game.name]:
            if session.connection is None:
                return
            session.require_no_match()
            self._rooms.require_may_play(game)
            here, waiting = session.room, self._rooms.waiting(game.name)
            waiting = [room for room in waiting if has_free_seat(room, for_person=not session.bot)]
            waiting = [room for room in waiting if not room.refusal(session)]
            if here and session.seat is not None and here in waiting:
                here.handle(session, r.Ready())
            elif waiting:
                self._move(session, waiting[0], seated=True, ready=True)
            elif self._failures.get(game) is not failure:
                # The store has just failed the one before us, and we have waited as long.
                raise Refusal(Code.UNAVAILABLE, STORE_AWAY)
            else:
                try:
                    await self._open(session, game, {}, private=False, quick=True)
                except Refusal as refusal:
                    if refusal.code is Code.UNAVAILABLE:
                        self._failures[game] = refusal
                    raise

    def _join(self, session: Session, room: Room, *, queue: bool) -> None:
        if session.room is room and session.seat is not None:
            room.remind(session)
            return
        session.require_no_match()
        if room.saved.invited and (session.player not in room.saved.invited or room.saved.over):
            raise Refusal(Code.ROOM_FULL, f"Room {room.code} is a tournament's. You can watch it.")
        running = room.match is not None and not room.game.drop_in
        seatless = running or not has_free_seat(room, for_person=not session.bot)
        if seatless and (queue or room.saved.group or session in room.queue):
            self._enqueue(session, room)
            return
        require_free_seat(room, for_person=not session.bot)
        if running:
            raise Refusal(Code.IN_MATCH, f"Room {room.code} is in a match. You can watch it.")
        self._move(session, room, seated=True, ready=room.gathering)

    def _enqueue(self, session: Session, room: Room) -> None:
        if room.saved.invited:
            raise Refusal(Code.IN_MATCH, f"Room {room.code} is in a match. You can watch it.")
        if session in room.queue:
            room.remind(session)
            return
        self._require_place_to_watch(session, room)
        self._bring(session, room)
        room.enqueue(session)

    def _watch(self, session: Session, room: Room) -> None:
        if session.room is room and session.seat is None and session not in room.queue:
            room.remind(session)
            return
        session.require_no_match()
        if room.players == [session] and not room.queue:
            raise Refusal(Code.TOO_FEW, "You are this room's only player, so it needs you seated.")
        self._require_place_to_watch(session, room)
        self._move(session, room, seated=False)

    def _require_place_to_watch(self, session: Session, room: Room) -> None:
        others = sum(seat is None for each, seat in room.members.items() if each is not session)
        if others >= (limit := self._limits.spectators):
            raise Refusal(Code.ROOM_FULL, f"Room {room.code} has its {limit} spectators.")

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
        self,
        session: Session,
        game: AnyGame,
        changes: Mapping[str, object],
        *,
        private: bool,
        quick: bool,
    ) -> None:
        options = change_options(self._games.options(game), changes)
        session.require_no_match()
        owners = secrets.owners(options, changes, session.player, {})
        saved = SavedRoom("", game.name, to_builtins(options), private, quick, secret_owners=owners)
        room = self._rooms.add(
            game, await self._rooms.claim(game, saved, session.address), session.address
        )
        self._log.info("room.created", **room.log_fields, **session.log_fields, private=private)
        if session.connection is None or session.playing:
            room.close("its creator went away")
        else:
            self._move(session, room, seated=True, ready=quick)

    def _move(self, session: Session, room: Room, *, seated: bool, ready: bool = False) -> None:
        if seated and room.game.drop_in:
            room.make_room()
            if room.closed:
                raise Refusal(Code.UNKNOWN_ROOM, f"Room {room.code} has just closed.")
        self._bring(session, room)
        room.enter(session, seated=seated, ready=ready)

    def _bring(self, session: Session, room: Room) -> None:
        if session.room is not room:
            session.leave_room("went to another room")
        self._room_list.unsubscribe(session)
        session.room = room
