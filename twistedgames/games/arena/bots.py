"""The arena's bots. They run inside the tick, up to 63 of them, so each takes one quick look."""

from math import hypot
from random import Random

from twistedgames.games.arena.world import FULL_TILT, ArenaView, Blob, Heading, can_eat, radius

_WALL = 150
_AMBLE = 60


def easy(view: ArenaView, seat: int, random: Random) -> Heading:
    """Ambles from pellet to pellet, notices danger late, and is too slow to get away."""
    own = view.blobs[seat]
    return _flee(view, own, 70, _AMBLE) or _graze(view, own, _AMBLE)


def hard(view: ArenaView, seat: int, random: Random) -> Heading:
    """Keeps well away from the big, and cuts off the small."""
    own = view.blobs[seat]
    return _flee(view, own, 170, FULL_TILT) or _chase(view, own) or _graze(view, own, FULL_TILT)


def _flee(view: ArenaView, own: Blob, wary: int, tilt: int) -> Heading | None:
    dx = dy = 0.0
    for other in view.blobs.values():
        gap = _distance(own, other) - radius(other.mass)
        if gap < wary and can_eat(other.mass, own.mass) and not other.safe:
            urge = 1 / max(gap, 1) / max(_distance(own, other), 1)
            dx, dy = dx + (own.x - other.x) * urge, dy + (own.y - other.y) * urge
    if not (length := hypot(dx, dy)):
        return None
    # A wall pushes back, so that it slides along one and is not pinned to it.
    dx, dy = dx / length + _from_wall(own.x, view.size), dy / length + _from_wall(own.y, view.size)
    return _towards(dx, dy, tilt)


def _chase(view: ArenaView, own: Blob) -> Heading | None:
    reach = 0 if own.safe else radius(own.mass) + 160
    prey = [
        other
        for other in view.blobs.values()
        if can_eat(own.mass, other.mass) and not other.safe and _distance(own, other) < reach
    ]
    if not prey:
        return None
    best = max(prey, key=lambda other: other.mass)
    steps = _distance(own, best) / 20
    return _towards(best.x + best.vx * steps - own.x, best.y + best.vy * steps - own.y)


def _graze(view: ArenaView, own: Blob, tilt: int) -> Heading:
    # Judged from a little way ahead, so that it does not dither between two.
    x, y = own.x + 2 * own.vx, own.y + 2 * own.vy
    middle = view.size // 2, view.size // 2
    to = min(view.pellets, key=lambda at: abs(at[0] - x) + abs(at[1] - y), default=middle)
    return _towards(to[0] - own.x, to[1] - own.y, tilt)


def _from_wall(at: int, size: int) -> float:
    return (max(0, _WALL - at) - max(0, at + _WALL - size)) / _WALL


def _distance(one: Blob, other: Blob) -> float:
    return hypot(one.x - other.x, one.y - other.y)


def _towards(dx: float, dy: float, tilt: int = FULL_TILT) -> Heading:
    """In tens, so that the journal gets a new heading only when it matters."""
    scale = tilt / 10 / (hypot(dx, dy) or 1)
    return Heading(10 * round(dx * scale), 10 * round(dy * scale))
