"""The statements for seasons and their standings."""

from collections.abc import Sequence
from typing import Any

from attrs import asdict
from sqlalchemy import Connection, Row, Select, delete, func, insert, literal, select

from twistedgames.server.ports.archive import FIRST_SEASON, list_seasons
from twistedgames.server.ports.store import Outcome, SavedSeat
from twistedgames.server.records import ratings
from twistedgames.storage.schema import aliases, past_standings, players, seasons, standings, upsert
from twistedgames.wire.replies import Result, Season, Standing


def present(db: Connection) -> int:
    return db.scalar(select(func.max(seasons.c.season))) or FIRST_SEASON


def every(db: Connection) -> list[Season]:
    later = db.execute(select(seasons.c.name, seasons.c.started).order_by(seasons.c.season))
    return list_seasons([(name, started) for name, started in later])


def start(db: Connection, name: str, now: float) -> int:
    if db.dialect.name == "postgresql":
        # A result that another node is settling belongs wholly to one season or the other.
        db.exec_driver_sql("LOCK TABLE standings IN EXCLUSIVE MODE")
    ended, columns = present(db), ["season", *standings.c.keys()]
    db.execute(insert(past_standings).from_select(columns, select(literal(ended), standings)))
    db.execute(delete(standings))
    db.execute(insert(seasons), {"season": ended + 1, "name": name, "started": now})
    return ended + 1


def settle(
    db: Connection, game: str, seats: Sequence[SavedSeat], outcome: Outcome, cooperative: bool
) -> list[Result]:
    """Returns the results, with the ratings that they lead to."""
    people = [seat.player for seat in seats if seat.player is not None]
    theirs = select(standings).where(standings.c.game == game, standings.c.player.in_(people))
    before = {row.player: _standing_of(row) for row in db.execute(theirs.with_for_update())}
    after = ratings.settle(seats, outcome, before, cooperative=cooperative)
    if after:
        key = [standings.c.player, standings.c.game]
        put = upsert(db, standings)
        db.execute(
            put.on_conflict_do_update(index_elements=key, set_=dict(put.excluded.items())),
            [{"player": player, "game": game, **asdict(its)} for player, its in after.items()],
        )
    return outcome.results if cooperative else ratings.annotate(seats, outcome, before, after)


def leaderboard(
    db: Connection, viewer: int, game: str, limit: int, season: int | None, start: int
) -> list[Standing]:
    table = standings if season in (None, present(db)) else past_standings
    hidden = select(aliases.c.player).where(aliases.c.hidden, aliases.c.player != viewer)
    shown = [table.c.game == game, table.c.player.not_in(hidden)]
    if table is past_standings:
        shown.append(table.c.season == season)

    def place_of(value: int) -> int:
        return (
            db.execute(select(func.count()).where(*shown, table.c.value > value)).scalar_one() + 1
        )

    # A standing has the name that it was earned under, which may be all that is left of a player.
    newer = (
        select(each.c.name).where(each.c.player == table.c.player).scalar_subquery()
        for each in (aliases, players)
    )
    figures = (column for column in table.c if column is not table.c.name)
    board: Select[Any] = select(*figures, func.coalesce(*newer, table.c.name).label("name")).where(
        *shown
    )
    order = (table.c.value.desc(), table.c.player)
    best = db.execute(board.order_by(*order).offset(start).limit(limit)).all()
    first = place_of(best[0].value) if start and best else 1
    ranked = ratings.rank(((row.player, _standing_of(row)) for row in best), viewer, start, first)
    own = db.execute(board.where(table.c.player == viewer)).first()
    if own is not None and not any(standing.you for standing in ranked):
        ranked.append(Standing(place_of(own.value), own.name, own.value, own.matches, you=True))
    return ranked


def _standing_of(row: Row[Any]) -> ratings.SavedStanding:
    return ratings.SavedStanding(row.name, row.matches, row.value, row.mu, row.sigma)
