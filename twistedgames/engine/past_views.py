"""Lag compensation: the views of the last moments, so that a command can be judged by one.

A client draws all but its own player between two states that it has received, and says with each
command which step that was. The views follow from the inputs, so a replay finds the same ones.
"""

from collections import deque
from collections.abc import Iterable
from math import ceil
from typing import Any, Final

from msgspec import msgpack

from twistedgames.api import AnyGame
from twistedgames.engine.coordinates import coordinates

MAX_REWIND_SECONDS: Final = 0.25


class PastViews:
    def __init__(self, game: AnyGame) -> None:
        self._game = game
        self._reach = MAX_REWIND_SECONDS * game.steps_per_second
        self.kept: deque[dict[int, bytes]] = deque(maxlen=ceil(self._reach) + 1)
        """After each of the last ticks, by seat. Encoded, as the rules may change a view."""

    def keep(self, rules: Any, seats: Iterable[int]) -> None:
        if self._game.shared_view:
            self.kept.append(dict.fromkeys(seats, msgpack.encode(rules.view(None))))
        else:
            self.kept.append({seat: msgpack.encode(rules.view(seat)) for seat in seats})

    def forget(self, seat: int) -> None:
        for views in self.kept:
            views.pop(seat, None)

    def allowed(self, seat: int, claimed: float | None, step: int) -> float | None:
        """The step nearest to a claimed one that may be used at `step`; None for the present."""
        known = sum(seat in views for views in self.kept)
        if claimed is None or not known or not claimed <= step:
            return None
        return max(claimed, step - min(self._reach, known - 1))

    def view(self, seat: int, steps_back: float) -> Any:
        """Between two steps, its `Coordinate`s are on their way from one to the other."""
        whole = ceil(steps_back)
        before = self._decode(seat, whole)
        if whole == steps_back:
            return before
        return coordinates(self._game.view).between(
            before, self._decode(seat, whole - 1), whole - steps_back
        )

    def _decode(self, seat: int, steps_back: int) -> Any:
        return msgpack.decode(self.kept[-1 - steps_back][seat], type=self._game.view)
