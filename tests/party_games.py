"""Small games that between them use all of the optional API."""

from typing import Annotated, Literal

from attrs import Factory, define, evolve, frozen
from msgspec import Struct

from twistedgames.api import (
    TICK,
    Ask,
    Coordinate,
    Game,
    Illegal,
    Meta,
    NoOptions,
    Over,
    Secret,
    who,
)


@frozen
class Bid:
    coins: Annotated[int, Meta(ge=0, le=9)]


@frozen
class Shout:
    """`cap` forbids bids over `n`. `hurry` ends the ask, and `quit` the match."""

    what: Literal["note", "cap", "hurry", "quit", "cheat"]
    n: int = 0
    text: str = ""


@define
class Purse:
    coins: int = 0
    visits: int = 0


@frozen
class FairOptions:
    rounds: int = 3
    seconds: float | None = 10
    pause: float = 2
    lots: Annotated[str, Secret, Meta(title="Lots")] = "a built-in teapot"

    def __attrs_post_init__(self):
        if "?" in self.lots:
            raise Illegal(f"Line 1: {self.lots} is no lot.")


@frozen
class FairView:
    round: int
    coins: dict[int, int]
    cap: int
    notes: tuple[tuple[int, int, int], ...]
    times: dict[int, int]
    teams: dict[int, int | None]


@define
class Fair:
    """Each round, everyone gains what they bid. Then there is a pause."""

    options: FairOptions
    purses: dict[int, Purse] = Factory(dict)
    teams: dict[int, int | None] = Factory(dict)
    notes: list[tuple[int, int, int]] = Factory(list)
    times: dict[int, int] = Factory(dict)
    round: int = 0
    cap: int = 9
    pausing: bool = False
    hurried: bool = False

    def pending(self):
        if self.round >= self.options.rounds:
            return Over.by_score(self.view(None).coins)
        if self.pausing:
            return Ask((), seconds=self.options.pause)
        return Ask(tuple(self.purses), seconds=0 if self.hurried else self.options.seconds)

    def check(self, seat, action):
        if action.coins > self.cap:
            raise Illegal("That is over the cap.")

    def step(self, actions):
        self.round += self.pausing
        self.pausing, self.hurried = not self.pausing, False
        if self.pausing:
            self.times = actions.ms
        for seat, bid in actions.items():
            self.purses[seat].coins += bid.coins
        return [f"{who(seat)} gains {bid.coins}" for seat, bid in actions.items()]

    def on_command(self, seat, command, ms):
        match command.what:
            case "cheat":
                raise Illegal("No cheating.")
            case "note":
                self.notes.append((seat, command.n, ms))
            case "cap":
                self.cap = max(0, command.n)
            case "hurry":
                self.hurried = True
            case "quit":
                self.round = self.options.rounds
                return [f"{who(seat)} calls it a day"]
        return None

    def on_join(self, seat, player):
        self.purses[seat], self.teams[seat] = player.profile, player.team
        player.profile.visits += 1
        return [f"{who(seat)} arrives"]

    def on_leave(self, seat):
        del self.purses[seat]
        return [f"{who(seat)} goes"]

    def profile(self, seat):
        return self.purses[seat]

    def view(self, seat):
        coins = {seat: purse.coins for seat, purse in self.purses.items()}
        notes = tuple(self.notes[-200:])
        return FairView(self.round, coins, self.cap, notes, dict(self.times), dict(self.teams))


def chatty(view, seat, random):
    noted = (seat, view.round) in [note[:2] for note in view.notes]
    return Bid(min(1, view.cap)) if noted else Shout("note", view.round)


fair = Game(
    name="fair",
    version=1,
    title="Fair",
    seats=range(1, 5),
    options=FairOptions,
    action=Bid,
    command=Shout,
    view=FairView,
    start=lambda seats, options, rng: Fair(options),
    bots={
        "easy": lambda view, seat, random: Bid(min(1, view.cap)),
        "chatty": chatty,
    },
    scores=lambda view: view.coins,
    shared_view=True,
    drop_in=True,
    profile=Purse,
)
league = evolve(fair, name="league", seats=range(2, 5), drop_in=False, teams=2)


class Loose(Fair):
    """It holds something that no checkpoint could."""

    def __init__(self, options):
        super().__init__(options)
        self.gadget = (number for number in range(3))


loose = evolve(
    fair, name="loose", checkpoints=False, start=lambda seats, options, rng: Loose(options)
)

SPEED, BODY = 300, 32


@frozen
class Run:
    way: Literal[-1, 0, 1] = 0


class Fire(Struct, frozen=True):
    x: int


@frozen
class RangeView:
    places: dict[int, Coordinate]
    shots: int
    hits: int
    rate: int


@define
class Range:
    """Everyone runs along a line, and shoots at the others."""

    rate: int
    places: dict[int, int] = Factory(dict)
    shots: int = 0
    hits: int = 0
    steps: int = 0

    def pending(self):
        return TICK if self.steps < 120 * self.rate else Over.by_score(self.places)

    def check(self, seat, action):
        pass

    def step(self, actions):
        self.steps += 1
        for seat, run in actions.items():
            self.places[seat] += run.way * SPEED // self.rate

    def on_join(self, seat, player):
        self.places[seat] = 0

    def on_leave(self, seat):
        del self.places[seat]

    def on_command(self, seat, fire, ms, seen):
        self.shots += 1
        others = (x for other, x in seen.places.items() if other != seat)
        self.hits += any(abs(x - fire.x) <= BODY // 2 for x in others)

    def view(self, seat):
        return RangeView(self.places, self.shots, self.hits, self.rate)


def run_on(view, seat, action):
    if seat is None or action is None or seat not in view.places:
        return view
    x = view.places[seat] + action.way * SPEED // view.rate
    return evolve(view, places={**view.places, seat: x})


def shooting_range(rate):
    return Game(
        name=f"range{rate}",
        version=1,
        title="Range",
        seats=range(1, 5),
        options=NoOptions,
        action=Run,
        command=Fire,
        view=RangeView,
        start=lambda seats, options, rng: Range(rate),
        bots={"easy": lambda view, seat, random: random.choice([Run(-1), Run(1), Fire(0)])},
        predict=run_on,
        shared_view=True,
        steps_per_second=rate,
        lag_compensation=True,
        drop_in=True,
    )


range60, range20 = shooting_range(60), shooting_range(20)
GAMES = [fair, league, loose, range60, range20]
