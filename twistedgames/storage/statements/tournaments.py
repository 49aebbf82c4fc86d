"""The statements for finished tournaments."""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, insert, select, update

from twistedgames.server.ports.archive import record_of
from twistedgames.server.ports.identities import Alias
from twistedgames.server.records import aliases
from twistedgames.storage.schema import document, tournaments
from twistedgames.storage.statements.identities import all_aliases
from twistedgames.wire.replies import PastTournament, TournamentInfo, TournamentRecord


def keep(db: Connection, token: str, result: TournamentInfo, now: float) -> None:
    row = {
        "ended": now,
        "summary": document(record_of(0, now, result)),
        "document": document(result),
    }
    if not db.execute(update(tournaments).where(tournaments.c.token == token), row).rowcount:
        db.execute(insert(tournaments), {"token": token, **row})


def newest(db: Connection, before: int | None, limit: int) -> list[TournamentRecord]:
    query = select(tournaments.c.number, tournaments.c.summary)
    if before is not None:
        query = query.where(tournaments.c.number < before)
    found, names = [], all_aliases(db)
    for number, summary in db.execute(
        query.order_by(tournaments.c.number.desc()).limit(limit)
    ).all():
        # Only the whole document says who the winner is.
        if names and (past := _read(db, number, names)):
            found.append(record_of(number, past.ended, past.tournament))
        else:
            found.append(
                replace(msgspec.json.decode(summary, type=TournamentRecord), number=number)
            )
    return found


def find(db: Connection, number: int) -> PastTournament | None:
    return _read(db, number, all_aliases(db))


def _read(db: Connection, number: int, names: Mapping[int, Alias]) -> PastTournament | None:
    row = db.execute(select(tournaments).where(tournaments.c.number == number)).first()
    if row is None:
        return None
    info = msgspec.json.decode(row.document, type=TournamentInfo)
    return PastTournament(number, row.ended, aliases.in_tournament(info, names))
