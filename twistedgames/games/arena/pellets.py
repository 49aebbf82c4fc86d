"""The pellets, kept so that a look around costs the same however large the arena is."""

from bisect import bisect_left, insort
from itertools import chain
from typing import Final, Self

from attrs import define

from twistedgames.api import Rng
from twistedgames.games.arena.world import Pellet

STRIP: Final = 200


@define
class Pellets:
    size: int
    strips: list[list[Pellet]]
    """From top to bottom, each `STRIP` high and sorted from left to right."""

    @classmethod
    def scattered(cls, size: int, count: int, rng: Rng) -> Self:
        pellets = cls(size, [[] for _ in range(0, size, STRIP)])
        pellets.sow(count, rng)
        return pellets

    def sow(self, count: int, rng: Rng) -> None:
        for _ in range(count):
            x, y = divmod(rng.below(self.size**2), self.size)
            insort(self.strips[y // STRIP], (x, y))

    def everywhere(self) -> list[Pellet]:
        return list(chain.from_iterable(self.strips))

    def within(self, left: int, top: int, side: int) -> list[Pellet]:
        """Those in a square whose top and side are whole strips."""
        found: list[Pellet] = []
        first, beyond = (left,), (left + side,)
        for strip in self.strips[max(0, top // STRIP) : (top + side) // STRIP]:
            found += strip[bisect_left(strip, first) : bisect_left(strip, beyond)]
        return found

    def eat(self, x: int, y: int, reach: int) -> int:
        """Remove those in a circle, and say how many there were."""
        eaten, first, right = 0, (x - reach,), x + reach
        for strip in self.strips[max(0, (y - reach) // STRIP) : (y + reach) // STRIP + 1]:
            index = bisect_left(strip, first)
            while index < len(strip) and (pellet := strip[index])[0] <= right:
                if (pellet[0] - x) ** 2 + (pellet[1] - y) ** 2 <= reach * reach:
                    del strip[index]
                    eaten += 1
                else:
                    index += 1
        return eaten
