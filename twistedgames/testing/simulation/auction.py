"""A game for the paths that no built-in game takes: it asks, ticks and keeps secrets, by turns."""

from collections.abc import Mapping
from random import Random
from typing import Annotated, Self

from attrs import define, frozen

from twistedgames.api import TICK, Ask, Game, Meta, NoOptions, Over, Rng, Story, Tick, who

_ROUND_STEPS = 220
_ROUNDS = 3


@frozen
class Bid:
    amount: Annotated[int, Meta(ge=0, le=9)]


@frozen
class AuctionView:
    scores: tuple[int, ...]
    luck: int | None


@define
class Auction:
    """Each round opens with sealed bids, and then every tick pays for the bid that is held."""

    rng: Rng
    scores: list[int]
    luck: list[int]
    clock: int = 0

    @classmethod
    def start(cls, seats: int, options: NoOptions, rng: Rng) -> Self:
        return cls(rng, [0] * seats, [rng.below(1_000_000) for _ in range(seats)])

    def pending(self) -> Ask | Tick | Over:
        if self.clock == _ROUNDS * _ROUND_STEPS:
            return Over.by_score(self.scores)
        return TICK if self.clock % _ROUND_STEPS else Ask(tuple(range(len(self.scores))))

    def check(self, seat: int, action: Bid) -> None:
        """Any bid will do."""

    def step(self, actions: Mapping[int, Bid]) -> Story:
        self.clock += 1
        for seat, bid in actions.items():
            self.scores[seat] += (bid.amount + self.luck[seat] + self.rng.below(3)) % 10
        return None if self.clock % _ROUND_STEPS else [f"{who(0)} has {self.scores[0]}"]

    def view(self, seat: int | None) -> AuctionView:
        return AuctionView(tuple(self.scores), None if seat is None else self.luck[seat])


def _bid(view: AuctionView, seat: int, random: Random) -> Bid:
    return Bid(random.randrange(10))


game = Game(
    name="auction",
    version=1,
    title="Auction",
    seats=range(2, 5),
    options=NoOptions,
    action=Bid,
    view=AuctionView,
    start=Auction.start,
    bots={"easy": _bid},
    scores=lambda view: view.scores,
)
