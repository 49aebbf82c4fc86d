"""The statements for finished tournaments. They run on the store's thread."""

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, insert, select, update

from twistedgames.server.ports.archive import record_of
from twistedgames.storage.schema import document, tournaments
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
    found = db.execute(query.order_by(tournaments.c.number.desc()).limit(limit))
    return [
        replace(msgspec.json.decode(summary, type=TournamentRecord), number=n)
        for n, summary in found
    ]


def find(db: Connection, number: int) -> PastTournament | None:
    if (
        row := db.execute(select(tournaments).where(tournaments.c.number == number)).first()
    ) is None:
        return None
    return PastTournament(number, row.ended, msgspec.json.decode(row.document, type=TournamentInfo))
