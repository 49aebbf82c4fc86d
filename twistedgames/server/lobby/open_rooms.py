"""This server's rooms, by their codes, and the limits on what they may start."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from random import Random

from attrs import Factory, define
from msgspec.structs import replace
from twisted.internet.interfaces import IReactorTime

from twistedgames.api import AnyGame
from twistedgames.server.codes import as_code, new_code
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.lobby.enabled_games import EnabledGames
from twistedgames.server.lobby.placement import Placement
from twistedgames.server.lobby.presence import Presence
from twistedgames.server.lobby.room_list import RoomList, joinable
from twistedgames.server.lobby.shares import Shares
from twistedgames.server.ports.patience import from_store
from twistedgames.server.ports.store import SavedRoom, Store
from twistedgames.server.room.member import Member
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.timing.ticker import Ticker
from twistedgames.wire.errors import Code, Refusal

CODE_TRIES = 100
DRAINING = "This server is closing for maintenance. Matches under way finish, and no more start."
OVERLOADED = "This server is running all the matches that its processor can. Try again shortly."


@define(eq=False, repr=False)
class OpenRooms(Mapping[str, Room]):
    """It is each room's `RoomOwner`."""

    _clock: IReactorTime
    _log: EventLog
    _limits: Limits
    _store: Store
    _entropy: Random
    _ticker: Ticker
    _shares: Shares
    _roster: Roster
    _games: EnabledGames
    _room_list: RoomList
    _presence: Presence
    _placement: Placement
    _new_room: Callable[..., Room]
    draining: bool = False
    """Matches under way finish, and no more start."""
    stopping: bool = False
    closing: set[Room] = Factory(set)
    """Closed rooms that still have something to write."""
    on_all_ready: Callable[[AnyGame], None] = lambda game: None
    """One of its rooms lacks nothing but players."""
    on_change: Callable[[Room], None] = lambda room: None
    _rooms: dict[str, Room] = Factory(dict)
    _ages: dict[Room, int] = Factory(dict)
    _opened: Iterator[int] = Factory(count)
    _waiting: defaultdict[str, set[Room]] = Factory(lambda: defaultdict(set))
    _ticking: set[AnyGame] = Factory(set)
    """The games that have been seen to run in real time."""

    def __getitem__(self, code: str) -> Room:
        return self._rooms[code]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rooms)

    def __len__(self) -> int:
        return len(self._rooms)

    @property
    def matches(self) -> int:
        return sum(room.match is not None for room in self.values())

    def find(self, typed: str) -> Room:
        if (room := self.get(as_code(typed))) is None:
            raise Refusal(Code.UNKNOWN_ROOM, f"There is no room {as_code(typed)!r}.")
        return room

    def waiting(self, game: str) -> list[Room]:
        """The rooms that a quick match may fill, oldest first."""
        return sorted(self._waiting.get(game, ()), key=self._ages.__getitem__)

    async def claim(self, game: AnyGame, saved: SavedRoom, address: str | None) -> SavedRoom:
        """A new room or tournament, under a code that the store has kept for it."""
        self.require_may_play(game)
        self._shares.require_room(address)
        self._shares.opened(claim := object(), address, tournament=saved.tournament is not None)
        try:
            for _ in range(CODE_TRIES):
                saved = replace(saved, code=new_code(self._entropy))
                if await from_store(self._store.claim_room(saved), self._clock, self._log):
                    return saved
        finally:
            self._shares.closed(claim)
        raise Refusal(Code.SERVER_FULL, "This server has run out of room codes.")

    def add(self, game: AnyGame, saved: SavedRoom, address: str | None = None) -> Room:
        """Set up a room that the store already has."""
        room = self._rooms[saved.code] = self._new_room(self, game, saved)
        self._ages[room] = next(self._opened)
        self._shares.opened(room, address)
        return room

    def suspend(self) -> None:
        self.stopping = True
        for room in tuple(self.values()):
            room.suspend()

    def find_game(self, name: str) -> tuple[AnyGame, object]:
        game = self._games.find(name)
        return game, self._games.options(game)

    def require_may_start(self, room: Room) -> None:
        self.require_may_play(room.game, room)

    def require_may_play(self, game: AnyGame, room: Room | None = None) -> None:
        """Every way of starting a match asks here."""
        if self.draining and not (room and self._placement.will_move(room)):
            raise Refusal(Code.DRAINING, DRAINING)
        if game in self._ticking and self._ticker.load > (limit := self._limits.tick_load):
            self._log.warn("daemon.overloaded", matches=len(self._ticker), limit=limit)
            raise Refusal(Code.SERVER_FULL, OVERLOADED)

    def require_may_add_bot(self, room: Room) -> None:
        require_free_seat(room)
        self._shares.require_bot(room)

    def room_changed(self, room: Room) -> None:
        summary = room.summary
        self._presence.changed()
        # Its last snapshot has the game from before any change.
        self._waiting[room.saved.game].discard(room)
        self._room_list.update(room.code, summary)
        self._shares.count_bots(room, sum(seat.level is not None for seat in room.seats))
        if room.match is not None and room.match.ticking:
            self._ticking.add(room.game)
        wanted = (room.phase == "waiting" or room.match is not None) and not room.saved.invited
        if waiting := summary is not None and wanted and joinable(summary):
            self._waiting[room.game.name].add(room)
            if all(seat.ready for seat in room.seats):
                self.on_all_ready(room.game)
        self._placement.room_changed(room, waiting=waiting)
        self.on_change(room)

    def room_closed(self, room: Room) -> None:
        del self._rooms[room.code], self._ages[room]
        self._waiting[room.game.name].discard(room)
        self._room_list.update(room.code, None)
        self._shares.closed(room)
        self.closing.add(room)
        room.flushed().addCallback(lambda _: self.closing.discard(room))
        self.on_change(room)

    def member_left(self, member: Member) -> None:
        self._roster.left_room(member.player)
        self._presence.changed()


def has_free_seat(room: Room, *, for_person: bool = False) -> bool:
    """In a drop-in game, one of the daemon's bots gives its seat up to a person."""
    taken = (
        room.players if for_person and room.game.drop_in else [s for s in room.seats if not s.free]
    )
    return len(taken) < room.game.seats[-1]


def require_free_seat(room: Room, *, for_person: bool = False) -> None:
    if not has_free_seat(room, for_person=for_person):
        raise Refusal(Code.ROOM_FULL, f"Every seat in room {room.code} is taken.")
