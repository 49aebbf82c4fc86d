"""Whether a step fits the tick, on a machine that may be busy with other things."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from twistedgames.api import STEPS_PER_SECOND
from twistedgames.testing.conformance.failure import Check, CheckFailed
from twistedgames.testing.conformance.position import Position

Timer: TypeAlias = Callable[[], float]

TICK_SECONDS = 1 / STEPS_PER_SECOND
# What seemed slow is timed again, and only the best of these counts.
TRIES = 5


def confirm_slow_step(position: Position, actions: Mapping[int, Any], timer: Timer) -> None:
    best = min(_time_step(position, actions, timer) for _ in range(TRIES))
    if best > TICK_SECONDS:
        raise CheckFailed(
            Check.TICK,
            f"step, pending and view took {best * 1000:.1f} ms at best, and a tick is "
            f"{TICK_SECONDS * 1000:.1f} ms.",
            "Every room on a daemon waits while one steps. Work out tables when the module is "
            "imported, spread long work over several steps, and leave searching to the bots.",
        )


def _time_step(position: Position, actions: Mapping[int, Any], timer: Timer) -> float:
    rules = position.restore()
    began = timer()
    rules.step(dict(actions))
    rules.pending()
    rules.view(None)
    return timer() - began
