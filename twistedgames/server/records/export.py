"""History and leaderboards as CSV and JSON, in parts that are to be joined."""

import csv
import json
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from io import StringIO

from msgspec import to_builtins

from twistedgames.wire.replies import MatchRecord, Standing

_MATCH = ("match", "game", "started", "seconds")
_RESULT = ("seat", "name", "rank", "score", "team", "forfeit", "rating", "rating_change")
_STANDING = ("rank", "name", "value", "matches")
# A spreadsheet takes a cell that starts with one of these for a formula. The last four are wide.
_FORMULA = tuple("=+-@\t\r\uff1d\uff0b\uff0d\uff20")


def history(
    records: Sequence[MatchRecord], form: str, *, first: bool = True, last: bool = True
) -> str:
    """CSV has a row for each player of each match."""
    if form == "json":
        return _json([to_builtins(record) for record in records], first, last)
    rows = (
        [each.match, each.game, _utc(each.started), each.seconds, *_cells(result, _RESULT)]
        for each in records
        for result in sorted(each.results, key=lambda result: result.rank)
    )
    return _csv([*[_MATCH + _RESULT] * first, *rows])


def leaderboard(standings: Sequence[Standing], form: str, *, first: bool, last: bool) -> str:
    rows = [_cells(standing, _STANDING) for standing in standings]
    if form == "json":
        return _json([dict(zip(_STANDING, row, strict=True)) for row in rows], first, last)
    return _csv([*[_STANDING] * first, *rows])


def _cells(item: object, names: Iterable[str]) -> list[object]:
    return [getattr(item, name) for name in names]


def _utc(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def _json(items: Sequence[object], first: bool, last: bool) -> str:
    lines = "".join(f",\n{json.dumps(item, ensure_ascii=False)}" for item in items)
    return ("[" + lines[1:] if first else lines) + "\n]\n" * last


def _csv(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(text := StringIO(), lineterminator="\n").writerows(map(_as_text, r) for r in rows)
    return text.getvalue()


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA) else cell
