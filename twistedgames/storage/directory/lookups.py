"""The statements for finding rooms and seats, and for holding a player."""

from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection, delete, func, select, update

from twistedgames.cluster.directory import RoomLocation
from twistedgames.storage.directory.members import PLACES, fence
from twistedgames.storage.postgres import MATCHMAKING_LOCK
from twistedgames.storage.schema import holds, places, seats, upsert
from twistedgames.wire.replies import RoomSummary


def find_room(db: Connection, code: str) -> RoomLocation | None:
    row = db.execute(PLACES.where(places.c.code == code)).first()
    return None if row is None else RoomLocation(*row)


def find_seat(db: Connection, player: int) -> RoomLocation | None:
    theirs = PLACES.join(seats, seats.c.code == places.c.code).where(seats.c.player == player)
    row = db.execute(theirs).first()
    return None if row is None else RoomLocation(*row)


def list_rooms(db: Connection, but: int, limit: int) -> list[RoomSummary]:
    listed = select(places.c.summary).where(places.c.shelf.is_not(None), places.c.node != but)
    found = db.scalars(listed.order_by(places.c.shelf, places.c.arrival).limit(limit))
    return [msgspec.json.decode(summary, type=RoomSummary) for summary in found]


def hold(db: Connection, player: int, node: int) -> int:
    fence(db, node)
    put = upsert(db, holds).values(player=player, node=node)
    # An update that changes nothing, because only then is the row returned.
    put = put.on_conflict_do_update(index_elements=[holds.c.player], set_={"node": holds.c.node})
    holder: int = db.execute(put.returning(holds.c.node)).scalar_one()
    return holder


def let_go(db: Connection, player: int, node: int) -> None:
    db.execute(delete(holds).where(holds.c.player == player, holds.c.node == node))


def give_up_seat(db: Connection, player: int, node: int) -> bool:
    fence(db, node)
    its = select(seats.c.code).where(seats.c.player == player).scalar_subquery()
    if db.scalar(select(places.c.node).where(places.c.code == its).with_for_update()) is not None:
        return False
    db.execute(delete(seats).where(seats.c.player == player))
    return True


def seek(
    db: Connection, player: int, game: str, alive: Sequence[int], roomy: Sequence[int], node: int
) -> int | None:
    fence(db, node)
    db.execute(select(func.pg_advisory_xact_lock(MATCHMAKING_LOCK)))
    waiting = select(places.c.node).where(
        places.c.waiting, places.c.game == game, places.c.node.in_(alive)
    )
    seeking = select(holds.c.node).where(holds.c.seeking == game, holds.c.node.in_(roomy))
    # One statement, so that a seeker who has just got a room is seen as the one or the other.
    oldest = waiting.order_by(places.c.arrival).limit(1).scalar_subquery()
    other = seeking.order_by(holds.c.node).limit(1).scalar_subquery()
    found: int | None = db.scalar(select(func.coalesce(oldest, other)))
    if found in (None, node):
        ours = update(holds).where(holds.c.player == player, holds.c.node == node)
        db.execute(ours.values(seeking=game))
    return found
