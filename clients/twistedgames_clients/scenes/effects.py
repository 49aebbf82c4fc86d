"""Decoration that several scenes share."""

import math
from collections import deque
from random import Random
from typing import NamedTuple

from twistedgames.api import STEPS_PER_SECOND
from twistedgames_clients.scene import STAGE, Box, Canvas, Colour, Point, theme

_BURST_SECONDS = 0.6


class _Burst(NamedTuple):
    start: float
    at: Point
    colour: Colour
    reach: float
    flights: list[Point]


class Sparks:
    def __init__(self) -> None:
        self._bursts: deque[_Burst] = deque(maxlen=16)
        self._random = Random(0)

    def burst(self, now: float, at: Point, colour: Colour, reach: float = 50) -> None:
        chance = self._random.uniform
        polar = [(chance(0.3, 1) * reach, chance(0, math.tau)) for _ in range(int(reach / 4))]
        flights = [(far * math.cos(angle), far * math.sin(angle)) for far, angle in polar]
        self._bursts.append(_Burst(now, at, colour, reach, flights))

    def draw(self, canvas: Canvas, now: float) -> None:
        for start, (x, y), colour, reach, flights in self._bursts:
            if (age := (now - start) / _BURST_SECONDS) < 1:
                flown, faded = theme.ease(age), canvas.faded(1 - age)
                flash = Box.around((x, y), 2.4 * reach, 2.4 * reach)
                canvas.faded(0.8 - 2 * age).glow(flash, colour)
                for dx, dy in flights:
                    faded.circle((x + dx * flown, y + dy * flown), 3 - 2 * age, colour)


def countdown(canvas: Canvas, steps: int, y: float, advice: str) -> None:
    """The seconds before a match moves."""
    seconds = math.ceil(steps / STEPS_PER_SECOND)
    left = steps / STEPS_PER_SECOND - (seconds - 1)
    at = STAGE.cx, y - 14 * (1 - theme.ease(4 * (1 - left)))
    canvas.faded(3 * left).text(str(seconds), at, 84, bold=True, align="centre")
    canvas.text(advice, (STAGE.cx, y + 58), 16, theme.DIM, align="centre")


def hearts(canvas: Canvas, right: Point, count: int) -> None:
    """Lives, ending at a point."""
    x, y = right
    if count > 6:
        x -= canvas.text(str(count), right, 18, bold=True, align="right") + 6
    for index in range(1 if count > 6 else count):
        canvas.shape((x - 10 - 24 * index, y), _HEART, theme.RED)


def _heart(turn: float) -> Point:
    y = 13 * math.cos(turn) - 5 * math.cos(2 * turn) - 2 * math.cos(3 * turn) - math.cos(4 * turn)
    return 9 * math.sin(turn) ** 3, -0.56 * y - 1


_HEART = tuple(_heart(math.tau * step / 32) for step in range(32))
