"""A game whose view has every shape, changes at random, and is made of the rules' own lists."""

from random import Random
from typing import Any

from attrs import Factory, define, frozen
from msgspec import Struct, json

from twistedgames.api import TICK, Game, Rng


@define
class Thing:
    x: int
    y: float
    bag: list[str]


class Mark(Struct, tag="mark"):
    note: bytes | None


@define
class Scenery:
    grid: list[list[int]]
    things: dict[int, Thing]
    trail: list[tuple[int, Mark]]
    order: dict[str, Any]
    secret: str = ""


@frozen
class Size:
    things: int = 20
    changes: int = 3
    """In each step."""


def scenery(things):
    return Scenery(
        [[0] * 12 for _ in range(things // 2)],
        {key: Thing(1000 + 7 * key, key / 4, []) for key in range(things)},
        [],
        {"a": 1, "b": 0, "é": None},
    )


def canonical(view):
    """A view's JSON, with the fields of its classes in msgspec's order."""
    return json.encode(json.decode(view, type=Scenery))


def drift(world, random):
    """One change, in place."""
    things, trail = world.things, world.trail
    thing = random.choice([*things.values()] or [Thing(0, 0.0, [])])
    match random.randrange(10):
        case 0 if world.grid:
            random.choice(world.grid)[random.randrange(12)] = random.choice((0, 1, 300, -70_000))
        case 1:
            things[random.randrange(2000)] = Thing(random.randrange(2**40), -0.5, ["new"])
        case 2 if things:
            del things[random.choice([*things])]
        case 3:
            thing.bag[:] = [*thing.bag[-2:], "ü" * random.randrange(20)]
        case 4:
            mark = Mark(random.choice((None, random.randbytes(3))))
            trail.insert(random.randint(0, len(trail)), (random.randrange(999), mark))
        case 5:
            del trail[: random.randrange(3)]
        case 6:
            # Values and orders that Python counts as equal, and a client does not.
            key = random.choice([*world.order])
            del world.order[key]
            world.order[key] = random.choice((0, False, 1, True, [], {}, [[1]]))
        case _:
            thing.x += random.randint(-200, 200)
            thing.y = random.randrange(1000) / 8


@define
class Drifting:
    rng: Rng
    changes: int
    world: Scenery
    secrets: dict[int, str] = Factory(dict)

    def pending(self):
        return TICK

    def check(self, seat, action):
        pass

    def on_join(self, seat, player):
        self.secrets[seat] = f"secret {self.rng.below(2**64):020}"

    def on_leave(self, seat):
        del self.secrets[seat]

    def step(self, actions):
        random = Random(self.rng.below(2**32))
        for _ in range(self.changes):
            drift(self.world, random)

    def view(self, seat):
        world = self.world
        return Scenery(
            world.grid, world.things, world.trail, world.order, self.secrets.get(seat, "")
        )


@frozen
class Nudge:
    by: int


drifting = Game(
    name="drifting",
    version=1,
    title="Drifting",
    seats=range(1, 5),
    options=Size,
    action=Nudge,
    view=Scenery,
    start=lambda seats, size, rng: Drifting(rng, size.changes, scenery(size.things)),
    bots={"easy": lambda view, seat, random: Nudge(0)},
    steps_per_second=20,
    drop_in=True,
)
