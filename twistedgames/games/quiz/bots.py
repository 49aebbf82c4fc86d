"""Bots know some of the built-in questions. The host's are as new to them as to anyone."""

from random import Random

from twistedgames.games.quiz.rules import Pick
from twistedgames.games.quiz.sheet import built_in
from twistedgames.games.quiz.view import QuizView


def easy(view: QuizView, seat: int, random: Random) -> Pick:
    return _recall(view, random, 0.3) or Pick(random.randrange(len(view.choices)))


def hard(view: QuizView, seat: int, random: Random) -> Pick:
    """When it must guess, it leans to the longer choices, as a practised pupil does."""
    weights = [len(choice) ** 2 for choice in view.choices]
    return _recall(view, random, 0.85) or Pick(*random.choices(range(len(weights)), weights))


def _recall(view: QuizView, random: Random, chance: float) -> Pick | None:
    for question in built_in():
        if (question.text, question.choices) == (view.question, view.choices):
            return Pick(question.right) if random.random() < chance else None
    return None
