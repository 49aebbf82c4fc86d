"""Which cells of a row are the question, its choices and its answer."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from twistedgames.api import Illegal
from twistedgames.games.quiz.questions import LETTERS

_QUESTION = re.compile(r"(questions?|prompt)( text| title)?")
_RIGHT = re.compile(r"(correct|right|solution|key)\b.*|answer( key| letter| number)?")
_SECONDS = re.compile(r"(seconds|secs?|time|timer|time limit)( in seconds)?")
_CHOICE = re.compile(r"(?P<stem>.*?) ?(?P<label>\b[a-z]|(?<!\d)\d\d?)")
_WRONG = re.compile(r"(wrong|incorrect|distractor)")
# "Answer 1 - max 75 characters" and "Time limit (sec)" are known by how they begin.
_REMARK = re.compile(r" [-–] .*|\(.*|[:.)]$")


class Columns(NamedTuple):
    question: int
    choices: Sequence[int]
    right: int
    seconds: int | None = None
    wrong_only: bool = False
    """The choices are the wrong ones, and the `right` column has the other's text."""


def by_position(cells: Sequence[str]) -> Columns:
    """Without a header the question is first, and the answer last."""
    filled = [index for index, cell in enumerate(cells) if cell]
    return Columns(filled[0], range(filled[0] + 1, filled[-1]), filled[-1])


def by_header(cells: Sequence[str]) -> Columns | None:
    """None if this is no header. One in another language is known by its A, B or its 1, 2."""
    names = [_REMARK.sub("", cell.casefold().replace("_", " ")).strip() for cell in cells]
    question, seconds = _find(_QUESTION, names), _find(_SECONDS, names)
    right, choices = _find(_RIGHT, names), _series(names)
    if question is None:
        if not choices or not all(map(_is_heading, (names[min(choices) - 1], names[-1]))):
            return None
        question = min(choices) - 1
        if question < 0:
            raise Illegal('the header has no "Question" column.')
    if right is None:
        right = max(choices) + 1 if choices else by_position(cells).right
    known = (question, right, seconds)
    choices = choices or [at for at, name in enumerate(names) if name and at not in known]
    if len(choices) < 2:
        return None
    if right >= len(cells):
        raise Illegal('the header has no "Correct" column.')
    return Columns(question, choices, right, seconds, bool(_WRONG.match(names[choices[-1]])))


def _is_heading(name: str) -> bool:
    """A question about vitamins A, B and C has a question or an answer beside them."""
    return len(name) > 1 and len(name.split()) <= 2 and not re.search(r"[\d?？]", name)


def _find(pattern: re.Pattern[str], names: Sequence[str]) -> int | None:
    return next((index for index, name in enumerate(names) if pattern.fullmatch(name)), None)


def _series(names: Sequence[str]) -> list[int]:
    """The columns of the longest run such as A, B, C or Option 1, Option 2, in that order."""
    by_stem: dict[str, dict[int, int]] = defaultdict(dict)
    for index, name in enumerate(names):
        if match := _CHOICE.fullmatch(name):
            label = match["label"]
            place = int(label) - 1 if label.isdecimal() else ord(label) - ord(LETTERS[0].lower())
            by_stem[match["stem"]][place] = index
    runs = [run for run in by_stem.values() if len(run) > 1 and max(run) + 1 == len(run)]
    return [index for _, index in sorted(max(runs, key=len, default={}).items())]
