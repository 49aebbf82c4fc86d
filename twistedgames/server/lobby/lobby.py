"""Finding a room, or opening one."""

from collections import defaultdict
from collections.abc import Mapping, Set

import msgspec
from msgspec import to_builtins
from twisted.internet.defer import DeferredLock

from twistedgames.api import AnyGame
from twistedgames.server.access.addresses import address_block
from twistedgames.server.access.guesses import Guesses
from twistedgames.server.lobby.enabled_games import EnabledGames
from twistedgames.server.lobby.room_list import RoomList
from twistedgames.server.ports.patience import from_store
from twistedgames.server.ports.store import SavedRoom
from twistedgames.server.resources import Resources
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.sessions.session import Session
from twistedgames.wire import codec
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.options import change_options

# No two of these look or sound alike, and with no vowels they spell nothing.
CODE_ALPHABET = "CFGHJKMPQRTWXY34679"
CODE_LENGTH = 4
CODE_TRIES = 100
IN_MATCH = "You are in a match. Finish it, or leave it, first."


class Lobby:
    def __init__(self, resources: Resources, roster: Roster) -> None:
        self.rooms: dict[str, Room] = {}
        self.closing: set[Room] = set()
        """Closed rooms that still have something to write."""
        self.list = RoomList(resources)
        self.games = EnabledGames(resources.catalog)
        self._resources = resources
        self.guesses = Guesses(resources, "room codes")
        self._roster = roster
        self._ages: dict[Room, int] = {}
        self._opened = self._claiming = 0
        self._bots: dict[Room, int] = {}
        self._waiting: defaultdict[str, set[Room]] = defaultdict(set)
        self._matchmaking: defaultdict[str, DeferredLock] = defaultdict(DeferredLock)

    @property
    def matches(self) -> int:
        return sum(room.table is not None for room in self.rooms.values())

    def waiting(self, game: str) -> Set[Room]:
        """The rooms that a quick match may fill."""
        return self._waiting.get(game, frozenset())

    def find_game(self, name: str) -> AnyGame:
        return self.games.find(name)

    def find_room(self, code: str) -> Room:
        if (room := self.rooms.get(as_code(code))) is None:
            raise Refusal(Code.UNKNOWN_ROOM, f"There is no room {as_code(code)!r}.")
        return room

    async def create(
        self, session: Session, name: str, options: Mapping[str, object], *, private: bool
    ) -> None:
        game = self.find_game(name)
        chosen = change_options(self.games.options(game), options)
        await self._open(session, game, chosen, private=private, quick=False)

    async def quick(self, session: Session, name: str) -> None:
        game = self.find_game(name)
        # Without the lock, two players who ask together would each open a room.
        async with self._matchmaking[game.name]:
            if session.connection is None:
                return
            _require_no_match(session)
            self._resources.intake.require_open()
            here = session.room
            if here and session.seat is not None and here in self._waiting[game.name]:
                with here.scope:
                    here.warmup.set_ready(session.seat, True)
            elif room := min(self._waiting[game.name], key=self._ages.__getitem__, default=None):
                self._move(session, room, seated=True, ready=True)
            else:
                await self._open(session, game, self.games.options(game), private=False, quick=True)

    def rejoin_quick(self, session: Session) -> None:
        """Quick match passes over a player who is away, so others may now wait in a second room."""
        here = session.room
        if here is None or here not in self.waiting(here.game.name) or not here.warmup.gathering:
            return
        if len(here.seating.members) > 1 or [seat.ready for seat in here.seating.seats] != [True]:
            return
        others = (room for room in self.waiting(here.game.name) - {here} if room.warmup.gathering)
        if room := min(others, key=self._ages.__getitem__, default=None):
            self._move(session, room, seated=True, ready=True)

    def join(self, session: Session, code: str) -> None:
        room = self._guess_room(session, code)
        if session.room is room and session.seat is not None:
            _remind(room, session)
            return
        _require_no_match(session)
        room.warmup.require_free_seat()
        if room.table is not None:
            raise Refusal(Code.IN_MATCH, f"Room {room.code} is in a match. You can watch it.")
        self._move(session, room, seated=True, ready=room.warmup.gathering)

    def watch(self, session: Session, code: str) -> None:
        room = self._guess_room(session, code)
        if session.room is room and session.seat is None:
            _remind(room, session)
            return
        _require_no_match(session)
        if room.seating.players == [session]:
            raise Refusal(Code.TOO_FEW, "You are this room's only player, so it needs you seated.")
        if room.seating.spectators >= (limit := self._resources.limits.spectators):
            raise Refusal(Code.ROOM_FULL, f"Room {room.code} has its {limit} spectators.")
        self._move(session, room, seated=False)

    def add(self, game: AnyGame, saved: SavedRoom) -> Room:
        """Set up a room that the store already has."""
        room = self.rooms[saved.code] = Room(self._resources, self, game, saved)
        self._opened += 1
        self._ages[room] = self._opened
        return room

    def room_changed(self, room: Room) -> None:
        self.list.update(room)
        seating = room.seating
        self._count_bots(room, sum(seat.level is not None for seat in seating.seats))
        has_seat = len(seating.seats) < room.game.seats[-1]
        if room.phase == "waiting" and has_seat and not room.private and not seating.deserted:
            self._waiting[room.game.name].add(room)
        else:
            self._waiting[room.game.name].discard(room)
        self._resources.placement.room_changed(room, waiting=room in self._waiting[room.game.name])

    def room_closed(self, room: Room) -> None:
        del self.rooms[room.code], self._ages[room]
        self._waiting[room.game.name].discard(room)
        self.list.remove(room.code)
        self._count_bots(room, 0)
        self.closing.add(room)
        room.outbox.flushed().addCallback(lambda _: self.closing.discard(room))

    def member_left(self, session: Session) -> None:
        self._roster.release(session)

    def _count_bots(self, room: Room, bots: int) -> None:
        self._resources.counts.bots += bots - self._bots.pop(room, 0)
        if bots:
            self._bots[room] = bots

    def _guess_room(self, session: Session, code: str) -> Room:
        """A private room's code is its only lock, so misses are limited."""
        room = self.rooms.get(as_code(code))
        if room is None or (room.private and room is not session.room):
            guesser = address_block(session.address or "")
            self.guesses.require_some_left(guesser)
            if room is None:
                self.guesses.missed(guesser)
        room = self.find_room(code)
        if room is not session.room:
            self.games.find(room.game.name)
        return room

    async def _open(
        self, session: Session, game: AnyGame, options: object, *, private: bool, quick: bool
    ) -> None:
        resources = self._resources
        _require_no_match(session)
        resources.intake.require_open()
        if len(self.rooms) + self._claiming >= (limit := resources.limits.rooms):
            raise Refusal(Code.SERVER_FULL, f"This server has its limit of {limit} rooms.")
        self._claiming += 1
        try:
            saved = await self._claim(
                SavedRoom("", game.name, to_builtins(options), private, quick)
            )
        finally:
            self._claiming -= 1
        room = self.add(game, saved)
        resources.log.info("room.created", **room.log_fields, **session.log_fields, private=private)
        if session.connection is None or session.playing:
            room.close("its creator went away")
        else:
            self._move(session, room, seated=True, ready=quick)

    async def _claim(self, room: SavedRoom) -> SavedRoom:
        """The room, under a code that the store has kept for it."""
        resources = self._resources
        for _ in range(CODE_TRIES):
            code = "".join(resources.entropy.choices(CODE_ALPHABET, k=CODE_LENGTH))
            room = msgspec.structs.replace(room, code=code)
            if await from_store(resources, resources.store.claim_room(room)):
                return room
        raise Refusal(Code.SERVER_FULL, "This server has run out of room codes.")

    def _move(self, session: Session, room: Room, *, seated: bool, ready: bool = False) -> None:
        if (old := session.room) is not None and old is not room:
            with old.scope:
                old.leave(session, "went to another room")
        self.list.unsubscribe(session)
        with room.scope:
            room.enter(session, seated=seated, ready=ready)


def as_code(typed: str) -> str:
    return "".join(typed.split()).upper()


def _require_no_match(session: Session) -> None:
    if session.playing:
        raise Refusal(Code.IN_MATCH, IN_MATCH)


def _remind(room: Room, session: Session) -> None:
    """Answer a member who asks for the place that they already have."""
    with room.scope:
        info = msgspec.structs.replace(room.describe(), seat=session.seat)
        room.send(session, codec.encode(info))
        if room.table is not None:
            room.table.show(session)
