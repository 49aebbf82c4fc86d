"""The statements for bans, pruning and the health probe. They run on the store's thread."""

from collections.abc import Sequence

from attrs import asdict
from sqlalchemy import Connection, and_, delete, exists, func, insert, or_, select, update

from twistedgames.server.ports.archive import PRUNE_ROWS, Ban, Pruned, Retention
from twistedgames.storage.postgres import PRUNING_LOCK
from twistedgames.storage.schema import (
    appearances,
    bans,
    journals,
    pages,
    players,
    probes,
    standings,
    upsert,
)

_JOURNALS_AT_ONCE = 50


def add_ban(db: Connection, ban: Ban) -> None:
    db.execute(delete(bans).where(bans.c.player == ban.player, bans.c.address == ban.address))
    db.execute(insert(bans), asdict(ban))


def remove_ban(db: Connection, player: int | None, address: str | None, now: float) -> bool:
    removal = delete(bans).where(bans.c.player == player, bans.c.address == address)
    return any(
        end is None or end > now for end in db.scalars(removal.returning(bans.c.expires)).all()
    )


def list_bans(db: Connection, now: float) -> list[Ban]:
    in_force = or_(bans.c.expires.is_(None), bans.c.expires > now)
    return [
        Ban(player=row.player, address=row.address, reason=row.reason, expires=row.expires)
        for row in db.execute(select(bans).where(in_force).order_by(bans.c.arrival))
    ]


def touch_players(db: Connection, present: Sequence[int], now: float) -> None:
    db.execute(update(players).where(players.c.player.in_(present)), {"seen": now})


def probe(db: Connection, now: float) -> None:
    put = upsert(db, probes).values(probe=1, written=now)
    db.execute(put.on_conflict_do_update(index_elements=[probes.c.probe], set_={"written": now}))


def prune(db: Connection, rule: Retention, now: float) -> Pruned:
    # Of two nodes that pruned the same journal, one would find no pages and take it for done.
    alone = select(func.pg_try_advisory_xact_lock(PRUNING_LOCK))
    if db.dialect.name == "postgresql" and not db.scalar(alone):
        return Pruned()
    db.execute(delete(bans).where(bans.c.expires <= now))
    return Pruned(_prune_journals(db, rule, now), _prune_identities(db, rule, now))


def _prune_journals(db: Connection, rule: Retention, now: float) -> int:
    """A long journal takes several batches. Between them its size is 0, which marks it as gone."""
    excess = int(db.scalar(select(func.sum(journals.c.size))) or 0) - rule.journal_bytes
    oldest = select(journals).order_by(journals.c.number).limit(_JOURNALS_AT_ONCE)
    if excess <= 0:
        expired = journals.c.ended < now - rule.journal_seconds
        oldest = oldest.where(or_(expired, journals.c.size == 0))
    removed = 0
    for number, ended, size in db.execute(oldest).all():
        if size and excess <= 0 and ended >= now - rule.journal_seconds:
            continue
        excess -= size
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
    gone = db.scalars(select(players.c.player).where(absent, ~banned).limit(PRUNE_ROWS)).all()
    for table in (players, standings, appearances):
        db.execute(delete(table).where(table.c.player.in_(gone)))
    return len(gone)
