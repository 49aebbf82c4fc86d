"""Copies a SQLite state into an empty PostgreSQL database. All of it blocks."""

from hashlib import sha256

import msgspec
from sqlalchemy import Connection, Table, func, insert, select, text

from twistedgames.engine import journal
from twistedgames.engine.inputs import is_forfeit
from twistedgames.engine.replay import Diverged
from twistedgames.server.codes import tournament_of
from twistedgames.server.ports.archive import StoreError
from twistedgames.server.ports.store import StoredRoom
from twistedgames.storage import schema
from twistedgames.storage.database import Database
from twistedgames.storage.directory import ownership
from twistedgames.storage.postgres import lift_idle_timeout
from twistedgames.storage.statements import live

ROWS_AT_ONCE = 1_000
_DIRECTORY = {schema.nodes, schema.places, schema.seats, schema.holds, schema.orders}
TABLES = [table for table in schema.metadata.sorted_tables if table not in _DIRECTORY]


def copy(source: Database, target: Database) -> dict[str, int]:
    """Both must be open. Returns the rows in each table, or raises `StoreError` and keeps none."""
    try:
        with source.transaction(writes=False) as old, target.transaction(writes=True) as new:
            lift_idle_timeout(new)
            _require_empty(new)
            for table in TABLES:
                for rows in old.execute(select(table)).mappings().partitions(ROWS_AT_ONCE):
                    new.execute(insert(table), [dict(row) for row in rows])
                _carry_on_counting(old, new, table)
            counts = {table.name: _verify(old, new, table) for table in TABLES}
            _make_directory(new)
    except Exception as error:
        cause = target.explain(error)
        raise StoreError(f"nothing was copied to {target.name}: {cause}") from None
    return counts


def _require_empty(db: Connection) -> None:
    # A daemon that starts now waits until we are done.
    db.exec_driver_sql("LOCK TABLE nodes IN EXCLUSIVE MODE")
    for table in schema.metadata.sorted_tables:
        if db.execute(select(table).limit(1)).first() is not None:
            raise StoreError(f"it is not empty (it has {table.name})")


def _carry_on_counting(old: Connection, new: Connection, table: Table) -> None:
    """From the highest number ever given, so that a pruned player's passes to no stranger."""
    if (serial := table.autoincrement_column) is None:
        return
    given = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
    last = old.scalar(given, {"name": table.name}) or old.scalar(select(func.max(serial)))
    if last:
        new.execute(select(func.setval(func.pg_get_serial_sequence(table.name, serial.name), last)))


def _verify(old: Connection, new: Connection, table: Table) -> int:
    if (found := _fingerprint(new, table)) != _fingerprint(old, table):
        raise StoreError(f"the copy of {table.name} differs from the original")
    return found[0]


def _fingerprint(db: Connection, table: Table) -> tuple[int, int]:
    """The count and a sum of hashes, in which the order of the rows does not matter."""
    count = total = 0
    for row in db.execute(select(table).execution_options(yield_per=ROWS_AT_ONCE)):
        count += 1
        total += int.from_bytes(sha256(msgspec.msgpack.encode(tuple(row))).digest())
    return count, total


def _make_directory(db: Connection) -> None:
    """Every room waits to be adopted. Someone who is in two keeps the seat that has a match."""
    stored = live.load_rooms(db)
    for each in stored:
        ownership.place(db, each.room, None)
    for each in sorted(stored, key=lambda each: each.match is not None):
        forfeits, code = _forfeits(db, each), each.room.code
        for index, seat in enumerate(each.room.seats):
            if seat.player is not None and index not in forfeits:
                ownership.seat(db, seat.player, tournament_of(code) or code)
        for member in each.room.queue:
            ownership.seat(db, member.player, code)


def _forfeits(db: Connection, stored: StoredRoom) -> set[int]:
    if stored.match is None:
        return set()
    pages = db.scalars(
        select(schema.pages.c.page).where(schema.pages.c.number == stored.match.number)
    )
    try:
        entries = (entry for page in pages.all() for entry in journal.read_page(page).entries)
        return {entry.seat for entry in entries if is_forfeit(entry)}
    except Diverged:
        return set()  # The node that tries to adopt it says what is wrong.
