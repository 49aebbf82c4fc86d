"""The time that a check may take, and its shares."""

import time
from math import inf
from typing import Self

from attrs import evolve, frozen

from twistedgames.testing.conformance.timing import Timer


@frozen
class Budget:
    _ends: float = inf
    _timer: Timer = time.monotonic

    @classmethod
    def of(cls, seconds: float | None, timer: Timer = time.monotonic) -> Self:
        return cls(inf if seconds is None else timer() + seconds, timer)

    @property
    def left(self) -> float:
        return max(0, self._ends - self._timer())

    def share(self, part: float) -> Self:
        """Of what is left. Whatever it does not use stays with the whole."""
        return evolve(self, ends=self._timer() + self.left * part)
