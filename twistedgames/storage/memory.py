"""A store that lasts as long as its process, for tests and the simulation."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path

from attrs import Factory, define, evolve
from msgspec.structs import replace

from twistedgames.server.ports.archive import (
    FIRST_SEASON,
    Ban,
    FinishedMatch,
    Pruned,
    Retention,
    StoreError,
    list_seasons,
    record_of,
)
from twistedgames.server.ports.identities import Alias
from twistedgames.server.ports.store import (
    NewMatch,
    Outcome,
    SavedMatch,
    SavedPage,
    SavedRoom,
    SavedSeat,
    StoredRoom,
)
from twistedgames.server.records import aliases, ratings
from twistedgames.storage.memory_identities import MemoryIdentities
from twistedgames.wire.replies import (
    MatchRecord,
    PastTournament,
    Result,
    Season,
    Standing,
    TournamentInfo,
    TournamentRecord,
)


@define
class _Match:
    room: SavedRoom
    new: NewMatch
    started: float
    pages: dict[int, SavedPage] = Factory(dict)
    ended: float | None = None
    outcome: Outcome | None = None
    season: int = FIRST_SEASON

    @property
    def seats(self) -> list[SavedSeat]:
        return (self.outcome and self.outcome.seats) or self.room.seats

    @property
    def players(self) -> list[int | None]:
        return [seat.player for seat in self.seats]

    def record(self, number: int, viewer: int, names: Mapping[int, Alias]) -> MatchRecord:
        assert self.outcome is not None
        seconds = self.outcome.seconds
        results = aliases.in_results(self.outcome.results, self.players, names)
        seat = results[self.players.index(viewer)].seat if viewer in self.players else None
        return MatchRecord(number, self.room.game, self.started, seconds, results, seat)


class MemoryStore(MemoryIdentities):
    def __init__(self, now: Callable[[], float] = time.time) -> None:
        super().__init__(now)
        self.rooms: dict[str, SavedRoom] = {}
        self.matches: dict[int, _Match] = {}
        self.standings: defaultdict[str, dict[int, ratings.SavedStanding]] = defaultdict(dict)
        self._tournaments: dict[str, PastTournament] = {}
        self.profiles: dict[tuple[int, str], bytes] = {}
        self._seasons: list[tuple[str, float]] = []
        self._past: dict[int, Mapping[str, dict[int, ratings.SavedStanding]]] = {}
        self._played: set[int | None] = set()
        self._running: dict[str, int] = {}
        self._bans: dict[tuple[int | None, str | None], Ban] = {}
        self._match_numbers = count(1)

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

    async def append(self, number: int, page: SavedPage) -> None:
        self._add_page(number, page)

    async def close_match(
        self, room: SavedRoom, number: int, page: SavedPage, outcome: Outcome
    ) -> list[Result]:
        match = self.matches[number]
        if match.ended is None:
            self._add_page(number, page)
            match.outcome, match.ended, match.season = outcome, self._now(), self._season
            board, together = self.standings[room.game], match.new.cooperative
            after = ratings.settle(match.seats, outcome, board, cooperative=together)
            if not together:
                results = ratings.annotate(match.seats, outcome, board, after)
                match.outcome = evolve(outcome, results=results)
            board |= after
            self.rooms[room.code] = room.with_results(match.outcome.results)
            del self._running[room.code]
        return match.outcome.results if match.outcome else []

    async def load_rooms(self) -> list[StoredRoom]:
        return [StoredRoom(room, self._load_match(code)) for code, room in self.rooms.items()]

    async def history(
        self,
        viewer: int,
        *,
        mine: bool,
        game: str | None,
        before: int | None,
        limit: int,
        season: int | None = None,
    ) -> list[MatchRecord]:
        return [
            match.record(number, viewer, self._aliases)
            for number, match in reversed(self.matches.items())
            if match.outcome is not None
            and season in (None, match.season)
            and game in (None, match.room.game)
            and (before is None or number < before)
            and (not mine or viewer in match.players)
        ][:limit]

    async def finished_match(self, viewer: int, number: int) -> FinishedMatch | None:
        if (match := self.matches.get(number)) is None or match.outcome is None:
            return None
        record = match.record(number, viewer, self._aliases)
        new, steps = match.new, match.outcome.steps
        length = max(match.pages, default=-1) + 1
        return FinishedMatch(
            record, new.version, match.room.options, new.seed, steps, length, new.replay_for
        )

    async def read_pages(self, number: int, first: int, count: int) -> list[bytes]:
        if (match := self.matches.get(number)) is None or match.outcome is None:
            return []
        return [match.pages[n].data for n in range(first, first + count) if n in match.pages]

    async def leaderboard(
        self, viewer: int, game: str, limit: int, season: int | None = None, start: int = 0
    ) -> list[Standing]:
        boards = (
            self.standings if season in (None, self._season) else self._past.get(season or 0, {})
        )
        board = sorted(boards.get(game, {}).items(), key=lambda item: (-item[1].value, item[0]))
        named = (
            (who, evolve(its, name=self._shown(who) if who in self._names else its.name))
            for who, its in board
            if who == viewer or not self._aliases.get(who, Alias()).hidden
        )
        ranked = ratings.rank(named, viewer)
        others = ranked[:start] + ranked[start + limit :]
        return ranked[start : start + limit] + [standing for standing in others if standing.you]

    async def seasons(self) -> list[Season]:
        return list_seasons(self._seasons)

    async def start_season(self, name: str) -> int:
        self._past[self._season], self.standings = self.standings, defaultdict(dict)
        self._seasons.append((name, self._now()))
        return self._season

    async def keep_tournament(self, token: str, result: TournamentInfo) -> None:
        before = self._tournaments.get(token)
        number = before.number if before else len(self._tournaments) + 1
        self._tournaments[token] = PastTournament(number, self._now(), result)

    async def tournaments(self, before: int | None, limit: int) -> list[TournamentRecord]:
        kept = self._past_tournaments()[: None if before is None else max(0, before - 1)]
        return [record_of(each.number, each.ended, each.tournament) for each in kept[::-1][:limit]]

    async def past_tournament(self, number: int) -> PastTournament | None:
        return next((each for each in self._past_tournaments() if each.number == number), None)

    async def add_ban(self, ban: Ban) -> None:
        self._bans.pop((ban.player, ban.address), None)
        self._bans[ban.player, ban.address] = ban

    async def remove_ban(self, *, player: int | None = None, address: str | None = None) -> bool:
        ban = self._bans.pop((player, address), None)
        return ban is not None and ban.in_force(self._now())

    async def list_bans(self) -> list[Ban]:
        in_force = (ban for ban in self._bans.values() if ban.in_force(self._now()))
        return [evolve(ban, name=self._names.get(ban.player or 0)) for ban in in_force]

    async def touch_players(self, players: Sequence[int]) -> None:
        self._seen |= dict.fromkeys(self._seen.keys() & players, self._now())

    async def prune(self, rule: Retention) -> Pruned:
        self._bans = {whom: ban for whom, ban in self._bans.items() if ban.in_force(self._now())}
        return Pruned(self._prune_journals(rule), self._prune_identities(rule))

    async def backup(self, path: Path) -> None:
        raise StoreError("a store in memory has no file to copy")

    async def probe(self) -> None:
        pass

    @property
    def _season(self) -> int:
        return FIRST_SEASON + len(self._seasons)

    def _past_tournaments(self) -> list[PastTournament]:
        return [
            replace(each, tournament=aliases.in_tournament(each.tournament, self._aliases))
            for each in self._tournaments.values()
        ]

    def _add_page(self, number: int, page: SavedPage) -> None:
        pages = self.matches[number].pages
        if page.index not in pages:
            self.profiles |= {(each.player, each.game): each.profile for each in page.profiles}
            if page.room is not None:
                self.rooms[page.room.code] = page.room
                self._played |= {seat.player for seat in page.room.seats}
        pages[page.index] = page

    def _load_match(self, code: str) -> SavedMatch | None:
        if (number := self._running.get(code)) is None:
            return None
        match = self.matches[number]
        pages = list(match.pages.values())
        start = max((n for n, page in enumerate(pages) if page.checkpoint), default=0)
        return SavedMatch(number, match.new.version, match.new.seed, pages[start:])

    def _prune_journals(self, rule: Retention) -> int:
        size = removed = 0
        for match in reversed(self.matches.values()):
            if match.ended is None:
                continue
            size += sum(len(c.data) + len(c.checkpoint or b"") for c in match.pages.values())
            if size > rule.journal_bytes or self._now() - match.ended > rule.journal_seconds:
                removed += len(match.pages)
                match.pages.clear()
        return removed

    def _prune_identities(self, rule: Retention) -> int:
        gone = {
            player
            for player, seen in self._seen.items()
            if (player, None) not in self._bans
            and player not in self._aliases
            and self._now() - seen
            > (rule.identity_seconds if player in self._played else rule.unused_identity_seconds)
        }
        self._forget(gone)
        self.profiles = {key: kept for key, kept in self.profiles.items() if key[0] not in gone}
        for player in gone:
            for board in self.standings.values():
                board.pop(player, None)
        return len(gone)
