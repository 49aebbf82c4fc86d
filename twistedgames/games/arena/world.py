"""What a player sees of the arena, and how a blob moves. Clients run this too, to predict."""

from functools import lru_cache
from math import isqrt
from typing import Annotated, Final, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from twistedgames.api import Coordinate, Meta

STEPS_PER_SECOND: Final = 20
START_MASS: Final = 16
FULL_TILT: Final = 100

Pellet: TypeAlias = tuple[int, int]
_Tilt: TypeAlias = Annotated[int, Meta(ge=-FULL_TILT, le=FULL_TILT)]


class Heading(Struct, frozen=True, gc=False):
    """Which way to go, as on a joystick. A length of 100 or more is top speed."""

    dx: _Tilt
    dy: _Tilt


class Blob(Struct, frozen=True, gc=False):
    x: Coordinate
    y: Coordinate
    mass: int
    vx: int = 0
    vy: int = 0
    """How far it went in the last step."""
    safe: bool = False
    """It has just started, and can neither eat a player nor be eaten."""


class ArenaView(Struct, frozen=True, gc=False):
    blobs: dict[int, Blob]
    """By seat: those in sight."""
    seconds: int
    """Until the round ends."""
    rank: int
    """From 1, and 0 for a spectator."""
    players: int
    eaten_by: int | None
    """For a few seconds after this player was eaten."""
    leaders: tuple[tuple[int, int], ...]
    """Seats and their masses, best first, as of the last whole second."""
    size: int
    pellets: tuple[Pellet, ...]
    """Those in sight."""


def radius(mass: int) -> int:
    return isqrt(25 * mass)


def can_eat(mass: int, other: int) -> bool:
    """It takes a quarter more."""
    return 4 * mass >= 5 * other


@lru_cache(4096)
def velocity(mass: int, heading: Heading) -> tuple[int, int]:
    """In units a step. Top speed is 10 for a new blob, and falls to 5 as it grows."""
    dx, dy = heading.dx, heading.dy
    speed = max(5, 11 - radius(mass) // 20)
    length = max(FULL_TILT, isqrt(dx * dx + dy * dy))
    return (2 * dx * speed + length) // (2 * length), (2 * dy * speed + length) // (2 * length)


def moved(blob: Blob, heading: Heading | None, size: int) -> Blob:
    """One step on. Without a heading it goes on as it went."""
    vx, vy = (blob.vx, blob.vy) if heading is None else velocity(blob.mass, heading)
    x, y = blob.x + vx, blob.y + vy
    if not (0 <= x < size and 0 <= y < size):
        x, y = min(max(x, 0), size - 1), min(max(y, 0), size - 1)
    return Blob(x, y, blob.mass, vx, vy, blob.safe)


def predict(view: ArenaView, seat: int | None, heading: Heading | None) -> ArenaView:
    """Who eats what is left to the rules."""
    if not view.seconds:
        return view
    blobs = {
        each: moved(blob, heading if each == seat else None, view.size)
        for each, blob in view.blobs.items()
    }
    return replace(view, blobs=blobs)
