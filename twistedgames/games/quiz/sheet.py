"""Questions from a CSV file, as a spreadsheet saves it. A fault is `Illegal`, with its line."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from io import StringIO
from itertools import islice
from typing import NamedTuple

from twistedgames.api import Illegal
from twistedgames.games.quiz.columns import Columns, by_header, by_position
from twistedgames.games.quiz.questions import (
    LETTERS,
    MAX_CHOICE_LENGTH,
    MAX_QUESTION_LENGTH,
    MAX_QUESTIONS,
    MAX_SECONDS,
    MIN_SECONDS,
    Question,
)

# A question, two choices and the answer.
_FEWEST_CELLS = 4
_SAMPLE_ROWS = 50
_NOT_TEXT = re.compile("[\ufffd\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")
# The byte order mark, a space of no width, and the marks that reorder the text around them.
_INVISIBLE = re.compile("[\ufeff\u200b\u202a-\u202e\u2066-\u2069]")
_LABEL = re.compile(r"(?:option |choice |answer )?\(?(?:([a-z])|(\d\d?)(?:[.,]0+)?)[.)]?")


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def fault(self, cause: str) -> Illegal:
        return Illegal(f"Line {self.line}: {cause}")


class _Draft(NamedTuple):
    """A question whose answer may yet be read in more than one way."""

    row: _Row
    text: str
    choices: tuple[str, ...]
    answer: str
    readings: dict[str, int]
    """The choice that the answer names as a "letter", a "number" or its "text"."""
    seconds: int | None


@cache
def built_in() -> tuple[Question, ...]:
    return read_questions((files(__package__) / "built_in.csv").read_text(encoding="utf-8"))


@lru_cache(maxsize=16)
def read_questions(text: str) -> tuple[Question, ...]:
    rows = _rows(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)))
    drafts = [_draft(row, columns) for row, columns in _laid_out(rows)]
    if not drafts:
        raise Illegal("There are no questions. Each row is a question, its choices and its answer.")
    # In a file whose answers are all numbers, "2" is the second choice even if another reads 2.
    ways = set.intersection(*(set(draft.readings) for draft in drafts))
    return tuple(_question(draft, ways) for draft in drafts)


def _rows(text: str) -> list[_Row]:
    """Those that are not empty, without the empty cells at their ends."""

    def cells_found(delimiter: str) -> int:
        lines = islice(filter(str.strip, text.splitlines()), _SAMPLE_ROWS)
        return sum(min(len(row), _FEWEST_CELLS) for row in csv.reader(lines, delimiter=delimiter))

    delimiter = max("\t;,", key=cells_found)
    lines = StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            row, line = _Row(line, [" ".join(cell.split()) for cell in cells]), reader.line_num + 1
            while row.cells and not row.cells[-1]:
                row.cells.pop()
            if any(map(_NOT_TEXT.search, row.cells)):
                cause = "it holds a control character, or bytes that are not UTF-8"
                raise row.fault(f'{cause}. Save the sheet as "CSV UTF-8".')
            if row.cells and not (row.line == 1 and row.cells[0].startswith("sep=")):
                rows.append(row)
    except csv.Error:
        advice = 'Put quotes round the whole cell, and write a quote inside it as "".'
        raise _Row(line, []).fault(f"a cell's quotes do not match. {advice}") from None
    return rows


def _laid_out(rows: Sequence[_Row]) -> Iterator[tuple[_Row, Columns]]:
    """A header may have a title above it."""
    header = next((row for row in rows if sum(map(bool, row.cells)) >= _FEWEST_CELLS), None)
    columns = _headed(header) if header else None
    if header and columns:
        rows = [row for row in rows if row.line > header.line and row.cells != header.cells]
    if len(rows) > MAX_QUESTIONS:
        raise rows[MAX_QUESTIONS].fault(f"a file may have {MAX_QUESTIONS:,} questions at most.")
    for row in rows:
        if header and columns and len(row.cells) > len(header.cells):
            counts = f"{len(row.cells)} cells, and the header has {len(header.cells)}"
            raise row.fault(f"it has {counts}. Put quotes round a cell that holds a separator.")
        yield row, columns or _headless(row)


def _headed(row: _Row) -> Columns | None:
    try:
        return by_header(row.cells)
    except Illegal as lack:
        raise row.fault(str(lack)) from None


def _headless(row: _Row) -> Columns:
    columns = by_position(row.cells)
    if sum(map(bool, row.cells)) < _FEWEST_CELLS:
        advice = " A title needs a header row below it." if row.line == 1 else ""
        raise row.fault(f"a row needs a question, two or more choices, and the answer.{advice}")
    if [at for at, cell in enumerate(row.cells) if cell.endswith("?")] == [columns.question + 1]:
        advice = "Put quotes round a question that holds a comma, or name the columns in a header."
        raise row.fault(f"the question seems to be in the second cell. {advice}")
    return columns


def _draft(row: _Row, columns: Columns) -> _Draft:
    text, answer = row.cell(columns.question), row.cell(columns.right)
    cells = [row.cell(column) for column in columns.choices]
    if not text:
        raise row.fault("the question is empty.")
    if not answer:
        raise row.fault("the right answer is missing.")
    if columns.wrong_only:
        # Sorted, so that its place does not give the right one away.
        cells = sorted([answer, *cells])
    choices = tuple(filter(None, cells))
    _check_sizes(row, text, choices)
    places = {"text": cells.index(answer)} if columns.wrong_only else _places(answer, cells)
    readings = {way: choices.index(cells[place]) for way, place in places.items()}
    if not readings:
        ways = "Give one choice's letter, its number or its text."
        raise row.fault(f"the right answer, {_quoted(answer)}, is none of the choices. {ways}")
    return _Draft(row, text, choices, answer, readings, _seconds(row, row.cell(columns.seconds)))


def _check_sizes(row: _Row, text: str, choices: Sequence[str]) -> None:
    if len(text) > MAX_QUESTION_LENGTH:
        raise row.fault(f"the question has {len(text)} characters, over {MAX_QUESTION_LENGTH}.")
    if not 2 <= len(choices) <= len(LETTERS):
        raise row.fault(f"a question needs 2 to {len(LETTERS)} choices, and has {len(choices)}.")
    for choice in choices:
        if len(choice) > MAX_CHOICE_LENGTH:
            raise row.fault(f"a choice has {len(choice)} characters, over {MAX_CHOICE_LENGTH}.")
        if choices.count(choice) > 1:
            raise row.fault(f"the choice {_quoted(choice)} is there twice.")


def _places(answer: str, cells: Sequence[str]) -> dict[str, int]:
    """Each way of reading the answer that leads to a choice. An empty cell still has its letter."""
    places = {}
    alike = [at for at, cell in enumerate(cells) if cell.casefold() == answer.casefold()]
    if answer in cells or len(alike) == 1:
        places["text"] = cells.index(answer) if answer in cells else alike[0]
    if label := _LABEL.fullmatch(answer.casefold()):
        letter, number = label.groups()
        place = ord(letter) - ord("a") if letter else int(number) - 1
        if 0 <= place < len(cells) and cells[place]:
            places["letter" if letter else "number"] = place
    return places


def _seconds(row: _Row, cell: str) -> int | None:
    if not cell:
        return None
    number = re.fullmatch(r"(\d{1,3})(?:[.,]0+)? ?(?:s|secs?|seconds)?", cell.casefold())
    if not number or not MIN_SECONDS <= int(number[1]) <= MAX_SECONDS:
        wanted = f"a whole number of seconds from {MIN_SECONDS} to {MAX_SECONDS}"
        raise row.fault(f"the time, {_quoted(cell)}, must be {wanted}.")
    return int(number[1])


def _question(draft: _Draft, ways: set[str]) -> Question:
    right, *others = sorted({draft.readings[way] for way in ways or draft.readings})
    if others:
        either = " or ".join(_quoted(draft.choices[each]) for each in (right, *others))
        fix = "number" if "letter" in draft.readings else "letter"
        cause = f"the right answer, {_quoted(draft.answer)}, could mean {either}"
        raise draft.row.fault(f"{cause}. Give the choice's {fix} instead.")
    return Question(draft.text, draft.choices, right, draft.seconds)


def _quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 40 else f'"{text[:40]}…"'
