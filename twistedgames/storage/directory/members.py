"""The statements for leases, the fence and orders.

A fenced transaction locks its node's row against deletion, and eviction deletes that row. So each
write is wholly before an eviction, where the adopting node reads it, or after, where it fails.
Renewing the lease changes no key, so it waits for neither.
"""

from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    Double,
    Row,
    Select,
    bindparam,
    case,
    cast,
    column,
    delete,
    extract,
    func,
    insert,
    or_,
    select,
    table,
    tuple_,
    update,
)

from twistedgames.cluster.directory import (
    GAP_SECONDS,
    LEASE_SECONDS,
    ORPHANS_PER_BEAT,
    BeatReply,
    Fenced,
    NodeInfo,
    Order,
    Peer,
    RoomLocation,
)
from twistedgames.storage.schema import document, holds, matches, nodes, orders, places, rooms

ORDER_SECONDS = 60

_NOW = cast(extract("epoch", func.statement_timestamp()), Double)
_BACKENDS = table("pg_stat_activity", column("pid"), column("application_name"), column("datname"))
# The transaction is named too, so that whoever evicts this node can end it.
_FENCE = (
    select(func.set_config("application_name", bindparam("name"), True))
    .where(nodes.c.node == bindparam("node"))
    .with_for_update(read=True, key_share=True)
)

PLACES: Select[Any, Any, Any, Any] = (
    select(places.c.code, places.c.node, places.c.game, matches.c.version)
    .join_from(places, rooms, rooms.c.code == places.c.code)
    .outerjoin(matches, matches.c.number == rooms.c.running)
)


def fence(db: Connection, node: int) -> None:
    """Once is enough for a transaction, however many writes share it."""
    passed = (db.get_transaction(), node)
    if db.info.get("fence") != passed:
        if db.execute(_FENCE, {"node": node, "name": _name(node)}).first() is None:
            raise Fenced
        db.info["fence"] = passed


def join(db: Connection, info: NodeInfo) -> int:
    row = insert(nodes).values(card=document(info), beat=_NOW, steady=_NOW)
    node: int = db.execute(row.returning(nodes.c.node)).scalar_one()
    return node


def beat(db: Connection, node: int, info: NodeInfo, unfit: Sequence[str]) -> BeatReply | None:
    unbroken = (_NOW - nodes.c.beat).between(0, GAP_SECONDS)
    steady_for = db.scalar(
        update(nodes)
        .where(nodes.c.node == node)
        .values(card=document(info), beat=_NOW, steady=case((unbroken, nodes.c.steady), else_=_NOW))
        .returning(_NOW - nodes.c.steady)
    )
    if steady_for is None:
        return None
    members = select(nodes.c.node, nodes.c.card, _NOW - nodes.c.beat).order_by(nodes.c.node)
    peers = [_peer(row) for row in db.execute(members)]
    mine = update(orders).where(orders.c.node == node, ~orders.c.taken).values(taken=True)
    taken = db.execute(mine.returning(orders.c.number, orders.c.body)).all()
    given = [Order(*row) for row in sorted(taken)]
    return BeatReply(peers, steady_for >= LEASE_SECONDS, _orphans(db, info, unfit), given)


def evict(db: Connection, node: int) -> bool:
    expired = (nodes.c.node == node) & (_NOW - nodes.c.beat > LEASE_SECONDS)
    if db.scalar(select(nodes.c.node).where(expired)) is None:
        return False
    db.execute(
        select(func.pg_terminate_backend(_BACKENDS.c.pid)).where(
            _BACKENDS.c.application_name == _name(node),
            _BACKENDS.c.datname == func.current_database(),
        )
    )
    return _remove(db, node, expired, handed=False)


def depart(db: Connection, node: int) -> None:
    _remove(db, node, nodes.c.node == node, handed=True)


def send_order(db: Connection, to: int, body: bytes) -> int:
    db.execute(delete(orders).where(orders.c.sent < _NOW - ORDER_SECONDS))
    row = insert(orders).values(node=to, sent=_NOW, body=body, taken=False)
    number: int = db.execute(row.returning(orders.c.number)).scalar_one()
    return number


def answer_order(db: Connection, number: int, answer: bytes) -> None:
    db.execute(update(orders).where(orders.c.number == number).values(answer=answer))


def collect_answers(db: Connection, numbers: Sequence[int]) -> dict[int, bytes]:
    done = delete(orders).where(orders.c.number.in_(numbers), orders.c.answer.is_not(None))
    return {row[0]: row[1] for row in db.execute(done.returning(orders.c.number, orders.c.answer))}


def _remove(db: Connection, node: int, which: ColumnElement[bool], *, handed: bool) -> bool:
    if db.scalar(delete(nodes).where(which).returning(nodes.c.node)) is None:
        return False
    db.execute(update(places).where(places.c.node == node).values(node=None, handed=handed))
    db.execute(delete(holds).where(holds.c.node == node))
    return True


def _orphans(db: Connection, info: NodeInfo, unfit: Sequence[str]) -> list[RoomLocation]:
    versions = [(game, version) for game, each in info.games.items() for version in each]
    runs_here = or_(
        matches.c.version.is_(None), tuple_(places.c.game, matches.c.version).in_(versions)
    )
    found = PLACES.where(places.c.node.is_(None), places.c.game.in_(info.games), runs_here)
    found = found.where(places.c.code.not_in(unfit)).limit(ORPHANS_PER_BEAT)
    return [RoomLocation(*row) for row in db.execute(found)]


def _peer(row: Row[Any, Any, Any]) -> Peer:
    return Peer(row[0], msgspec.json.decode(row[1], type=NodeInfo), row[2])


def _name(node: int) -> str:
    return f"twistedgames node {node}"
