"""What can be seen of the shooter, and how it moves. The sky is `SIZE` square, with y upwards."""

from collections.abc import Mapping
from typing import Final, NamedTuple, TypeAlias

from attrs import define

from twistedgames.api import STEPS_PER_SECOND, Coordinate
from twistedgames.games.steering import Point, Steer, chase, only, retarget

SIZE: Final = 10_000
PLANE_Y: Final = 1_000
PLANE_SPEED: Final = 100
MAX_BANK: Final = 40
BANK_RATE: Final = 3

RELOAD: Final = 15
MUZZLE_Y: Final = 2_000
BULLET_SPEED: Final = 50
HIT_RADIUS: Final = 200
BULLET_SLOTS: Final = 12  # eleven can be in flight, so a slot is seen empty before it is reused

FIRST_FALL: Final = 10
FALL_PER_WAVE: Final = 4
WAVE_STEPS: Final = 15 * STEPS_PER_SECOND

_VOLLEY_GAP: Final = RELOAD * BULLET_SPEED

Slots: TypeAlias = tuple[Point | None, ...]
"""Things that come and go. Each keeps its index for as long as it exists."""


@define(unsafe_hash=True)
class ShooterView:
    planes: tuple[Coordinate, ...]
    """By seat, the plane's x."""
    targets: tuple[int, ...]
    banks: tuple[int, ...]
    """By seat, in degrees. Left is negative."""
    bullets: tuple[Slots, ...]
    """By seat."""
    enemies: Slots
    blasts: tuple[tuple[int, int, int], ...]
    """By enemy slot: how often it has exploded, and the last x and y. A landing has y = 0."""
    pause: int
    """Steps until the first wave."""
    clock: int
    """Steps since then."""
    wave: int
    score: int
    kills: tuple[int, ...]
    lives: int


class Downed(NamedTuple):
    """An enemy that a seat has shot, or that has landed."""

    slot: int
    by: int | None


def fall(wave: int) -> int:
    """How far an enemy drops in a step."""
    return FIRST_FALL + FALL_PER_WAVE * (wave - 1)


def predict(view: ShooterView, seat: int | None, action: Steer | None) -> ShooterView:
    return advance(view, only(seat, action))[0]


def advance(view: ShooterView, actions: Mapping[int, Steer]) -> tuple[ShooterView, list[Downed]]:
    """The sky one tick later, and the enemies that it lost."""
    targets = retarget(view.targets, actions, 0, SIZE)
    planes = chase(view.planes, targets, PLANE_SPEED)
    bullets, enemies, blasts = view.bullets, view.enemies, view.blasts
    pause, clock = view.pause, view.clock
    downed: list[Downed] = []
    if pause:
        pause -= 1
    elif view.lives:
        flying = _fire(bullets, planes, clock)
        falling = _descend(enemies, fall(view.wave), flying, clock, downed)
        for slot, _ in downed:
            x, y = falling[slot] or (0, 0)
            falling[slot] = None
            blasts = (*blasts[:slot], (blasts[slot][0] + 1, x, max(y, 0)), *blasts[slot + 1 :])
        bullets, enemies = tuple(map(tuple, flying)), tuple(falling)
        clock += 1
    banks = tuple(map(_bank, view.banks, view.planes, planes))
    wave = clock // WAVE_STEPS + 1
    moved = (planes, targets, banks, bullets, enemies, blasts, pause, clock, wave)
    return ShooterView(*moved, view.score, view.kills, view.lives), downed


def _bank(bank: int, was: int, now: int) -> int:
    if now > was:
        return min(bank + BANK_RATE, MAX_BANK)
    if now < was:
        return max(bank - BANK_RATE, -MAX_BANK)
    return bank - (bank > 0) + (bank < 0)


def _fire(
    bullets: tuple[Slots, ...], planes: tuple[int, ...], clock: int
) -> list[list[Point | None]]:
    """Raise the bullets, and add a volley if one is due."""
    flying = [
        [(at[0], at[1] + BULLET_SPEED) if at and at[1] < SIZE else None for at in slots]
        for slots in bullets
    ]
    if clock % RELOAD == 0:
        for seat, x in enumerate(planes):
            flying[seat][clock // RELOAD % BULLET_SLOTS] = (x, MUZZLE_Y)
    return flying


def _descend(
    enemies: Slots, drop: int, bullets: list[list[Point | None]], clock: int, downed: list[Downed]
) -> list[Point | None]:
    """Lower the enemies. Note in `downed` those that land or are hit, and spend the bullets."""
    # All planes fire together, so bullets rise in evenly spaced volleys, of which only one can be
    # level with an enemy. Finding it by division saves testing every bullet against every enemy.
    newest, since = divmod(clock, RELOAD)
    floor = MUZZLE_Y + since * BULLET_SPEED - HIT_RADIUS
    falling = [*enemies]
    for slot, enemy in enumerate(enemies):
        if enemy is None:
            continue
        falling[slot] = x, y = enemy[0], enemy[1] - drop
        if y <= 0:
            downed.append(Downed(slot, None))
        elif y >= floor and (y - floor) % _VOLLEY_GAP <= 2 * HIT_RADIUS:
            volley = (newest - (y - floor) // _VOLLEY_GAP) % BULLET_SLOTS
            for seat, slots in enumerate(bullets):
                at = slots[volley]
                if (
                    at
                    and -HIT_RADIUS <= (dx := at[0] - x) <= HIT_RADIUS
                    and dx * dx + (at[1] - y) ** 2 <= HIT_RADIUS**2
                ):
                    slots[volley] = None
                    downed.append(Downed(slot, seat))
                    break
    return falling
