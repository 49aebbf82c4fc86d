"""A limit on wrong answers, for secrets that are short enough to search for."""

import math
from collections.abc import Hashable

from twistedgames.server.resources import Resources
from twistedgames.server.timing.rate_limit import KeyedRateLimit
from twistedgames.wire.errors import Code, Refusal


class Guesses:
    """Past the limit a right answer is refused too, or the refusals would tell them apart."""

    def __init__(self, resources: Resources, at: str) -> None:
        self._resources = resources
        self._at = at
        self._budgets = KeyedRateLimit()

    def require_some_left(self, guesser: Hashable) -> None:
        if wait := self._budgets.wait(guesser, *self._terms()):
            message = f"Too many wrong {self._at}. Try again in {math.ceil(wait)} s."
            raise Refusal(Code.TOO_FAST, message)

    def missed(self, guesser: Hashable) -> None:
        self._budgets.take(guesser, *self._terms())

    def _terms(self) -> tuple[float, float, int]:
        limits = self._resources.limits
        return self._resources.clock.seconds(), limits.guesses_per_minute / 60, limits.guess_burst
