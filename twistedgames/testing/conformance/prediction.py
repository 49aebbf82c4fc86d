"""Whether `predict` agrees with the rules.

It may leave any part of the view alone, but what it changes must come true. It is excused on a
step that it could not foresee: one with chance, with a story, or with another seat's new input.
"""

from typing import Any

from twistedgames.api import AnyGame
from twistedgames.testing.conformance.failure import Check, CheckFailed
from twistedgames.testing.conformance.values import brief, difference, leaves
from twistedgames.wire import codec

# Where views are private, something unseen may get in the way now and then.
PRIVATE_MISSES = 0.1
_FAIR_SAMPLE = 100


class PredictionCheck:
    def __init__(self, game: AnyGame) -> None:
        self.judged = 0
        self._game = game
        self._missed = 0

    def make(self, view: Any, seat: int | None, action: Any) -> Any:
        assert self._game.predict is not None
        before = codec.encode(view)
        guess = self._game.predict(view, seat, action)
        if codec.encode(view) != before:
            advice = "Clients predict from one view many times. Return a new one: attrs.evolve."
            raise CheckFailed(Check.PREDICT, "predict changed the view that it was given.", advice)
        if type(guess) is not type(view):
            problem = f"predict returned {brief(guess)}."
            raise CheckFailed(Check.PREDICT, problem, "Return a view, on every path.")
        if self._game.lag_compensation and seat is None and guess != view:
            path, was, now = difference("view", view, guess)
            raise CheckFailed(
                Check.PREDICT,
                f"For a spectator, predict changed {path} from {was} to {now}.",
                "With lag_compensation, move only the player's own piece. The rest must be drawn "
                "where it really was, or shots at it cannot be judged.",
            )
        return guess

    def judge(self, seat: int | None, before: Any, guess: Any, after: Any) -> None:
        if guess == before:
            return
        self.judged += 1
        if guess == after:
            return
        for path, (was, guessed, real) in leaves("view", before, guess, after):
            if guessed not in (was, real):
                self._miss(
                    f"For seat {seat}, {path} was {brief(was)}. predict says {brief(guessed)}, "
                    f"and step made it {brief(real)}."
                )
                return

    def _miss(self, problem: str) -> None:
        self._missed += 1
        if self._game.shared_view or self._missed > PRIVATE_MISSES * max(self.judged, _FAIR_SAMPLE):
            raise CheckFailed(
                Check.PREDICT,
                problem,
                "Have step and predict call one function that moves things, and put all that it "
                "needs in the view. What predict cannot know, it should leave as it is.",
            )
