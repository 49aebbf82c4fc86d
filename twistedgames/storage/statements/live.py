"""The statements for rooms and running matches."""

from collections.abc import Sequence
from typing import Any

import msgspec
from attrs import asdict
from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    delete,
    func,
    insert,
    select,
    update,
)

from twistedgames.server.ports.store import (
    NewMatch,
    Outcome,
    SavedMatch,
    SavedPage,
    SavedRoom,
    SavedSeat,
    StoredRoom,
)
from twistedgames.storage.schema import (
    appearances,
    document,
    journals,
    matches,
    pages,
    players,
    profiles,
    rooms,
    upsert,
)
from twistedgames.storage.statements import seasons
from twistedgames.wire.replies import Result


def load_profile(db: Connection, player: int, game: str) -> bytes | None:
    theirs = select(profiles.c.profile).where(profiles.c.player == player, profiles.c.game == game)
    return db.scalar(theirs)


def claim_room(db: Connection, room: SavedRoom) -> bool:
    claim = upsert(db, rooms).on_conflict_do_nothing().returning(rooms.c.code)
    return db.scalar(claim, {"code": room.code, "document": document(room)}) is not None


def save_room(db: Connection, /, room: SavedRoom, **columns: object) -> None:
    change = update(rooms).where(rooms.c.code == room.code)
    db.execute(change, {"document": document(room), **columns})


def drop_room(db: Connection, code: str, now: float) -> None:
    number = db.scalar(delete(rooms).where(rooms.c.code == code).returning(rooms.c.running))
    if number is not None:
        db.execute(update(matches).where(matches.c.number == number), {"ended": now})
        _note_journal_size(db, number, now)


def open_match(db: Connection, room: SavedRoom, match: NewMatch, now: float) -> int:
    running = select(rooms.c.running).where(rooms.c.code == room.code).with_for_update()
    number: int | None = db.execute(running).scalar_one()
    if number is not None:
        return number
    row = {
        "game": room.game,
        "version": match.version,
        "cooperative": match.cooperative,
        "options": document(room.options),
        "seed": match.seed,
        "seats": document(room.seats),
        "started": now,
        "replay_for": match.replay_for,
    }
    opened: int = db.execute(insert(matches).returning(matches.c.number), row).scalar_one()
    save_room(db, room, running=opened)
    _note_played(db, room.seats)
    if match.first_page is not None:
        add_pages(db, [(opened, match.first_page)])
    return opened


def add_pages(db: Connection, numbered: Sequence[tuple[int, SavedPage]]) -> None:
    """The pages of any number of matches, in one statement."""
    for number, page in numbered:
        if page.room or page.profiles:
            _save_beside(db, number, page)
    rows = [
        {"number": number, "position": c.index, "page": c.data, "checkpoint": c.checkpoint}
        for number, c in numbered
    ]
    db.execute(upsert(db, pages).on_conflict_do_nothing(), rows)


def close_match(
    db: Connection, room: SavedRoom, number: int, page: SavedPage, outcome: Outcome, now: float
) -> list[Result]:
    its = matches.c.number == number
    match = db.execute(select(matches).where(its).with_for_update()).one()
    if match.ended is not None:
        # An earlier try got through after all.
        return msgspec.json.decode(match.results or "[]", type=list[Result])
    seats = outcome.seats or msgspec.json.decode(match.seats, type=list[SavedSeat])
    results = seasons.settle(db, room.game, seats, outcome, match.cooperative)
    ending = {
        "ended": now,
        "results": document(results),
        "steps": outcome.steps,
        "seconds": outcome.seconds,
        "seats": document(seats),
        "season": seasons.present(db),
    }
    db.execute(update(matches).where(its), ending)
    add_pages(db, [(number, page)])
    _note_journal_size(db, number, now)
    save_room(db, room.with_results(results), running=None)
    if rows := [{"player": each, "number": number, "game": room.game} for each in _people(seats)]:
        db.execute(insert(appearances), rows)
    return results


def load_rooms(db: Connection, *wanted: ColumnElement[bool]) -> list[StoredRoom]:
    earlier = pages.alias()
    last_checkpoint = (
        select(earlier.c.position)
        .where(earlier.c.number == rooms.c.running, earlier.c.checkpoint.is_not(None))
        .order_by(earlier.c.position.desc())
        .limit(1)
        .scalar_subquery()
    )
    found = db.execute(
        select(rooms, matches.c.version, matches.c.seed, last_checkpoint.label("start"))
        .outerjoin_from(rooms, matches, matches.c.number == rooms.c.running)
        .where(*wanted)
        .order_by(rooms.c.arrival)
    )
    return [_load_room(db, row) for row in found.all()]


def _load_room(db: Connection, row: Row[Any]) -> StoredRoom:
    match = None
    if row.running is not None:
        tail = db.execute(
            select(pages.c.position, pages.c.page, pages.c.checkpoint)
            .where(pages.c.number == row.running, pages.c.position >= (row.start or 0))
            .order_by(pages.c.position)
        )
        match = SavedMatch(row.running, row.version, row.seed, [SavedPage(*each) for each in tail])
    try:
        return StoredRoom(msgspec.json.decode(row.document, type=SavedRoom), match)
    except msgspec.DecodeError as error:
        unread = SavedRoom(row.code, "unknown", {}, private=True, quick=False)
        return StoredRoom(unread, match, f"the room's record is damaged: {error}")


def _save_beside(db: Connection, number: int, page: SavedPage) -> None:
    its_page = (pages.c.number == number, pages.c.position == page.index)
    if db.scalar(select(pages.c.position).where(*its_page)) is not None:
        return  # An earlier try got through after all.
    if page.room is not None:
        save_room(db, page.room)
        _note_played(db, page.room.seats)
    if page.profiles:
        put, key = upsert(db, profiles), [profiles.c.player, profiles.c.game]
        put = put.on_conflict_do_update(index_elements=key, set_={"profile": put.excluded.profile})
        db.execute(put, [asdict(each) for each in page.profiles])


def _note_played(db: Connection, seats: Sequence[SavedSeat]) -> None:
    newcomers = (players.c.player.in_(_people(seats)), ~players.c.played)
    db.execute(update(players).where(*newcomers), {"played": True})


def _note_journal_size(db: Connection, number: int, now: float) -> None:
    size = func.length(pages.c.page) + func.coalesce(func.length(pages.c.checkpoint), 0)
    total = db.scalar(select(func.sum(size)).where(pages.c.number == number))
    db.execute(insert(journals), {"number": number, "ended": now, "size": total or 0})


def _people(seats: Sequence[SavedSeat]) -> list[int]:
    return sorted({seat.player for seat in seats if seat.player is not None})
