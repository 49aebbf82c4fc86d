"""The games that the bench can play, and how it plays them."""

from collections.abc import Callable
from typing import NamedTuple

_COMPASS = [(99, 0), (70, 70), (0, 99), (-70, 70), (-99, 0), (-70, -70), (0, -99), (70, -70)]


def _target(seat: int, seq: int, ball: int | None) -> bytes:
    """At the ball if there is one, so that rallies go on."""
    sweep = abs(seq % 200 - 100)
    return b'{"target":%d}' % (sweep * 100 if ball is None else ball + seq % 5 * 8 - 16)


def _heading(seat: int, seq: int, ball: int | None) -> bytes:
    """One of eight ways for two seconds, with a tremor that makes each input a new one."""
    dx, dy = _COMPASS[(seat + int(seq / 20 + seat / 7) * (seat % 3 + 1)) % len(_COMPASS)]
    return b'{"dx":%d,"dy":%d}' % (dx + seq % 2, dy)


class BenchGame(NamedTuple):
    seats: int
    options: dict[str, object]
    """Those that make a match last."""
    action: Callable[[int, int, int | None], bytes] = _target
    states_per_second: int = 30
    inputs_per_second: int = 30
    rooms: int = 100
    """Unless the user says how many."""


GAMES = {
    "pong": BenchGame(2, {"points": 99}),
    "bricks": BenchGame(1, {}),
    "shooter": BenchGame(4, {}),
    "arena": BenchGame(32, {"seconds": 3600}, _heading, 20, 10, rooms=6),
}
