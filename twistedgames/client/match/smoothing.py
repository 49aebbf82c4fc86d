"""Turns steps and corrections into motion that looks continuous.

It knows nothing of a game's scale, so it learns how fast things really move. What goes much
further than that has been put somewhere, like a ball that is served, and is not glided there.
The coordinates of one point, or of one object, glide or jump together.
"""

from collections.abc import Mapping
from math import exp

from twistedgames.engine.coordinates import Path

# A correction is down to a third after this long.
GLIDE_SECONDS = 0.06
# A guess that went the opposite way is wrong by twice the distance.
_REACH = 2.5


class Smoother:
    def __init__(self) -> None:
        self._pace = 0.0
        """The most that any coordinate has moved in a step, twice running."""
        self._known: Mapping[Path, float] = {}
        self._speeds: dict[Path, float] = {}
        self._errors: dict[Path, float] = {}
        self._corrected_at = 0.0

    def learn(self, known: Mapping[Path, float], steps_on: int) -> None:
        """Take the coordinates of the server's newest state."""
        speeds = {path: abs(move) / steps_on for path, move in _moves(self._known, known).items()}
        steady = (min(speed, self._speeds.get(path, 0)) for path, speed in speeds.items())
        self._pace = max(self._pace, max(steady, default=0))
        self._known, self._speeds = known, speeds

    def between(
        self,
        before: Mapping[Path, float],
        after: Mapping[Path, float],
        fraction: float,
        steps: int = 1,
    ) -> dict[Path, float]:
        moves = self._without_jumps(_moves(before, after), steps)
        return {path: value + fraction * moves.get(path, 0) for path, value in before.items()}

    def differ(self, drawn: Mapping[Path, float], right: Mapping[Path, float]) -> bool:
        """By a whole unit, or in a world that is measured in fractions, by a part of a step."""
        least = min(1, self._pace / 4) or 1
        return any(abs(error) >= least for error in _moves(drawn, right).values())

    def correct(
        self, drawn: Mapping[Path, float], right: Mapping[Path, float], steps: float, now: float
    ) -> None:
        """A guess over this many steps was wrong: go on from what was drawn, and glide."""
        self._errors = self._without_jumps(_moves(right, self.glide(drawn, now)), steps)
        self._corrected_at = now

    def glide(self, right: Mapping[Path, float], now: float) -> dict[Path, float]:
        left = exp((self._corrected_at - now) / GLIDE_SECONDS) if self._errors else 0
        return {path: value + left * self._errors.get(path, 0) for path, value in right.items()}

    def _without_jumps(self, moves: dict[Path, float], steps: float) -> dict[Path, float]:
        reach = _REACH * self._pace * steps
        jumped = {path[:-1] for path, move in moves.items() if abs(move) > reach}
        return {path: move for path, move in moves.items() if move and path[:-1] not in jumped}


def _moves(before: Mapping[Path, float], after: Mapping[Path, float]) -> dict[Path, float]:
    return {path: after[path] - value for path, value in before.items() if path in after}
