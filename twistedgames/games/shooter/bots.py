"""The shooter's bots.

A bot has no memory, but the view shows every plane's target. So a bot stays with the enemy that it
is flying at, and leaves alone those that the others are flying at, be they people or bots.
"""

from collections.abc import Iterable
from random import Random

from twistedgames.games.shooter.sky import (
    HIT_RADIUS,
    MUZZLE_Y,
    PLANE_SPEED,
    SIZE,
    ShooterView,
    fall,
)
from twistedgames.games.steering import Point, Steer

# The chance, at each call, that a bot looks round: its reaction time.
_EASY_ALERTNESS = 0.1
_HARD_ALERTNESS = 0.3

_EASY_SIGHT = 7_500
_HEAD_START = 1_000
_SURE_HIT = HIT_RADIUS * 3 // 4


def easy(view: ShooterView, seat: int, random: Random) -> Steer:
    """Notices an enemy late, and sits under it until it explodes."""
    target = view.targets[seat]
    if random.random() > _EASY_ALERTNESS:
        return Steer(target)
    enemies = [at for at in view.enemies if at and MUZZLE_Y < at[1] <= _EASY_SIGHT]
    if _busy(view, seat, enemies):
        return Steer(target)
    free = _open_to(view, seat, enemies, _EASY_SIGHT)
    return Steer(min(free, key=lambda at: at[1])[0] if free else target)


def hard(view: ShooterView, seat: int, random: Random) -> Steer:
    """Moves on as soon as a bullet is on its way, to an enemy that is low and near."""
    x, target = view.planes[seat], view.targets[seat]
    if random.random() > _HARD_ALERTNESS:
        return Steer(target)
    enemies = [at for at in view.enemies if at and at[1] > MUZZLE_Y]
    if _busy(view, seat, (at for at in enemies if at[0] == target and not _doomed(view, at))):
        return Steer(target)
    drop = fall(view.wave)
    free = _open_to(view, seat, enemies, SIZE)
    for enemy in sorted(free, key=lambda at: at[1] + abs(at[0] - x)):
        in_time = enemy[1] - abs(enemy[0] - x) * drop // PLANE_SPEED > MUZZLE_Y
        if in_time and not _doomed(view, enemy):
            return Steer(enemy[0])
    return Steer(target)


def _busy(view: ShooterView, seat: int, enemies: Iterable[Point]) -> bool:
    """Whether the seat is after one of these. Of two that chose alike, the later gives way."""
    target = view.targets[seat]
    return view.targets.index(target) == seat and any(at[0] == target for at in enemies)


def _open_to(view: ShooterView, seat: int, enemies: list[Point], sight: int) -> list[Point]:
    """The enemies that nobody else is after. Nearer planes go first, or all would flock."""
    claims = view.targets[:seat] + view.targets[seat + 1 :]
    mine = view.planes[seat]
    free = []
    for x, y in enemies:
        if all(abs(x - claim) > _SURE_HIT for claim in claims):
            me = (abs(x - mine), seat)
            nearer = sum((abs(x - at), other) < me for other, at in enumerate(view.planes))
            if y <= sight - nearer * _HEAD_START:
                free.append((x, y))
    return free


def _doomed(view: ShooterView, enemy: Point) -> bool:
    """Whether a bullet is already rising towards it."""
    x, y = enemy
    left, right = x - _SURE_HIT, x + _SURE_HIT
    return any(at[1] < y for slots in view.bullets for at in slots if at and left <= at[0] <= right)
