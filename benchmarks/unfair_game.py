"""A game that misbehaves as its options say. The stress benchmark's daemon loads this file."""

import asyncio
import time
from collections.abc import Mapping
from random import Random
from typing import Literal, Self

from attrs import Factory, define, frozen

from twistedgames.api import TICK, Ask, Game, Rng, Tick

Fault = Literal["loops", "slow", "grows", "huge_view", "cancels", "bot_hangs"]


@frozen
class Options:
    fault: Fault = "slow"


@frozen
class Wait:
    pass


@frozen
class View:
    fault: Fault
    padding: str


@define
class Unfair:
    fault: Fault
    hoard: list[bytes] = Factory(list)

    @classmethod
    def start(cls, seats: int, options: Options, rng: Rng) -> Self:
        return cls(options.fault)

    def pending(self) -> Ask | Tick:
        return Ask((1,)) if self.fault == "bot_hangs" else TICK

    def check(self, seat: int, action: Wait) -> None:
        """Any action will do."""

    def step(self, actions: Mapping[int, Wait]) -> None:
        until = time.perf_counter() + 0.02 * (self.fault == "slow")
        while self.fault == "loops" or time.perf_counter() < until:
            pass
        if self.fault == "grows":
            self.hoard.append(bytes(10_000))
        if self.fault == "cancels":
            raise asyncio.CancelledError

    def view(self, seat: int | None) -> View:
        return View(self.fault, "x" * 2**21 * (self.fault == "huge_view"))


def bot(view: View, seat: int, random: Random) -> Wait:
    while view.fault == "bot_hangs":
        pass
    return Wait()


game = Game(
    name="unfair",
    version=1,
    title="Unfair",
    seats=range(2, 3),
    options=Options,
    action=Wait,
    view=View,
    start=Unfair.start,
    bots={"easy": bot},
)
