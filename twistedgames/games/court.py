"""The court of pong and bricks: paddles, walls and a ball, in integers.

The ball's position is counted in sixtieths of a pixel. There are sixty steps a second, so its
velocity, in sixtieths a step, is also its velocity in pixels a second.
"""

from collections.abc import Callable, Iterator, Mapping
from math import isqrt
from typing import Final, TypeAlias, TypeVar

from attrs import define, evolve

from twistedgames.api import STEPS_PER_SECOND, Coordinate, Rng
from twistedgames.games.steering import Point, Steer, chase, retarget

WIDTH: Final = 800
HEIGHT: Final = 600
CENTRE: Final = (WIDTH // 2, HEIGHT // 2)
RADIUS: Final = 8

PADDLE_WIDTH: Final = 100
PADDLE_HEIGHT: Final = 15
PADDLE_TOPS: Final = (560, 25)
PADDLE_SPEED: Final = 8
HALF_PADDLE: Final = PADDLE_WIDTH // 2

SERVE: Final = (150, 260)  # 300 pixels a second, 60° from the horizontal
SERVE_PAUSE: Final = STEPS_PER_SECOND
SPEED_UP: Final = 5
TOP_SPEED: Final = 3_000
"""It ends a rally, at its 540th hit: parked paddles can trap a ball in an orbit."""

COUNTER_WRAP: Final = 128  # so that a counter is one byte on the wire

SUB: Final = STEPS_PER_SECOND
LEFT: Final = RADIUS * SUB
RIGHT: Final = (WIDTH - RADIUS) * SUB
FACES: Final = ((PADDLE_TOPS[0] - RADIUS) * SUB, (PADDLE_TOPS[1] + PADDLE_HEIGHT + RADIUS) * SUB)
"""By seat, the y of a ball that just touches the front of the paddle."""

_FAR, _NEAR = FACES
_CEILING: Final = RADIUS * SUB
_DEPTH: Final = (PADDLE_HEIGHT + 2 * RADIUS) * SUB
_REACH: Final = (HALF_PADDLE + RADIUS) * SUB
_STRIDE: Final = RADIUS * SUB
_UNIT: Final = 10_000


@define(unsafe_hash=True)
class CourtView:
    """What the views of pong and bricks both start with."""

    ball: Point
    sub_x: int
    sub_y: int
    """Sixtieths of a pixel, to add to `ball`."""
    velocity: tuple[int, int]
    """Pixels a second. During a pause, that of the coming serve."""
    paddles: tuple[Coordinate, ...]
    targets: tuple[int, ...]
    """By seat, where the paddle is going."""
    pause: int
    """Steps until the ball is served."""
    hits: int
    walls: int
    """Bounces off paddles and off walls. They wrap at 128: look for a change, not a rise."""


Court: TypeAlias = tuple[
    Point, int, int, tuple[int, int], tuple[int, ...], tuple[int, ...], int, int, int
]
"""The fields of a `CourtView`, in order, to which a game adds its own."""

V = TypeVar("V", bound=CourtView)


def empty(seats: int) -> Court:
    """A court with everything at rest in the middle."""
    middle = (CENTRE[0],) * seats
    return CENTRE, 0, 0, (0, 0), middle, middle, 0, 0, 0


def serve(view: V, rng: Rng, towards: int, pause: int = SERVE_PAUSE) -> V:
    """Put the ball in the centre, to leave for a seat's end after a pause."""
    velocity = (rng.choice((-1, 1)) * SERVE[0], -SERVE[1] if towards else SERVE[1])
    return evolve(view, ball=CENTRE, sub_x=0, sub_y=0, velocity=velocity, pause=pause)


def advance(
    view: CourtView, actions: Mapping[int, Steer], strike: Callable[[int, int], bool] | None = None
) -> Court:
    """The court one tick later. With a single paddle, it has a ceiling.

    `strike(x, y)` says whether a ball on that pixel runs into something, which turns it back.
    """
    targets = retarget(view.targets, actions, HALF_PADDLE, WIDTH - HALF_PADDLE)
    paddles = chase(view.paddles, targets, PADDLE_SPEED)
    hits, walls = view.hits, view.walls
    if view.pause:
        return view.ball, 0, 0, view.velocity, paddles, targets, view.pause - 1, hits, walls

    (x, y), (vx, vy) = view.ball, view.velocity
    x, y = x * SUB + view.sub_x + vx, y * SUB + view.sub_y + vy
    # Most steps end in the open, and have met nothing.
    if not strike and LEFT <= x <= RIGHT and _NEAR < y < _FAR:
        ball = x // SUB, y // SUB
        return ball, x % SUB, y % SUB, view.velocity, paddles, targets, 0, hits, walls
    return _fly(view, paddles, targets, strike)


def _fly(
    view: CourtView,
    paddles: tuple[int, ...],
    targets: tuple[int, ...],
    strike: Callable[[int, int], bool] | None,
) -> Court:
    x, y = view.ball[0] * SUB + view.sub_x, view.ball[1] * SUB + view.sub_y
    (vx, vy), hits, walls = view.velocity, view.hits, view.walls
    # No stride is longer than the ball's radius, so at no speed can it jump over anything.
    strides = (abs(vx) + abs(vy)) // _STRIDE + 1
    for stride in range(strides):
        # Over all the strides, these shares add up to the velocity exactly.
        dx, dy = (vx + stride) // strides, (vy + stride) // strides
        if strike and strike((x + dx) // SUB, y // SUB):
            dx, vx = 0, -vx
        if strike and strike((x + dx) // SUB, (y + dy) // SUB):
            dy, vy = 0, -vy
        x += dx
        y += dy

        if not LEFT <= x <= RIGHT:
            x, vx = 2 * (LEFT if x < LEFT else RIGHT) - x, -vx
            walls = (walls + 1) % COUNTER_WRAP
        seat, depth = (0, y - FACES[0]) if vy > 0 else (1, FACES[1] - y)
        if depth < 0:
            continue
        if seat == len(paddles):
            if y < _CEILING:
                y, vy = 2 * _CEILING - y, -vy
                walls = (walls + 1) % COUNTER_WRAP
        elif depth <= _DEPTH and abs(offset := x - paddles[seat] * SUB) <= _REACH:
            y = FACES[seat]
            vx, vy = _rebound(offset, vx, vy)
            hits = (hits + 1) % COUNTER_WRAP
    return (x // SUB, y // SUB), x % SUB, y % SUB, (vx, vy), paddles, targets, 0, hits, walls


def speed(vx: int, vy: int) -> int:
    """Pixels a second. It is always a multiple of five, which undoes a velocity's rounding."""
    return (isqrt(vx * vx + vy * vy) + SPEED_UP // 2) // SPEED_UP * SPEED_UP


def burnt_out(before: CourtView, after: CourtView) -> bool:
    """Whether a hit has just taken the ball to its top speed."""
    return after.hits != before.hits and speed(*after.velocity) >= TOP_SPEED


def _rebound(offset: int, vx: int, vy: int) -> tuple[int, int]:
    """The velocity of a ball that met a paddle this far to the right of its middle."""
    faster = speed(vx, vy) + SPEED_UP
    sine, cosine = _ANGLES[min((abs(offset) + SUB // 2) // SUB, HALF_PADDLE)]
    # Never quite vertical, which is the easiest orbit to fall into.
    across = (faster * sine + _UNIT // 2) // _UNIT or 1
    along = (faster * cosine + _UNIT // 2) // _UNIT
    return -across if offset < 0 else across, -along if vy > 0 else along


def _angles() -> Iterator[tuple[int, int]]:
    """Sine and cosine in ten-thousandths: 1.2° more for each pixel from a paddle's middle."""
    one, turn_sine, turn_cosine = 10**12, 20_942_419_883, 999_780_683_475
    sine, cosine = 0, one
    for _ in range(HALF_PADDLE + 1):
        yield (sine * _UNIT + one // 2) // one, (cosine * _UNIT + one // 2) // one
        sine, cosine = (
            (sine * turn_cosine + cosine * turn_sine) // one,
            (cosine * turn_cosine - sine * turn_sine) // one,
        )


_ANGLES: Final = tuple(_angles())
