"""Whether what a player sees is what they hit: the laser tag example on the seeded network.

    PYTHONPATH=examples/lasertag/src python -m benchmarks.aim [--round-trip MS] [--loss PERCENT]

Both players draw 60 frames a second. The target runs across the line of fire, and turns round
every 0.2 to 0.7 s. The other aims by the last frame alone, and clicks between two frames.
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from math import dist
from random import Random
from typing import NamedTuple

from attrs import Factory, define, evolve

from lasertag import game
from lasertag.arena import BODY, Spot, beam
from lasertag.rules import Fire, LaserTag, Run, View, Way
from twistedgames.api import Player, Story
from twistedgames.client import Playing
from twistedgames.testing import Weather, World
from twistedgames.wire.requests import Create, Join, Ready

FRAME_SECONDS = 1 / 60
PLACES = (260, 300), (540, 300)
# How far to the side of the drawn target's centre each kind of shot is aimed.
AIMS: dict[str, Callable[[Random], float]] = {
    "at the drawn target's centre": lambda random: 0,
    "anywhere on the drawn target": lambda random: random.uniform(1 - BODY, BODY - 1),
    "a body's width beside it": lambda random: random.choice((-2, 2)) * BODY,
}


class Findings(NamedTuple):
    hits: int
    fired_once: int
    """The clicks that became exactly one shot."""


@define
class Range(LaserTag):
    """The example's rules, but the two stand in the open and nobody is ever tagged out."""

    compensated: bool = True
    fired: list[tuple[int, int]] = Factory(list)

    def on_join(self, seat: int, player: Player) -> None:
        super().on_join(seat, player)
        self.runners[seat] = evolve(self.runners[seat], at=PLACES[seat], shields=10**6, out=0)

    def on_command(self, seat: int, fire: Fire, ms: int, seen: View) -> Story:
        before = self.runners[seat].tally.shots
        story = super().on_command(seat, fire, ms, seen if self.compensated else self.view(None))
        self.fired += [(fire.x, fire.y)] * (self.runners[seat].tally.shots - before)
        return story


def measure(
    weather: Weather, aim: str, shots: int, seed: int = 0, *, compensated: bool = True
) -> Findings:
    rules, random = Range(goal=1, seconds=10**6, compensated=compensated), Random(seed)
    world = World([evolve(game, start=lambda *_: rules)], seed=seed, weather=weather)
    shooter, target = _seated(world)
    _dodge(world, target, random, 1)
    clicks: list[Spot] = []
    next_click = world.clock.seconds() + 1
    while len(clicks) < shots:
        target.frame()
        here, there = (runner.at for runner in shooter.frame().runners)
        into_frame = random.uniform(0, FRAME_SECONDS)
        world.run(into_frame)
        point = _beside(here, there, AIMS[aim](random))
        # Only if no pillar hides that point.
        if world.clock.seconds() > next_click and beam(here, point, {1: point})[1] is not None:
            shooter.command(Fire(*point))
            clicks.append(point)
            next_click = world.clock.seconds() + random.uniform(0.45, 0.7)
        world.run(FRAME_SECONDS - into_frame)
    world.run(2)
    sent, fired = Counter(clicks), Counter(rules.fired)
    once = sum(count for point, count in sent.items() if fired[point] == count)
    return Findings(rules.runners[0].tally.hits, once)


def _seated(world: World) -> tuple[Playing, Playing]:
    ada, bo = world.client("Ada"), world.client("Bo")
    world.run_until(lambda: ada.welcome and bo.welcome)
    ada.send(Create(game.name))
    world.run_until(lambda: ada.room)
    assert ada.room is not None
    bo.send(Join(ada.room.room))
    ada.send(Ready())
    bo.send(Ready())
    world.run_until(lambda: ada.match and bo.match)
    assert ada.match is not None and bo.match is not None
    return ada.match, bo.match


def _dodge(world: World, target: Playing, random: Random, way: Way) -> None:
    """Of two random times, the longer goes to a run back towards the middle."""
    target.steer(Run(0, way))
    homeward = (PLACES[1][1] - target.frame().runners[1].at[1]) * way > 0
    seconds = (max if homeward else min)(random.uniform(0.2, 0.7) for _ in range(2))
    world.clock.callLater(seconds, _dodge, world, target, random, -way)


def _beside(here: Spot, there: Spot, offset: float) -> Spot:
    share = offset / dist(here, there)
    dx, dy = there[0] - here[0], there[1] - here[1]
    return round(there[0] - dy * share), round(there[1] + dx * share)


def weather_of(round_trip: float = 100, jitter: float = 20, loss: float = 5) -> Weather:
    delay = max(0, round_trip - jitter) / 2000
    return Weather(delay=delay, jitter=jitter / 1000, loss=loss / 100)


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--round-trip", type=float, default=100, metavar="MS")
    parser.add_argument("--jitter", type=float, default=20, metavar="MS", help="each way")
    parser.add_argument("--loss", type=float, default=5, metavar="PERCENT", help="each way")
    parser.add_argument("--shots", type=int, default=300, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    weather, shots = weather_of(options.round_trip, options.jitter, options.loss), options.shots
    print(f"{f'of {shots} shots aimed':32}{'hit':>6}{'fired once':>12}{'hit, judged now':>17}")
    for aim in AIMS:
        seen, now = (
            measure(weather, aim, shots, options.seed, compensated=c) for c in (True, False)
        )
        print(f"{aim:32}{seen.hits:6}{seen.fired_once:12}{now.hits:17}")


if __name__ == "__main__":
    main()
