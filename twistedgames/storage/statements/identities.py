"""The statements for players, their keys and their names."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, false, func, insert, or_, select, union_all, update

from twistedgames.server.ports.identities import FURTHER_KEYS, Alias, Identity
from twistedgames.storage.schema import aliases, further_keys, players, transfers, upsert

_SHOWN_NAME = func.coalesce(aliases.c.name, players.c.name)
_NAMED = players.outerjoin(aliases, aliases.c.player == players.c.player)
_KEYS = union_all(
    select(players.c.key_hash, players.c.player),
    select(further_keys.c.key_hash, further_keys.c.player),
).subquery()


def find_player(db: Connection, key_hash: bytes) -> int | None:
    return db.scalar(select(_KEYS.c.player).where(_KEYS.c.key_hash == key_hash))


def by_hints(db: Connection, hints: Sequence[bytes]) -> list[Identity]:
    ranges = [_KEYS.c.key_hash.between(hint, hint.ljust(32, b"\xff")) for hint in hints]
    found = []
    for key_hash, player in db.execute(select(_KEYS).where(or_(false(), *ranges))).all():
        named = select(_SHOWN_NAME, aliases.c.name.is_not(None)).select_from(_NAMED)
        found += [
            Identity(key_hash, *r) for r in db.execute(named.where(players.c.player == player))
        ]
    return found


def note_visit(db: Connection, player: int, name: str, now: float) -> None:
    db.execute(update(players).where(players.c.player == player).values(name=name, seen=now))


def add_player(db: Connection, key_hash: bytes, name: str, now: float) -> int:
    if (known := find_player(db, key_hash)) is not None:
        return known
    row = {"key_hash": key_hash, "name": name, "seen": now, "played": False}
    player: int = db.execute(insert(players).returning(players.c.player), row).scalar_one()
    return player


def offer_transfer(db: Connection, player: int, code_hash: bytes, expires: float) -> None:
    code = {"code_hash": code_hash, "expires": expires}
    put = upsert(db, transfers).values(player=player, **code)
    db.execute(put.on_conflict_do_update(index_elements=[transfers.c.player], set_=code))


def redeem_transfer(db: Connection, code_hash: bytes, key_hash: bytes, now: float) -> bool:
    # Of two nodes that try at once, only one deletes the row.
    spend = delete(transfers).where(transfers.c.code_hash == code_hash, transfers.c.expires > now)
    if (player := db.scalar(spend.returning(transfers.c.player))) is None:
        return False
    db.execute(insert(further_keys), {"key_hash": key_hash, "player": player})
    theirs, arrival = further_keys.c.player == player, further_keys.c.arrival
    newest = select(arrival).where(theirs).order_by(arrival.desc()).limit(FURTHER_KEYS)
    db.execute(delete(further_keys).where(theirs, arrival.not_in(newest)))
    return True


def find_players(db: Connection, who: int | str, limit: int) -> dict[int, str]:
    if isinstance(who, int):
        wanted = players.c.player == who
    else:
        wanted = func.lower(_SHOWN_NAME) == func.lower(who)
    found = select(players.c.player, _SHOWN_NAME).select_from(_NAMED).where(wanted)
    return {row[0]: row[1] for row in db.execute(found.order_by(players.c.player).limit(limit))}


def all_aliases(db: Connection) -> dict[int, Alias]:
    return {row.player: Alias(row.name, row.hidden) for row in db.execute(select(aliases))}


def set_alias(db: Connection, player: int, alias: Alias) -> None:
    db.execute(delete(aliases).where(aliases.c.player == player))
    if alias != Alias():
        db.execute(insert(aliases), {"player": player, "name": alias.name, "hidden": alias.hidden})
