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
    ShooterView,
    fall,
)
from twistedgames.games.steering import Point, Steer

_EASY_SIGHT = 7_500
_SURE_HIT = HIT_RADIUS * 3 // 4


def easy(view: ShooterView, seat: int, random: Random) -> Steer:
    """Notices an enemy late, and sits under it until it explodes."""
    target = view.targets[seat]
    enemies = [at for at in view.enemies if at and MUZZLE_Y < at[1] < _EASY_SIGHT]
    if _busy(view, seat, enemies):
        return Steer(target)
    free = _unclaimed(view, seat, enemies)
    return Steer(min(free, key=lambda at: at[1])[0] if free else target)


def hard(view: ShooterView, seat: int, random: Random) -> Steer:
    """Moves on as soon as a bullet is on its way, to an enemy that is low and near."""
    x, target = view.planes[seat], view.targets[seat]
    enemies = [at for at in view.enemies if at and at[1] > MUZZLE_Y]
    if _busy(view, seat, (at for at in enemies if at[0] == target and not _doomed(view, at))):
        return Steer(target)
    drop = fall(view.wave)
    free = _unclaimed(view, seat, enemies)
    for enemy in sorted(free, key=lambda at: at[1] + abs(at[0] - x)):
        in_time = enemy[1] - abs(enemy[0] - x) * drop // PLANE_SPEED > MUZZLE_Y
        if in_time and not _doomed(view, enemy):
            return Steer(enemy[0])
    return Steer(target)


def _busy(view: ShooterView, seat: int, enemies: Iterable[Point]) -> bool:
    """Whether the seat is after one of these. Of two that chose alike, the later gives way."""
    target = view.targets[seat]
    return view.targets.index(target) == seat and any(at[0] == target for at in enemies)


def _unclaimed(view: ShooterView, seat: int, enemies: list[Point]) -> list[Point]:
    for other, target in enumerate(view.targets):
        if other != seat:
            enemies = [at for at in enemies if abs(at[0] - target) > _SURE_HIT]
    return enemies


def _doomed(view: ShooterView, enemy: Point) -> bool:
    """Whether a bullet is already rising towards it."""
    x, y = enemy
    left, right = x - _SURE_HIT, x + _SURE_HIT
    return any(at[1] < y for slots in view.bullets for at in slots if at and left <= at[0] <= right)
