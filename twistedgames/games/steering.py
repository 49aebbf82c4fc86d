"""What the real-time games share: one action, one way to move, and a countdown.

Each of them keeps its whole visible world in one view, and has one pure function that
takes it a tick further. The rules call that and add scoring and chance. `predict` calls it alone,
so a client and the server cannot disagree on a bounce. The views are never changed, yet are not
`frozen`: one is made on every step, and a frozen one takes several times as long to make.
"""

from collections.abc import Mapping
from typing import Annotated, Final, TypeAlias

from msgspec import Struct

from twistedgames.api import STEPS_PER_SECOND, Coordinate, Meta

COUNTDOWN: Final = 3 * STEPS_PER_SECOND

Point: TypeAlias = tuple[Coordinate, Coordinate]

_BOUNDED = Meta(ge=-1_000_000, le=1_000_000)


# A struct, because each input is decoded, compared with the last and journalled, all in C.
class Steer(Struct, frozen=True, gc=False):
    """Where the player wants to be. A pointer may give a fraction, which the rules drop."""

    target: Annotated[int, _BOUNDED] | Annotated[float, _BOUNDED]


def retarget(
    targets: tuple[int, ...], actions: Mapping[int, Steer], low: int, high: int
) -> tuple[int, ...]:
    """Each seat's target, kept from `low` to `high`. A seat with no action keeps its last."""
    changed = [*targets]
    for seat, action in actions.items():
        x = action.target
        changed[seat] = low if x < low else high if x > high else int(x)
    return tuple(changed)


def chase(positions: tuple[int, ...], targets: tuple[int, ...], speed: int) -> tuple[int, ...]:
    """Each position, one step nearer to its target."""
    if positions == targets:
        return positions
    moved = [*targets]
    for seat, x in enumerate(positions):
        if moved[seat] > x + speed:
            moved[seat] = x + speed
        elif moved[seat] < x - speed:
            moved[seat] = x - speed
    return tuple(moved)


def only(seat: int | None, action: Steer | None) -> dict[int, Steer]:
    """The actions that a predicting client knows: its own, if it has one."""
    return {} if seat is None or action is None else {seat: action}
