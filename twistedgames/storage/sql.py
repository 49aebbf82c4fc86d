"""The store on a SQL database. Nothing here touches the database: `Worker` has the thread."""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from twisted.internet.threads import deferToThreadPool

from twistedgames.server.ports.archive import Ban, FinishedMatch, Pruned, Retention, StoreError
from twistedgames.server.ports.identities import Alias, Identity
from twistedgames.server.ports.store import (
    NewMatch,
    Outcome,
    SavedPage,
    SavedRoom,
    StoredRoom,
)
from twistedgames.storage.database import Database
from twistedgames.storage.statements import identities, live, records, seasons, tournaments, upkeep
from twistedgames.storage.worker import Worker
from twistedgames.wire.replies import (
    MatchRecord,
    PastTournament,
    Result,
    Season,
    Standing,
    TournamentInfo,
    TournamentRecord,
)


class SqlStore:
    """Every call may raise `StoreError`. Making one opens nothing, so it is safe before a fork."""

    def __init__(
        self, reactor: Any, database: Database, now: Callable[[], float] = time.time
    ) -> None:
        self.database = database
        self._reactor = reactor
        self.worker = Worker(reactor, database)
        self._now = now
        self._surplus: dict[float, int] = {}
        """Under a limit on their size, the newest journal that does not fit."""

    async def open(self) -> None:
        await self.worker.call(self.database.open)

    async def close(self) -> None:
        await self.worker.stop()

    async def find_player(self, key_hash: bytes, name: str) -> int | None:
        if (player := await self.worker.read(identities.find_player, key_hash)) is not None:
            # A full disk must not keep a player from their seat.
            with suppress(StoreError):
                await self.worker.write(identities.note_visit, player, name, self._now())
        return player

    async def identities(self, hints: Sequence[bytes]) -> list[Identity]:
        return await self.worker.read(identities.by_hints, hints)

    async def add_player(self, key_hash: bytes, name: str) -> int:
        return await self.worker.write(identities.add_player, key_hash, name, self._now())

    async def offer_transfer(self, player: int, code_hash: bytes, seconds: float) -> None:
        await self.worker.write(identities.offer_transfer, player, code_hash, self._now() + seconds)

    async def redeem_transfer(self, code_hash: bytes, key_hash: bytes) -> bool:
        return await self.worker.write(identities.redeem_transfer, code_hash, key_hash, self._now())

    async def find_players(self, who: int | str, limit: int) -> dict[int, str]:
        return await self.worker.read(identities.find_players, who, limit)

    async def aliases(self) -> dict[int, Alias]:
        return await self.worker.read(identities.all_aliases)

    async def set_alias(self, player: int, alias: Alias) -> None:
        await self.worker.write(identities.set_alias, player, alias)

    async def load_profile(self, player: int, game: str) -> bytes | None:
        return await self.worker.read(live.load_profile, player, game)

    async def claim_room(self, room: SavedRoom) -> bool:
        return await self.worker.write(live.claim_room, room)

    async def save_room(self, room: SavedRoom) -> None:
        await self.worker.write(live.save_room, room)

    async def drop_room(self, code: str) -> None:
        await self.worker.write(live.drop_room, code, self._now())

    async def open_match(self, room: SavedRoom, match: NewMatch) -> int:
        return await self.worker.write(live.open_match, room, match, self._now())

    async def append(self, number: int, page: SavedPage) -> None:
        await self.worker.write_row(live.add_pages, (number, page), urgent=page.urgent)

    async def close_match(
        self, room: SavedRoom, number: int, page: SavedPage, outcome: Outcome
    ) -> list[Result]:
        return await self.worker.write(live.close_match, room, number, page, outcome, self._now())

    async def load_rooms(self) -> list[StoredRoom]:
        return await self.worker.read(live.load_rooms)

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
        return await self.worker.read(records.history, viewer, mine, game, before, limit, season)

    async def finished_match(self, viewer: int, number: int) -> FinishedMatch | None:
        return await self.worker.read(records.finished_match, viewer, number)

    async def read_pages(self, number: int, first: int, count: int) -> list[bytes]:
        return await self.worker.read(records.read_pages, number, first, count)

    async def leaderboard(
        self, viewer: int, game: str, limit: int, season: int | None = None, start: int = 0
    ) -> list[Standing]:
        return await self.worker.read(seasons.leaderboard, viewer, game, limit, season, start)

    async def seasons(self) -> list[Season]:
        return await self.worker.read(seasons.every)

    async def start_season(self, name: str) -> int:
        return await self.worker.write(seasons.start, name, self._now())

    async def keep_tournament(self, token: str, result: TournamentInfo) -> None:
        await self.worker.write(tournaments.keep, token, result, self._now())

    async def tournaments(self, before: int | None, limit: int) -> list[TournamentRecord]:
        return await self.worker.read(tournaments.newest, before, limit)

    async def past_tournament(self, number: int) -> PastTournament | None:
        return await self.worker.read(tournaments.find, number)

    async def add_ban(self, ban: Ban) -> None:
        await self.worker.write(upkeep.add_ban, ban)

    async def remove_ban(self, *, player: int | None = None, address: str | None = None) -> bool:
        return await self.worker.write(upkeep.remove_ban, player, address, self._now())

    async def list_bans(self) -> list[Ban]:
        return await self.worker.read(upkeep.list_bans, self._now())

    async def touch_players(self, players: Sequence[int]) -> None:
        await self.worker.write(upkeep.touch_players, players, self._now())

    async def prune(self, rule: Retention) -> Pruned:
        """The journals are weighed only once all that is known to be due has gone."""
        if (pruned := await self._prune(rule)) == Pruned():
            self._surplus = {rule.journal_bytes: await self._find_surplus(rule.journal_bytes)}
            pruned = await self._prune(rule)
        return pruned

    async def backup(self, path: Path) -> None:
        # On another thread, because it takes as long as the database is large.
        pool = self._reactor.getThreadPool()
        await deferToThreadPool(self._reactor, pool, self.database.backup, path)

    async def probe(self) -> None:
        await self.worker.write(upkeep.probe, self._now())

    async def _prune(self, rule: Retention) -> Pruned:
        surplus = self._surplus.get(rule.journal_bytes, 0)
        return await self.worker.write(upkeep.prune, rule, self._now(), surplus)

    async def _find_surplus(self, room: float) -> int:
        """In slices, between which the rooms get their writes in."""
        number: int | None = sys.maxsize
        while number is not None and room >= 0:
            number, room = await self.worker.read(upkeep.weigh_journals, number, room)
        return number or 0
