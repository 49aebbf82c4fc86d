"""One sound game, and many that each have one thing wrong, for the conformance check."""

import random
from collections.abc import Callable
from typing import Annotated

from attrs import Factory, define, evolve, frozen

from twistedgames.api import TICK, Ask, Game, Illegal, Meta, NoOptions, Over, Rng, who


@frozen
class Move:
    by: Annotated[int, Meta(ge=0, le=3)]


@frozen
class Sight:
    places: tuple[int, ...]
    card: int | None = None
    note: str = ""


@define
class Race:
    """To 12, in turns. Each seat also holds a secret card."""

    rng: Rng
    places: list[int]
    cards: list[int]
    steps: int = 0

    @classmethod
    def start(cls, seats, options, rng):
        return cls(rng, [0] * seats, [rng.below(100) for _ in range(seats)])

    def pending(self):
        if max(self.places) >= 12:
            return Over.by_score(self.places)
        return Ask((self.steps % len(self.places),))

    def check(self, seat, action):
        if action.by == 0:
            raise Illegal("Move.")

    def step(self, actions):
        self.steps += 1
        for seat, action in actions.items():
            self.places[seat] += action.by
        return [f"{who(seat)} moves" for seat in actions]

    def view(self, seat):
        return Sight(tuple(self.places), None if seat is None else self.cards[seat])


@define
class Sprint(Race):
    """In real time, for 200 steps."""

    def pending(self):
        return TICK if self.steps < 200 else Over.by_score(self.places)

    def step(self, actions):
        Race.step(self, actions)


def disguise(rules, seat, chance):
    for other in range(len(rules.cards)):
        if other != seat:
            rules.cards[other] = chance.randrange(100)


def predict(view, seat, action, lag=0):
    places = list(view.places)
    if action is not None:
        places[seat] += action.by + lag
    return evolve(view, places=tuple(places))


sound = Game(
    name="race",
    version=1,
    title="Race",
    seats=range(2, 4),
    options=NoOptions,
    action=Move,
    view=Sight,
    start=Race.start,
    bots={"easy": lambda view, seat, chance: Move(chance.randint(1, 2))},
    disguise=disguise,
)
sprint = evolve(sound, start=Sprint.start, predict=predict)


def with_rules(base=Race, **methods):
    """The sound game, with these methods in place of its own."""
    rules = define(type(base.__name__, (base,), methods), slots=False)
    return evolve(sound if base is Race else sprint, start=rules.start)


def after_step(deed: Callable, base=Race):
    def step(self, actions):
        story = base.step(self, actions)
        deed(self)
        return story

    return with_rules(base, step=step)


def noting(note: Callable):
    return with_rules(view=lambda self, seat: evolve(Race.view(self, seat), note=note(self)))


@define
class Aliased(Race):
    rows: list[list[int]] = Factory(lambda: [[0]] * 2)

    def step(self, actions):
        self.rows[0][0] += 1
        return Race.step(self, actions)


class Unannotated:
    def __init__(self, seats, options, rng):
        race = Race.start(seats, options, rng)
        self.pending, self.check = race.pending, race.check
        self.step, self.view = race.step, race.view


def _deal_from_random(seats, options, rng):
    return Race(rng, [0] * seats, [random.randrange(10**9) for _ in range(seats)])


deals_from_random = evolve(sound, start=_deal_from_random)
depends_on_set_order = noting(lambda rules: "".join(set("abcdefghijklmnop")))
