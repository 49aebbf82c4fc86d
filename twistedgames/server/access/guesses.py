"""A limit on wrong answers, for secrets that are short enough to search for."""

import math
from collections.abc import Hashable

from twisted.internet.interfaces import IReactorTime

from twistedgames.server.limits import Limits
from twistedgames.server.timing.rate_limit import KeyedRateLimit
from twistedgames.wire.errors import Code, Refusal


class Guesses:
    """Past the limit a right answer is refused too, or the refusals would tell them apart."""

    def __init__(self, clock: IReactorTime, limits: Limits, at: str) -> None:
        self._clock, self._limits, self._at = clock, limits, at
        self._misses = KeyedRateLimit()

    def require_some_left(self, guesser: Hashable) -> None:
        if wait := self._misses.wait(guesser, *self._terms()):
            message = f"Too many wrong {self._at}. Try again in {math.ceil(wait)} s."
            raise Refusal(Code.TOO_FAST, message)

    def missed(self, guesser: Hashable) -> None:
        self._misses.take(guesser, *self._terms())

    def _terms(self) -> tuple[float, float, int]:
        limits = self._limits
        return self._clock.seconds(), limits.guesses_per_minute / 60, limits.guess_burst
