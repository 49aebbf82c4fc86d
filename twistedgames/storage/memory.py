"""A store that lasts as long as its process, for tests and the simulation."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from attrs import Factory, define, evolve

from twistedgames.server.ports.archive import (
    Ban,
    FinishedMatch,
    Pruned,
    Retention,
    StoreError,
    record_of,
)
from twistedgames.server.ports.store import (
    Identity,
    NewMatch,
    Outcome,
    SavedMatch,
    SavedPage,
    SavedRoom,
    SavedSeat,
    StoredRoom,
)
from twistedgames.server.records import ratings
from twistedgames.wire.replies import (
    MatchRecord,
    PastTournament,
    Standing,
    TournamentInfo,
    TournamentRecord,
)


@define
class _Match:
    room: SavedRoom
    new: NewMatch
    started: float
    chunks: dict[int, SavedPage] = Factory(dict)
    ended: float | None = None
    outcome: Outcome | None = None

    @property
    def seats(self) -> list[SavedSeat]:
        return (self.outcome and self.outcome.seats) or self.room.seats

    @property
    def players(self) -> list[int | None]:
        return [seat.player for seat in self.seats]

    def record(self, number: int, viewer: int) -> MatchRecord:
        assert self.outcome is not None
        seconds, results = self.outcome.seconds, self.outcome.results
        seat = results[self.players.index(viewer)].seat if viewer in self.players else None
        return MatchRecord(number, self.room.game, self.started, seconds, results, seat)


class MemoryStore:
    def __init__(self, now: Callable[[], float] = time.time) -> None:
        self.players: dict[bytes, int] = {}
        self.rooms: dict[str, SavedRoom] = {}
        self.matches: dict[int, _Match] = {}
        self.standings: defaultdict[str, dict[int, ratings.SavedStanding]] = defaultdict(dict)
        self._tournaments: dict[str, PastTournament] = {}
        self.profiles: dict[tuple[int, str], bytes] = {}
        self._now = now
        self._played: set[int | None] = set()
        self._seen: dict[int, float] = {}
        self._names: dict[int, str] = {}
        self._running: dict[str, int] = {}
        self._bans: dict[tuple[int | None, str | None], Ban] = {}
        self._player_numbers = count(1)
        self._match_numbers = count(1)

    async def find_player(self, key_hash: bytes, name: str) -> int | None:
        if (player := self.players.get(key_hash)) is not None:
            self._seen[player], self._names[player] = self._now(), name
        return player

    async def add_player(self, key_hash: bytes, name: str) -> int:
        player = self.players.setdefault(key_hash, next(self._player_numbers))
        self._seen[player], self._names[player] = self._now(), name
        return player

    async def identities(self, hints: Sequence[bytes]) -> list[Identity]:
        known = (each for each in self.players.items() if each[0].startswith(tuple(hints)))
        return [Identity(key_hash, self._names[player]) for key_hash, player in known]

    async def load_profile(self, player: int, game: str) -> bytes | None:
        return self.profiles.get((player, game))

    async def claim_room(self, room: SavedRoom) -> bool:
        return self.rooms.setdefault(room.code, room) is room

    async def save_room(self, room: SavedRoom) -> None:
        self.rooms[room.code] = room

    async def drop_room(self, code: str) -> None:
        self.rooms.pop(code, None)
        if (number := self._running.pop(code, None)) is not None:
            self.matches[number].ended = self._now()

    async def open_match(self, room: SavedRoom, match: NewMatch) -> int:
        self.rooms[room.code] = room
        if room.code not in self._running:
            self._running[room.code] = number = next(self._match_numbers)
            self.matches[number] = _Match(room, match, self._now())
            self._played |= {seat.player for seat in room.seats}
            if match.first_page is not None:
                self._add_page(number, match.first_page)
        return self._running[room.code]

    async def append(self, number: int, chunk: SavedPage) -> None:
        self._add_page(number, chunk)

    async def close_match(
        self, room: SavedRoom, number: int, chunk: SavedPage, outcome: Outcome
    ) -> None:
        match = self.matches[number]
        if match.ended is None:
            self._add_page(number, chunk)
            match.outcome, match.ended = outcome, self._now()
            board, together = self.standings[room.game], match.new.cooperative
            board |= ratings.settle(match.seats, outcome, board, cooperative=together)
            self.rooms[room.code] = room
            del self._running[room.code]

    async def load_rooms(self) -> list[StoredRoom]:
        return [StoredRoom(room, self._load_match(code)) for code, room in self.rooms.items()]

    async def history(
        self, viewer: int, *, mine: bool, game: str | None, before: int | None, limit: int
    ) -> list[MatchRecord]:
        return [
            match.record(number, viewer)
            for number, match in reversed(self.matches.items())
            if match.outcome is not None
            and game in (None, match.room.game)
            and (before is None or number < before)
            and (not mine or viewer in match.players)
        ][:limit]

    async def finished_match(self, viewer: int, number: int) -> FinishedMatch | None:
        if (match := self.matches.get(number)) is None or match.outcome is None:
            return None
        record, new, steps = match.record(number, viewer), match.new, match.outcome.steps
        pages = max(match.chunks, default=-1) + 1
        return FinishedMatch(
            record, new.version, match.room.options, new.seed, steps, pages, new.replay_for
        )

    async def read_pages(self, number: int, first: int, count: int) -> list[bytes]:
        if (match := self.matches.get(number)) is None or match.outcome is None:
            return []
        return [match.chunks[n].page for n in range(first, first + count) if n in match.chunks]

    async def leaderboard(self, viewer: int, game: str, limit: int) -> list[Standing]:
        board = sorted(self.standings[game].items(), key=lambda item: (-item[1].value, item[0]))
        named = ((who, evolve(its, name=self._names.get(who, its.name))) for who, its in board)
        ranked = ratings.rank(named, viewer)
        return ranked[:limit] + [standing for standing in ranked[limit:] if standing.you]

    async def keep_tournament(self, token: str, result: TournamentInfo) -> None:
        before = self._tournaments.get(token)
        number = before.number if before else len(self._tournaments) + 1
        self._tournaments[token] = PastTournament(number, self._now(), result)

    async def tournaments(self, before: int | None, limit: int) -> list[TournamentRecord]:
        kept = list(self._tournaments.values())[: None if before is None else max(0, before - 1)]
        return [record_of(each.number, each.ended, each.tournament) for each in kept[::-1][:limit]]

    async def past_tournament(self, number: int) -> PastTournament | None:
        return next((each for each in self._tournaments.values() if each.number == number), None)

    async def add_ban(self, ban: Ban) -> None:
        self._bans.pop((ban.player, ban.address), None)
        self._bans[ban.player, ban.address] = ban

    async def remove_ban(self, *, player: int | None = None, address: str | None = None) -> bool:
        ban = self._bans.pop((player, address), None)
        return ban is not None and self._in_force(ban)

    async def list_bans(self) -> list[Ban]:
        in_force = filter(self._in_force, self._bans.values())
        return [evolve(ban, name=self._names.get(ban.player or 0)) for ban in in_force]

    async def touch_players(self, players: Sequence[int]) -> None:
        self._seen |= dict.fromkeys(self._seen.keys() & players, self._now())

    async def prune(self, rule: Retention) -> Pruned:
        self._bans = {whom: ban for whom, ban in self._bans.items() if self._in_force(ban)}
        return Pruned(self._prune_journals(rule), self._prune_identities(rule))

    async def backup(self, path: Path) -> None:
        raise StoreError("a store in memory has no file to copy")

    async def probe(self) -> None:
        pass

    def _add_page(self, number: int, chunk: SavedPage) -> None:
        chunks = self.matches[number].chunks
        if chunk.index not in chunks:
            self.profiles |= {(each.player, each.game): each.profile for each in chunk.profiles}
            if chunk.room is not None:
                self.rooms[chunk.room.code] = chunk.room
                self._played |= {seat.player for seat in chunk.room.seats}
        chunks[chunk.index] = chunk

    def _load_match(self, code: str) -> SavedMatch | None:
        if (number := self._running.get(code)) is None:
            return None
        match = self.matches[number]
        chunks = list(match.chunks.values())
        start = max((n for n, chunk in enumerate(chunks) if chunk.checkpoint), default=0)
        return SavedMatch(number, match.new.version, match.new.seed, chunks[start:])

    def _in_force(self, ban: Ban) -> bool:
        return ban.expires is None or ban.expires > self._now()

    def _prune_journals(self, rule: Retention) -> int:
        size = pages = 0
        for match in reversed(self.matches.values()):
            if match.ended is None:
                continue
            size += sum(len(c.page) + len(c.checkpoint or b"") for c in match.chunks.values())
            if size > rule.journal_bytes or self._now() - match.ended > rule.journal_seconds:
                pages += len(match.chunks)
                match.chunks.clear()
        return pages

    def _prune_identities(self, rule: Retention) -> int:
        gone = {
            player
            for player, seen in self._seen.items()
            if (player, None) not in self._bans
            and self._now() - seen
            > (rule.identity_seconds if player in self._played else rule.unused_identity_seconds)
        }
        self.players = {key: player for key, player in self.players.items() if player not in gone}
        self.profiles = {key: kept for key, kept in self.profiles.items() if key[0] not in gone}
        for player in gone:
            del self._seen[player], self._names[player]
            for board in self.standings.values():
                board.pop(player, None)
        return len(gone)
