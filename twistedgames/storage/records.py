"""The queries for finished matches and standings. They run on the store's thread."""

from contextlib import suppress
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, Select, func, select

from twistedgames.server.ports.archive import FinishedMatch
from twistedgames.server.ports.store import SavedSeat
from twistedgames.server.records import ratings
from twistedgames.storage.schema import appearances, journals, matches, pages, players, standings
from twistedgames.wire.replies import MatchRecord, Result, Standing

_FINISHED = matches.c.results.is_not(None)


def history(
    db: Connection, viewer: int, mine: bool, game: str | None, before: int | None, limit: int
) -> list[MatchRecord]:
    index = appearances if mine else matches
    query = select(matches).where(_FINISHED).order_by(index.c.number.desc()).limit(limit)
    if mine:
        query = query.where(index.c.player == viewer, index.c.number == matches.c.number)
    if game is not None:
        query = query.where(index.c.game == game)
    if before is not None:
        query = query.where(index.c.number < before)
    found = []
    for row in db.execute(query):
        # One damaged row must not hide its neighbours.
        with suppress(msgspec.DecodeError):
            found.append(_record_of(row, viewer))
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
    return FinishedMatch(
        _record_of(row, viewer), row.version, options, row.seed, row.steps, count, row.replay_for
    )


def read_pages(db: Connection, number: int, first: int, count: int) -> list[bytes]:
    query = (
        select(pages.c.page)
        .join_from(matches, pages, pages.c.number == matches.c.number)
        .where(matches.c.number == number, _FINISHED)
        .where(pages.c.position.between(first, first + count - 1))
        .order_by(pages.c.position)
    )
    return list(db.scalars(query))


def leaderboard(db: Connection, viewer: int, game: str, limit: int) -> list[Standing]:
    of_game = standings.c.game == game
    # A standing has the name that it was earned under.
    name = select(players.c.name).where(players.c.player == standings.c.player).scalar_subquery()
    figures = (column for column in standings.c if column is not standings.c.name)
    board: Select[Any] = select(
        *figures, func.coalesce(name, standings.c.name).label("name")
    ).where(of_game)
    best = db.execute(board.order_by(standings.c.value.desc(), standings.c.player).limit(limit))
    ranked = ratings.rank(((row.player, standing_of(row)) for row in best), viewer)
    own = db.execute(board.where(standings.c.player == viewer)).first()
    if own is not None and not any(standing.you for standing in ranked):
        ahead = select(func.count()).where(of_game, standings.c.value > own.value)
        place = db.execute(ahead).scalar_one() + 1
        ranked.append(Standing(place, own.name, own.value, own.matches, you=True))
    return ranked


def standing_of(row: Row[Any]) -> ratings.SavedStanding:
    return ratings.SavedStanding(row.name, row.matches, row.value, row.mu, row.sigma)


def _record_of(row: Row[Any], viewer: int) -> MatchRecord:
    seated = [seat.player for seat in msgspec.json.decode(row.seats, type=list[SavedSeat])]
    results = msgspec.json.decode(row.results, type=list[Result])
    seat = results[seated.index(viewer)].seat if viewer in seated else None
    return MatchRecord(row.number, row.game, row.started, row.seconds, results, seat)
