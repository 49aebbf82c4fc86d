"""Whether a step fits the tick, on a machine that may be busy with other things."""

from collections.abc import Callable
from typing import Any, TypeAlias

from twistedgames.api import STEPS_PER_SECOND, AnyGame
from twistedgames.engine.replay import Replay
from twistedgames.testing.conformance.failure import Check, CheckFailed

Timer: TypeAlias = Callable[[], float]

# Whatever the game's own rate: other rooms tick this often.
TICK_SECONDS = 1 / STEPS_PER_SECOND
# What seemed slow is timed again, and only the best of these counts.
TRIES = 5


def slow_step(
    game: AnyGame, replay: Replay[Any, Any], suspects: set[int], timer: Timer
) -> tuple[int, CheckFailed] | None:
    """The first step or hook that is slow every time. `suspects` count a replay's pauses from 1."""
    best = dict.fromkeys(suspects, (float("inf"), 0))
    for _ in range(TRIES):
        match = replay.start(game)
        playing = replay.play(match)
        for index in range(1, max(best) + 1):
            step, began = match.step, timer()
            next(playing)
            if index in best:
                match.view(None)
                best[index] = min(best[index], (timer() - began, step))
        if not (best := {index: took for index, took in best.items() if took[0] > TICK_SECONDS}):
            return None
    seconds, step = best[min(best)]
    return step, CheckFailed(
        Check.TICK,
        f"A step or a hook, with pending and view, took {seconds * 1000:.1f} ms at best, and a "
        f"tick is {TICK_SECONDS * 1000:.1f} ms.",
        "Every room on a daemon waits while one steps. Work out tables when the module is "
        "imported, spread long work over several steps, and leave searching to the bots.",
    )
