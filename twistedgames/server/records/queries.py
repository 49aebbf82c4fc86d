"""Answers questions about finished matches: history, stories, leaderboards and replays.

However many ask, the store is read at one pace, and a journal a slice at a time. So no request
holds the reactor or the store's thread for more than a few milliseconds.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, Literal, Protocol, TypeVar

from attrs import Factory, define, frozen
from twisted.internet.defer import DeferredLock
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from twistedgames import replay_file
from twistedgames.engine import journal
from twistedgames.engine.match import tell
from twistedgames.engine.replay import Diverged
from twistedgames.server.access.addresses import address_block
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.lobby.enabled_games import EnabledGames
from twistedgames.server.ports.archive import FinishedMatch
from twistedgames.server.ports.patience import from_store
from twistedgames.server.ports.store import NOBODY, Store
from twistedgames.server.records import export
from twistedgames.server.sessions.session import Session
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import (
    AnyReply,
    Export,
    History,
    Leaderboard,
    MatchStory,
    PastTournaments,
    ReplayFile,
    Season,
    StoryLine,
)
from twistedgames.wire.text import clean

T = TypeVar("T")

HISTORY_MATCHES = 50
LEADERBOARD_PLAYERS = 50
EXPORTED_STANDINGS = 500
READS_PER_SECOND = 100
READ_BURST = 40
# Twenty seconds of a real-time match.
SLICE_PAGES = 40
# A story or a replay that needs more than this comes in parts.
PART_BYTES = 384 * 1024
PART_SECONDS = 3
_LINE_BYTES = 40


@define
class Records:
    _clock: IReactorTime
    _log: EventLog
    _limits: Limits
    _store: Store
    _games: EnabledGames
    _limits_apply: Callable[[str], bool]
    _asking: Counter[str] = Factory(Counter)
    """By address block."""
    _turns: defaultdict[str, DeferredLock] = Factory(lambda: defaultdict(DeferredLock))
    """An address has one place in the queue, however many of its players ask."""
    _queue: DeferredLock = Factory(DeferredLock)
    _pace: RateLimit = Factory(RateLimit)

    async def serve(self, session: Session, request: r.RecordRequest) -> None:
        limits, now, address = self._limits, self._clock.seconds(), session.address or ""
        block, connection = address_block(address), session.connection
        if session.record_rate.take(now, limits.records_per_second, limits.record_burst):
            raise Refusal(Code.TOO_FAST, "You are asking for records too fast. Wait a moment.")
        if self._asking.total() >= limits.record_askers:
            raise Refusal(Code.TOO_FAST, "Many are asking for records. Try again shortly.")
        if self._asking[block] >= limits.record_askers_per_address and self._limits_apply(address):
            raise Refusal(
                Code.TOO_FAST, "Many at your address are asking for records. Try again shortly."
            )
        self._asking[block] += 1
        try:
            query = _Query(
                self._clock, self._log, limits, self._store, self._games, partial(self._read, block)
            )
            reply = await query.answer(session.player, request)
        finally:
            self._asking[block] -= 1
            if not self._asking[block]:
                del self._asking[block]
                self._turns.pop(block, None)
        if connection is not None:
            connection.send(reply)

    async def _read(self, block: str, call: Callable[[], Coroutine[Any, Any, T]]) -> T:
        clock = self._clock
        async with self._turns[block], self._queue:
            while wait := self._pace.take(clock.seconds(), READS_PER_SECOND, READ_BURST):
                await deferLater(clock, wait)
        return await from_store(call(), clock, self._log)


class _Read(Protocol):
    async def __call__(self, call: Callable[[], Coroutine[Any, Any, T]]) -> T: ...


@frozen
class _Query:
    _clock: IReactorTime
    _log: EventLog
    _limits: Limits
    _store: Store
    _games: EnabledGames
    _read: _Read

    async def answer(self, viewer: int, request: r.RecordRequest) -> AnyReply:
        match request:
            case r.AskHistory():
                return await self._history(viewer, request)
            case r.AskLeaderboard():
                return await self._leaderboard(viewer, request)
            case r.AskExport():
                return await self._export(viewer, request)
            case r.AskTournaments():
                found = await self._read(
                    partial(self._store.tournaments, request.before, HISTORY_MATCHES + 1)
                )
                return PastTournaments(found[:HISTORY_MATCHES], more=len(found) > HISTORY_MATCHES)
            case r.AskTournament():
                if past := await self._read(partial(self._store.past_tournament, request.number)):
                    return past
                raise Refusal(
                    Code.UNKNOWN_MATCH, f"There is no finished tournament {request.number}."
                )
            case r.AskStory():
                return await self._story(await self._find(viewer, request.match), request.start)
            case r.AskReplay():
                return await self._replay(
                    viewer, await self._find(viewer, request.match), request.start
                )

    async def _history(self, viewer: int, request: r.AskHistory) -> History:
        game = None if request.game is None else self._games.find(request.game).name
        if request.season is not None:
            await self._seasons(request.season)
        read = partial(
            self._store.history, viewer, mine=request.mine, game=game, season=request.season
        )
        found = await self._read(partial(read, before=request.before, limit=HISTORY_MATCHES + 1))
        return History(found[:HISTORY_MATCHES], more=len(found) > HISTORY_MATCHES)

    async def _leaderboard(self, viewer: int, request: r.AskLeaderboard) -> Leaderboard:
        game, seasons = self._games.find(request.game), await self._seasons(request.season)
        season = request.season or seasons[0].season
        read = partial(self._store.leaderboard, viewer, game.name, LEADERBOARD_PLAYERS, season)
        by: Literal["rating", "score"] = "rating" if game.rated else "score"
        return Leaderboard(game.name, by, await self._read(read), season, seasons)

    async def _seasons(self, wanted: int | None) -> list[Season]:
        seasons = await self._read(self._store.seasons)
        if wanted is not None and all(each.season != wanted for each in seasons):
            message = f"There is no season {wanted}. The present one is {seasons[0].season}."
            raise Refusal(Code.UNKNOWN_SEASON, message)
        return seasons

    async def _export(self, viewer: int, request: r.AskExport) -> Export:
        start, season, form = request.start, request.season, request.format
        game = None if request.game is None else self._games.find(request.game).name
        if request.of == "history":
            page = await self._history(
                viewer, r.AskHistory(request.mine, game, start or None, season)
            )
            rest = page.matches[-1].match if page.more else None
            text = export.history(page.matches, form, first=not start, last=not rest)
        elif game is None:
            raise Refusal(Code.UNKNOWN_GAME, "A leaderboard's export needs a game.")
        else:
            await self._seasons(season)
            most = EXPORTED_STANDINGS
            best = await self._read(
                partial(self._store.leaderboard, NOBODY, game, most, season, start)
            )
            rest = start + most if len(best) == most else None
            text = export.leaderboard(best, form, first=not start, last=not rest)
        name = "-".join(filter(None, [request.of, game, f"season-{season}" if season else None]))
        return Export(f"{name}.{form}", text, rest)

    async def _story(self, match: FinishedMatch, start: int) -> MatchStory:
        names = [result.name for result in match.record.results]
        lines: list[StoryLine] = []

        def take(pages: list[journal.Page[Any]]) -> int:
            told = [
                StoryLine(
                    line.step,
                    clean(line.text if line.told else tell(line.text, names)),
                    page.seconds,
                )
                for page in pages
                for line in page.story
            ]
            lines.extend(told)
            return sum(_LINE_BYTES + len(line.text.encode()) for line in told)

        rest = await self._read_part(match, start, take)
        return MatchStory(match.record, lines, rest, pruned=not match.pages)

    async def _replay(self, viewer: int, match: FinishedMatch, start: int) -> ReplayFile:
        record = match.record
        if not match.pages:
            raise Refusal(Code.NO_REPLAY, f"The replay of match {record.match} is no longer kept.")
        if match.replay_for not in (None, viewer):
            whose = "goes only to the host who set its secret option"
            raise Refusal(Code.NO_REPLAY, f"The replay of match {record.match} {whose}.")
        options = match.options
        if match.replay_for is None:
            # They are the game's own, which whoever can play the replay has already.
            secrets = self._games.secret_options(record.game, match.version)
            options = {name: value for name, value in options.items() if name not in secrets}
        heading = replay_file.Heading(record, match.version, options, match.seed, match.steps)
        frames = [] if start else [replay_file.write_heading(heading)]

        def take(pages: list[journal.Page[Any]]) -> int:
            frames.append(replay_file.write_inputs([e for page in pages for e in page.entries]))
            return len(frames[-1])

        if (rest := await self._read_part(match, start, take)) is None:
            frames.append(replay_file.END)
        return ReplayFile(record.match, b"".join(frames), rest)

    async def _find(self, viewer: int, number: int) -> FinishedMatch:
        match = await self._read(partial(self._store.finished_match, viewer, number))
        if match is None:
            message = f"There is no finished match {number}. A match is on record once it is over."
            raise Refusal(Code.UNKNOWN_MATCH, message)
        return match

    async def _read_part(
        self, match: FinishedMatch, start: int, take: Callable[[list[journal.Page[Any]]], int]
    ) -> int | None:
        """`take` gets each slice and says how many bytes it made. Returns where to go on."""
        number = match.record.match
        deadline = self._clock.seconds() + PART_SECONDS
        space = min(PART_BYTES, self._limits.unsent_bytes // 2)
        for first in range(start, match.pages, SLICE_PAGES):
            if first > start and (space <= 0 or self._clock.seconds() > deadline):
                return first
            count = min(SLICE_PAGES, match.pages - first)
            pages = await self._read(partial(self._store.read_pages, number, first, count))
            try:
                if len(pages) < count:
                    raise Diverged("a page of the journal is missing")
                space -= take([journal.read_page(page) for page in pages])
            except Diverged as error:
                self._log.warn("journal.damaged", match=number, cause=str(error))
                raise Refusal(Code.NO_REPLAY, f"Match {number}'s journal is damaged.") from None
        return None
