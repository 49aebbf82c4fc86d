"""What a screen shows of the quiz."""

from typing import Literal, TypeAlias

from attrs import frozen

Phase: TypeAlias = Literal["reading", "asking", "answer", "standings"]
TOP = 7


@frozen
class Standing:
    seat: int
    rank: int
    score: int
    gained: int
    streak: int


@frozen
class QuizView:
    phase: Phase
    number: int
    total: int
    question: str
    choices: tuple[str, ...]
    right: int | None
    picked: tuple[int, ...]
    pick: int | None
    presenting: bool
    may_advance: bool
    held: bool
    """The leader presents, so this phase lasts until they move on."""
    playing: int
    """How many do not present."""
    top: tuple[Standing, ...]
    own: Standing | None
    scores: dict[int, int]
