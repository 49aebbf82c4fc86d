"""The statements for bans, pruning and the health probe."""

from collections.abc import Sequence

from attrs import asdict
from attrs.filters import exclude
from sqlalchemy import Connection, and_, delete, exists, func, insert, or_, select, update

from twistedgames.server.ports.archive import PRUNE_ROWS, Ban, Pruned, Retention
from twistedgames.storage.postgres import PRUNING_LOCK
from twistedgames.storage.schema import (
    aliases,
    appearances,
    bans,
    further_keys,
    journals,
    pages,
    players,
    probes,
    profiles,
    standings,
    transfers,
    upsert,
)

_JOURNALS_AT_ONCE = 50
WEIGHED_AT_ONCE = 10_000


def add_ban(db: Connection, ban: Ban) -> None:
    db.execute(delete(bans).where(bans.c.player == ban.player, bans.c.address == ban.address))
    db.execute(insert(bans), asdict(ban, filter=exclude("name")))


def remove_ban(db: Connection, player: int | None, address: str | None, now: float) -> bool:
    removal = delete(bans).where(bans.c.player == player, bans.c.address == address)
    return any(
        end is None or end > now for end in db.scalars(removal.returning(bans.c.expires)).all()
    )


def list_bans(db: Connection, now: float) -> list[Ban]:
    in_force = or_(bans.c.expires.is_(None), bans.c.expires > now)
    columns = bans.c.player, bans.c.address, bans.c.reason, bans.c.expires, players.c.name
    named = select(*columns).outerjoin_from(bans, players, players.c.player == bans.c.player)
    found = db.execute(named.where(in_force).order_by(bans.c.arrival))
    return [Ban(**row) for row in found.mappings()]


def touch_players(db: Connection, present: Sequence[int], now: float) -> None:
    db.execute(update(players).where(players.c.player.in_(present)), {"seen": now})


def probe(db: Connection, now: float) -> None:
    put = upsert(db, probes).values(probe=1, written=now)
    db.execute(put.on_conflict_do_update(index_elements=[probes.c.probe], set_={"written": now}))


def prune(db: Connection, rule: Retention, now: float, surplus: int = 0) -> Pruned:
    """The journals up to the number `surplus` go whatever their age."""
    # Of two nodes that pruned the same journal, one would find no pages and take it for done.
    alone = select(func.pg_try_advisory_xact_lock(PRUNING_LOCK))
    if db.dialect.name == "postgresql" and not db.scalar(alone):
        return Pruned()
    db.execute(delete(bans).where(bans.c.expires <= now))
    db.execute(delete(transfers).where(transfers.c.expires <= now))
    return Pruned(_prune_journals(db, rule, now, surplus), _prune_identities(db, rule, now))


def weigh_journals(db: Connection, below: int, room: float) -> tuple[int | None, float]:
    """Take the sizes of a slice of journals from `room`, newest first, until it is below 0.

    Returns the last journal that was weighed, or None if there are no more, and the room left.
    """
    newest = select(journals.c.number, journals.c.size).where(journals.c.number < below)
    newest = newest.order_by(journals.c.number.desc()).limit(WEIGHED_AT_ONCE)
    some = newest.subquery()
    last, total = db.execute(select(func.min(some.c.number), func.sum(some.c.size))).one()
    if (total := int(total or 0)) <= room:
        return last, room - total
    for last, size in db.execute(newest).all():
        if (room := room - size) < 0:
            return last, room
    return last, room


def _prune_journals(db: Connection, rule: Retention, now: float, surplus: int) -> int:
    """A long journal takes several batches. Between them its size is 0, which marks it as gone."""
    oldest = select(journals).order_by(journals.c.number).limit(_JOURNALS_AT_ONCE)
    removed = 0
    for number, ended, size in db.execute(oldest).all():
        if size and number > surplus and ended >= now - rule.journal_seconds:
            continue
        its_pages, its_row = pages.c.number == number, journals.c.number == number
        some = select(pages.c.position).where(its_pages).limit(PRUNE_ROWS - removed)
        removed += db.execute(delete(pages).where(its_pages, pages.c.position.in_(some))).rowcount
        if removed == PRUNE_ROWS:
            db.execute(update(journals).where(its_row), {"size": 0})
            break
        db.execute(delete(journals).where(its_row))
    return removed


def _prune_identities(db: Connection, rule: Retention, now: float) -> int:
    absent = or_(
        and_(~players.c.played, players.c.seen < now - rule.unused_identity_seconds),
        and_(players.c.played, players.c.seen < now - rule.identity_seconds),
    )
    banned = exists().where(bans.c.player == players.c.player)
    aliased = exists().where(aliases.c.player == players.c.player)
    due = select(players.c.player).where(absent, ~banned, ~aliased)
    gone = db.scalars(due.limit(PRUNE_ROWS)).all()
    for table in (players, further_keys, transfers, standings, appearances, profiles):
        db.execute(delete(table).where(table.c.player.in_(gone)))
    return len(gone)
