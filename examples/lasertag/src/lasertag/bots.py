"""Bots that circle the nearest rival, and fire when no pillar is in the way."""

from math import dist
from random import Random

from lasertag.arena import BODY, HEIGHT, WIDTH, beam
from lasertag.rules import SHOT, Fire, Run, View, Way, rivals

DISTANCE = 220


def easy(view: View, seat: int, random: Random) -> Run | Fire:
    return _play(view, seat, random, eagerness=0.04, wobble=3 * BODY)


def hard(view: View, seat: int, random: Random) -> Run | Fire:
    return _play(view, seat, random, eagerness=0.08, wobble=3 * BODY // 2)


def _play(view: View, seat: int, random: Random, eagerness: float, wobble: int) -> Run | Fire:
    me = view.runners[seat]
    targets = rivals(view, me.team)
    x, y = min(targets.values(), key=lambda at: dist(at, me.at), default=(WIDTH // 2, HEIGHT // 2))
    in_sight = beam(me.at, (x, y), targets)[1] is not None
    if in_sight and not me.out and me.battery >= SHOT and random.random() < eagerness:
        return Fire(x + random.randint(-wobble, wobble), y + random.randint(-wobble, wobble))
    dx, dy = x - me.at[0], y - me.at[1]
    apart = dist((x, y), me.at) or 1
    closer = max(-1, min(1.5, (apart - DISTANCE) / 60))
    around = 1 if (view.seconds_left + seat) % 5 < 3 else -1
    return Run(_way((closer * dx - around * dy) / apart), _way((closer * dy + around * dx) / apart))


def _way(share: float) -> Way:
    return 1 if share > 0.4 else -1 if share < -0.4 else 0
