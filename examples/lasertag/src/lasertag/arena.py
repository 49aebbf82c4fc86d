"""The floor and its pillars: where a body can go, and what a beam meets."""

from collections.abc import Mapping
from math import sqrt
from typing import TypeAlias

Spot: TypeAlias = tuple[int, int]

WIDTH, HEIGHT = 800, 600
BODY, PILLAR = 16, 40
"""Radii."""
PILLARS = (150, 300), (650, 300), (400, 190), (400, 410)
BASES = ((50, 270), (50, 330)), ((750, 330), (750, 270))
SPEED, DIAGONAL_SPEED = 4, 3
RANGE = 1000


def moved(at: Spot, dx: int, dy: int) -> Spot:
    """One step on. A body slides along a wall, and round a pillar."""
    speed = DIAGONAL_SPEED if dx and dy else SPEED
    x, y = at[0] + dx * speed, at[1] + dy * speed
    for px, py in PILLARS:
        if (apart := sqrt((x - px) ** 2 + (y - py) ** 2)) < BODY + PILLAR:
            out = (BODY + PILLAR) / apart
            x, y = px + round((x - px) * out), py + round((y - py) * out)
    return max(BODY, min(WIDTH - BODY, x)), max(BODY, min(HEIGHT - BODY, y))


def beam(start: Spot, aim: Spot, bodies: Mapping[int, Spot]) -> tuple[Spot, int | None]:
    """Where a beam through `aim` ends, and the seat of the body that stopped it, if one did."""
    dx, dy = aim[0] - start[0], aim[1] - start[1]
    if not (length := sqrt(dx * dx + dy * dy)):
        return start, None
    reach, struck = float(RANGE), None
    circles: list[tuple[Spot, int, int | None]] = [(at, PILLAR, None) for at in PILLARS]
    for (x, y), radius, seat in circles + [(at, BODY, seat) for seat, at in bodies.items()]:
        along = ((x - start[0]) * dx + (y - start[1]) * dy) / length
        beside = ((x - start[0]) * dy - (y - start[1]) * dx) / length
        if along > 0 and abs(beside) <= radius:
            entry = max(0, along - sqrt(radius * radius - beside * beside))
            if entry < reach:
                reach, struck = entry, seat
    return (start[0] + round(dx * reach / length), start[1] + round(dy * reach / length)), struck
