"""What to draw of a game with lag compensation.

A guess about where others are going cannot be checked afterwards, and their true past can. So the
world is drawn a moment ago, between two states, and each command says which moment. Only what
`predict` moves, the player's own part, is drawn ahead.
"""

from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from twistedgames.api import AnyGame
from twistedgames.client.match.smoothing import Smoother
from twistedgames.client.match.timeline import Timeline
from twistedgames.engine.coordinates import Path, coordinates
from twistedgames.wire.datagrams import steps_per_state

# Beyond the time between two states: enough for one of 30 a second to be lost.
SPARE_SECONDS = 0.035
# Once the player's own part has stood still this long, its past is the same as its future.
OWN_SECONDS = 1.0
# A picture older than this is not what the player is aiming by.
STALE_SECONDS = 0.25
_STATES = 16


class _State(NamedTuple):
    step: int
    view: Any
    coordinates: dict[Path, float]


class Interpolation:
    def __init__(self, game: AnyGame, smoother: Smoother) -> None:
        rate = game.steps_per_second
        self._delay = steps_per_state(rate) + SPARE_SECONDS * rate
        self._coordinates = coordinates(game.view)
        self._smoother = smoother
        self._timeline = Timeline(rate)
        self._states: deque[_State] = deque(maxlen=_STATES)
        self._own_until: dict[Path, float] = {}
        self._seen, self._seen_at = 0.0, float("-inf")

    def heard(self, step: int, view: object, now: float) -> None:
        if self._states and self._states[-1].step == step:
            self._states.pop()
        self._states.append(_State(step, view, self._coordinates.read(view)))
        self._timeline.heard(step, now, -self._delay)

    def seen(self, now: float) -> float | None:
        """The step of the picture that is on the screen, if there is one."""
        return self._seen if now - self._seen_at < STALE_SECONDS else None

    def own(self, guess: Mapping[Path, float], now: float) -> set[Path]:
        """The coordinates that prediction has lately moved from the newest state's."""
        newest = self._states[-1].coordinates
        until = {path: at for path, at in self._own_until.items() if at > now}
        moved = (path for path, value in guess.items() if value != newest.get(path, value))
        self._own_until = until | dict.fromkeys(moved, now + OWN_SECONDS)
        return self._own_until.keys() & guess.keys()

    def world(self, now: float) -> tuple[Any, dict[Path, float]]:
        """The view to draw, and the coordinates to put into it."""
        states = self._states
        step = max(states[0].step, min(self._timeline.at(now), states[-1].step))
        self._seen, self._seen_at = round(step, 2), now
        before = next(state for state in reversed(states) if state.step <= step)
        after = next(state for state in states if state.step >= step)
        steps = after.step - before.step or 1
        fraction = (step - before.step) / steps
        return before.view, self._smoother.between(
            before.coordinates, after.coordinates, fraction, steps
        )
