"""What a question is, and how large it may be."""

from attrs import frozen

LETTERS = "ABCDEFGH"
MAX_QUESTIONS = 1000
MAX_QUESTION_LENGTH = 300
MAX_CHOICE_LENGTH = 120
MIN_SECONDS, MAX_SECONDS = 3, 300


@frozen
class Question:
    text: str
    choices: tuple[str, ...]
    right: int
    seconds: int | None = None
    """In place of the room's."""
