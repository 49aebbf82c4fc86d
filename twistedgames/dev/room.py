"""The server's one room: putting a match into it, and reading back what was played there."""

from collections.abc import Iterator
from functools import partial

import msgspec

from twistedgames.dev.recording import PlainMatch, Played
from twistedgames.engine import journal
from twistedgames.engine.inputs import Arrival, Began, event_of
from twistedgames.engine.match import AnyMatch
from twistedgames.engine.replay import first_players
from twistedgames.server.codes import new_code
from twistedgames.server.lobby.recovery import Replayed
from twistedgames.server.ports.store import (
    NewMatch,
    SavedMatch,
    SavedPage,
    SavedRoom,
    SavedSeat,
)
from twistedgames.server.room.room import Room
from twistedgames.server.server import Server
from twistedgames.storage.memory import MemoryStore
from twistedgames.testing.faulty_store import at_once
from twistedgames.wire.recognition import hash_key


def key_of(name: str) -> str:
    """No secret: whoever reaches the page may sit anywhere. A seat's frame makes the same."""
    return f"dev {name}"


class DevRoom:
    def __init__(self, server: Server, store: MemoryStore) -> None:
        self.match: AnyMatch | None = None
        """It stays when it is over."""
        self.levels: dict[str, str] = {}
        """By name, for the players that a bot plays."""
        self._server, self._store = server, store
        self._code = new_code(server.entropy)
        self._room: Room | None = None
        self._guests: dict[str, int] = {}
        self._watchers: list[int] = []
        self._as_opened: object = None
        self._paused = False

    @property
    def names(self) -> list[str]:
        """By seat. A free one's is empty."""
        if self.match is None:
            return []
        lineup = self.match.lineup
        return ["" if n in lineup.free else each.name for n, each in enumerate(lineup.players)]

    @property
    def moved(self) -> bool:
        """Whether anything has been played since `open`."""
        return self.match is not None and self._progress() != self._as_opened

    def has_frame(self, name: str) -> bool:
        """Whether the page shows this player's client: not for a bot, or a guest who joined."""
        own = self._store.players.get(hash_key(key_of(name)))
        return own is not None and name not in self.levels and self._guests.get(name, own) == own

    def open(self, played: Played, seed: bytes, *, paused: bool, new_scene: bool) -> None:
        """As after a crash. Those who are connected stay so."""
        self.clear()
        if new_scene:  # Which clients set up when they find themselves in another room.
            self._code = new_code(self._server.entropy)
        self.match = match = played.match
        game, server = match.game, self._server
        saved = SavedRoom(
            self._code,
            game.name,
            msgspec.to_builtins(played.options),
            private=False,
            quick=False,
            seats=list(self._seats(match)),
        )
        match.commanded.clear()
        page = SavedPage(0, journal.write_page(match, 0, []))
        self._store.matches.clear()
        number = at_once(self._store.open_match(saved, NewMatch(game.version, False, seed, page)))
        self._as_opened = self._progress()
        running = match, SavedMatch(number, game.version, seed, [page])
        self._room = room = server.recovery.reopen(Replayed(game, saved, running))
        for session in filter(None, map(server.roster.find, self._watchers)):
            if session.room is None and not room.closed:
                session.room = room
                room.enter(session, seated=False)
        self.pause(paused)

    def clear(self) -> None:
        """Its members hear nothing of this."""
        rooms = self._server.rooms
        for room in tuple(rooms.values()):
            self._watchers = [each.player for each, seat in room.members.items() if seat is None]
            room.surrender()
            rooms.room_closed(room)
            at_once(self._store.drop_room(room.code))

    def hold_countdowns(self) -> None:
        """Clients count a timed ask down by themselves, so a paused one must be told again."""
        if self._paused and self.match is not None and self.match.deadline_ms is not None:
            self.pause(True)

    def pause(self, paused: bool) -> None:
        self._paused = paused
        if self._room is not None and not self._room.closed:
            self._room.freeze(paused)

    def follow(self, code: str) -> None:
        """The players have started a match themselves, such as a rematch."""
        self._room = room = self._server.rooms[code]
        self.match, self._paused = room.match or self.match, False

    def recording(self) -> PlainMatch:
        """Of the match so far."""
        assert self.match is not None and self._room is not None
        match, stored = self.match, next(reversed(self._store.matches.values()))
        unsaved = msgspec.msgpack.encode(journal.Page(0, 0, 0, match.journal, []))  # type: ignore[arg-type]
        pages = [*(page.data for page in stored.pages.values()), unsaved]
        entries = [entry for page in pages for entry in journal.read_page(page).entries]
        for seat in (*stored.room.seats, *self._room.saved.seats):
            if seat.player is not None:
                self._guests[seat.name] = seat.player
            elif seat.level is not None:
                self.levels.setdefault(seat.name, seat.level)
        usual = msgspec.to_builtins(match.game.options())
        return PlainMatch(
            first_players(entries) or [Arrival(s.name, s.team, s.bot) for s in stored.room.seats],
            {name: value for name, value in stored.room.options.items() if value != usual[name]},
            stored.new.seed,
            match.step,
            [entry for entry in entries if not isinstance(event_of(entry), Began)],
        )

    def _progress(self) -> object:
        pages = [len(each.pages) for each in self._store.matches.values()]
        return self.match and (self.match, self.match.step, pages)

    def _seats(self, match: AnyMatch) -> Iterator[SavedSeat]:
        bots = match.game.bots
        for index, name in enumerate(self.names):
            player, level = None, self.levels.get(name)
            if level is not None:
                level = level if level in bots else next(iter(bots))
            elif name:
                own = partial(self._store.add_player, hash_key(key_of(name)), name)
                player = self._guests.get(name) or at_once(own())
            team = match.lineup.players[index].team if name else None
            yield SavedSeat(name, player, level, bool(level), True, index + 1, team=team)
