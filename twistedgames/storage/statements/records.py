"""The queries for finished matches."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, func, select

from twistedgames.server.ports.archive import FinishedMatch
from twistedgames.server.ports.identities import Alias
from twistedgames.server.ports.store import SavedSeat
from twistedgames.server.records import aliases
from twistedgames.storage.schema import appearances, journals, matches, pages
from twistedgames.storage.statements.identities import all_aliases
from twistedgames.wire.replies import MatchRecord, Result

_FINISHED = matches.c.results.is_not(None)


def history(
    db: Connection,
    viewer: int,
    mine: bool,
    game: str | None,
    before: int | None,
    limit: int,
    season: int | None,
) -> list[MatchRecord]:
    index = appearances if mine else matches
    query = select(matches).where(_FINISHED).order_by(index.c.number.desc()).limit(limit)
    if mine:
        query = query.where(index.c.player == viewer, index.c.number == matches.c.number)
    if game is not None:
        query = query.where(index.c.game == game)
    if before is not None:
        query = query.where(index.c.number < before)
    if season is not None:
        query = query.where(matches.c.season == season)
    found, names = [], all_aliases(db)
    for row in db.execute(query):
        # One damaged row must not hide its neighbours.
        with suppress(msgspec.DecodeError):
            found.append(_record_of(row, viewer, names))
    return found


def finished_match(db: Connection, viewer: int, number: int) -> FinishedMatch | None:
    row = db.execute(select(matches).where(matches.c.number == number, _FINISHED)).first()
    if row is None:
        return None
    last = None
    # Pruning sets the size to 0 as it takes the first pages.
    if db.scalar(select(journals.c.size).where(journals.c.number == number)):
        last = db.scalar(select(func.max(pages.c.position)).where(pages.c.number == number))
    options, count = msgspec.json.decode(row.options), 0 if last is None else last + 1
    record = _record_of(row, viewer, all_aliases(db))
    return FinishedMatch(record, row.version, options, row.seed, row.steps, count, row.replay_for)


def read_pages(db: Connection, number: int, first: int, count: int) -> list[bytes]:
    query = (
        select(pages.c.page)
        .join_from(matches, pages, pages.c.number == matches.c.number)
        .where(matches.c.number == number, _FINISHED)
        .where(pages.c.position.between(first, first + count - 1))
        .order_by(pages.c.position)
    )
    return list(db.scalars(query))


def _record_of(row: Row[Any], viewer: int, names: Mapping[int, Alias]) -> MatchRecord:
    seated = [seat.player for seat in msgspec.json.decode(row.seats, type=list[SavedSeat])]
    results = aliases.in_results(msgspec.json.decode(row.results, type=list[Result]), seated, names)
    seat = results[seated.index(viewer)].seat if viewer in seated else None
    return MatchRecord(row.number, row.game, row.started, row.seconds, results, seat)
