"""What the host chooses, and the questions that follow from it."""

from typing import Annotated

from attrs import frozen

from twistedgames.api import Meta, Rng, Secret
from twistedgames.games.quiz.questions import MAX_QUESTIONS, MAX_SECONDS, MIN_SECONDS, Question
from twistedgames.games.quiz.sheet import built_in, read_questions

USUAL_COUNT = 10


@frozen
class QuizOptions:
    questions: Annotated[str, Secret, Meta(title="Your questions (CSV)")] = ""
    count: Annotated[int, Meta(ge=1, le=MAX_QUESTIONS, title="Most questions")] | None = None
    shuffle: Annotated[bool, Meta(title="Shuffle your questions")] = False
    seconds: Annotated[int, Meta(ge=MIN_SECONDS, le=MAX_SECONDS, title="Seconds to answer")] = 20
    pause: Annotated[int, Meta(ge=1, le=120, title="Seconds on the answer")] = 5

    def __attrs_post_init__(self) -> None:
        if self.questions:
            read_questions(self.questions)

    def deck(self, rng: Rng) -> list[Question]:
        """The host's questions in their order, or else a few of the built-in ones."""
        own = self.questions
        deck = list(read_questions(own) if own else built_in())
        if self.shuffle or not own:
            rng.shuffle(deck)
        return deck[: self.count or (len(deck) if own else USUAL_COUNT)]
