"""The only randomness that rules may use."""

from collections.abc import MutableSequence, Sequence
from hashlib import blake2b
from typing import TypeVar

from attrs import define, field

T = TypeVar("T")


@define
class Rng:
    """A random sequence that is the same on every machine and every Python.

    Draw number n is a keyed hash of n. So the state is two plain values that fit in a
    checkpoint, and the cards a player has seen say nothing about the rest of the deck.
    """

    seed: bytes = field(repr=False)
    draws: int = 0

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit - 1`."""
        if limit < 1:
            raise ValueError(f"there is no whole number from 0 to {limit - 1}")
        digest = blake2b(self.draws.to_bytes(8), key=self.seed, digest_size=16).digest()
        self.draws += 1
        # With 128 bits, the remainder's bias is far too small to observe.
        return int.from_bytes(digest) % limit

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def choice(self, items: Sequence[T]) -> T:
        """One of the items."""
        return items[self.below(len(items))]

    def shuffle(self, items: MutableSequence[T]) -> None:
        """Put the items in a random order, in place."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]
