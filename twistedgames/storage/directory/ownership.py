"""The statements for whose a room is, and the fenced forms of the writes to it."""

from collections.abc import Sequence

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Connection,
    any_,
    bindparam,
    delete,
    insert,
    select,
    update,
)

from twistedgames.cluster.directory import Adopted, Fenced, Listing
from twistedgames.server.lobby.room_list import joinable
from twistedgames.server.ports.store import NewMatch, Outcome, SavedPage, SavedRoom
from twistedgames.storage.directory.members import fence
from twistedgames.storage.schema import document, places, rooms, seats, upsert
from twistedgames.storage.statements import live
from twistedgames.wire.replies import Result

_OWNER = select(places.c.node).where(places.c.code == bindparam("code"))
_RUNNING = (
    select(rooms.c.running)
    .join_from(places, rooms, rooms.c.code == places.c.code)
    .where(places.c.node == bindparam("node"))
    .where(rooms.c.running == any_(bindparam("numbers", type_=ARRAY(BigInteger))))
)


def place(db: Connection, room: SavedRoom, node: int | None) -> None:
    row = {"code": room.code, "node": node, "game": room.game, "handed": False, "waiting": False}
    db.execute(insert(places), row)


def claim_room(db: Connection, room: SavedRoom, node: int) -> bool:
    fence(db, node)
    if claimed := live.claim_room(db, room):
        place(db, room, node)
    return claimed


def save_room(db: Connection, room: SavedRoom, node: int) -> None:
    _require_ours(db, room.code, node)
    live.save_room(db, room)


def drop_room(db: Connection, code: str, node: int, now: float) -> None:
    fence(db, node)
    ours = delete(places).where(places.c.code == code, places.c.node == node)
    # If not, an earlier try got through, and the code may be another room's by now.
    if db.scalar(ours.returning(places.c.code)) is not None:
        db.execute(delete(seats).where(seats.c.code == code))
        live.drop_room(db, code, now)


def open_match(db: Connection, room: SavedRoom, match: NewMatch, node: int, now: float) -> int:
    _require_ours(db, room.code, node)
    return live.open_match(db, room, match, now)


def add_pages(db: Connection, rows: Sequence[tuple[int, SavedPage, int]]) -> None:
    for node in {node for _, _, node in rows}:
        fence(db, node)
        numbers = {number for number, _, by in rows if by == node}
        if numbers != set(db.scalars(_RUNNING, {"node": node, "numbers": list(numbers)})):
            raise Fenced
    live.add_pages(db, [(number, page) for number, page, _ in rows])


def close_match(
    db: Connection,
    room: SavedRoom,
    number: int,
    page: SavedPage,
    outcome: Outcome,
    node: int,
    now: float,
) -> list[Result]:
    _require_ours(db, room.code, node)
    return live.close_match(db, room, number, page, outcome, now)


def post(db: Connection, code: str, listing: Listing, node: int) -> None:
    fence(db, node)
    summary = listing.summary
    row = {
        "summary": summary and document(summary),
        "shelf": None if summary is None else int(not joinable(summary)),
        "waiting": listing.waiting,
        **({"game": listing.game} if listing.game else {}),
    }
    if not db.execute(
        update(places).where(places.c.code == code, places.c.node == node), row
    ).rowcount:
        raise Fenced
    before = set(db.scalars(select(seats.c.player).where(seats.c.code == code)))
    if gone := before - listing.players:
        db.execute(delete(seats).where(seats.c.code == code, seats.c.player.in_(gone)))
    for player in sorted(listing.players - before):
        seat(db, player, code)


def seat(db: Connection, player: int, code: str) -> None:
    put = upsert(db, seats).values(player=player, code=code)
    db.execute(put.on_conflict_do_update(index_elements=[seats.c.player], set_={"code": code}))


def adopt(db: Connection, codes: Sequence[str], node: int) -> list[Adopted]:
    fence(db, node)
    free = select(places.c.code).where(places.c.code.in_(codes), places.c.node.is_(None))
    # Another node is taking those that are locked.
    free = free.with_for_update(skip_locked=True)
    db.execute(update(places).where(places.c.code.in_(db.scalars(free).all())).values(node=node))
    ours = select(places.c.code, places.c.handed).where(
        places.c.code.in_(codes), places.c.node == node
    )
    handed = {row.code: row.handed for row in db.execute(ours)}
    seated = db.execute(select(seats).where(seats.c.code.in_(handed))).all()
    return [
        Adopted(
            stored,
            frozenset(row.player for row in seated if row.code == stored.room.code),
            handed[stored.room.code],
        )
        for stored in live.load_rooms(db, rooms.c.code.in_(handed))
    ]


def release(db: Connection, code: str, node: int) -> None:
    fence(db, node)
    ours = update(places).where(places.c.code == code, places.c.node == node)
    db.execute(ours.values(node=None, handed=True))


def _require_ours(db: Connection, code: str, node: int) -> None:
    """Only its node or an eviction takes a room away, so this needs no lock beside the fence."""
    fence(db, node)
    if db.scalar(_OWNER, {"code": code}) != node:
        raise Fenced
