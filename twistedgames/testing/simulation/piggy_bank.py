"""A game for the paths that the auction leaves: arrivals, timed asks, commands and profiles."""

from collections.abc import Mapping
from random import Random

from attrs import Factory, define, frozen

from twistedgames.api import Ask, Game, NoOptions, Over, Player

_ROUNDS = 8


@frozen
class Nod:
    pass


@frozen
class Deposit:
    coin: int
    """No two are alike, so one that took effect twice is seen."""


@frozen
class Savings:
    visits: int = 0


@frozen
class BankView:
    coins: dict[int, int]
    rounds: int


@define
class PiggyBank:
    coins: dict[int, int] = Factory(dict)
    visits: dict[int, int] = Factory(dict)
    rounds: int = 0

    def pending(self) -> Ask | Over:
        if self.rounds == _ROUNDS:
            return Over.by_score(self.coins)
        return Ask(tuple(self.coins) if self.rounds % 2 else (), seconds=2)

    def check(self, seat: int, action: Nod) -> None:
        """There is only one."""

    def step(self, actions: Mapping[int, Nod]) -> None:
        self.rounds += 1

    def view(self, seat: int | None) -> BankView:
        return BankView(dict(self.coins), self.rounds)

    def on_join(self, seat: int, player: Player) -> None:
        self.coins[seat], self.visits[seat] = 0, player.profile.visits

    def on_leave(self, seat: int) -> None:
        del self.coins[seat], self.visits[seat]

    def on_command(self, seat: int, command: Deposit, ms: int) -> None:
        self.coins[seat] += 1

    def profile(self, seat: int) -> Savings:
        return Savings(self.visits[seat] + 1)


def _nod(view: BankView, seat: int, random: Random) -> Nod:
    return Nod()


game = Game(
    name="piggy_bank",
    version=1,
    title="Piggy bank",
    seats=range(1, 5),
    options=NoOptions,
    action=Nod,
    view=BankView,
    start=lambda seats, options, rng: PiggyBank(),
    bots={"easy": _nod},
    command=Deposit,
    profile=Savings,
    drop_in=True,
)
