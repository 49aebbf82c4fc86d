"""The client's colours and its sense of motion."""

from functools import lru_cache
from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int]

NIGHT: Colour = (11, 12, 26)
COURT: Colour = (20, 20, 40)
PANEL: Colour = (26, 28, 54)
RAISED: Colour = (39, 42, 78)
EDGE: Colour = (54, 58, 102)
DIM: Colour = (150, 157, 198)
TEXT: Colour = (236, 239, 255)
WHITE: Colour = (255, 255, 255)
BLUE: Colour = (100, 200, 255)
ORANGE: Colour = (255, 150, 100)
GREEN: Colour = (110, 226, 160)
RED: Colour = (255, 104, 124)
GOLD: Colour = (255, 212, 105)
VIOLET: Colour = (184, 150, 255)

_SEATS = (
    *(BLUE, ORANGE, GREEN, VIOLET, GOLD),
    *((255, 140, 200), (90, 225, 220), (196, 226, 100), (140, 160, 255), (222, 190, 165)),
)


def seat_colour(seat: int) -> Colour:
    return _SEATS[seat % len(_SEATS)]


@lru_cache(maxsize=1024)
def mix(start: Colour, end: Colour, share: float) -> Colour:
    """The colour that lies `share` of the way from `start` to `end`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def clamp(value: float, low: float = 0, high: float = 1) -> float:
    return max(low, min(high, value))


def ease(progress: float) -> float:
    """From 0 to 1, quickly at first and then settling."""
    return 1 - (1 - clamp(progress)) ** 3
