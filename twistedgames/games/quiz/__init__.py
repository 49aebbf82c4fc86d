"""A quiz for a class or a party: timed questions, and more points for a quick answer."""

from twistedgames.api import Game
from twistedgames.games.quiz import bots
from twistedgames.games.quiz.options import QuizOptions
from twistedgames.games.quiz.rules import Control, Pick, Quiz
from twistedgames.games.quiz.view import QuizView, Standing

__all__ = ["Control", "Pick", "Quiz", "QuizOptions", "QuizView", "Standing", "game"]

game = Game(
    name="quiz",
    version=1,
    title="Quiz",
    summary="The quicker your right answer, the more it scores. Play our questions or your own.",
    how_to_play=(
        "Pick the right answer before the time runs out. It scores 1,000 at once, and 500 at the "
        "last moment. A wrong answer scores nothing.\n"
        'To run it for a class, press "Just present". Your screen then shows how to join, and the '
        'quiz waits for "Next" after each question if you made the room.\n'
        "To bring your own questions, save a spreadsheet as CSV. Each row is a question, two to "
        "eight choices, and the right one."
    ),
    seats=range(1, 65),
    options=QuizOptions,
    action=Pick,
    command=Control,
    view=QuizView,
    start=lambda seats, options, rng: Quiz(options.deck(rng), options.seconds, options.pause),
    bots={"easy": bots.easy, "hard": bots.hard},
    scores=lambda view: view.scores,
    disguise=Quiz.disguise,
    drop_in=True,
)
