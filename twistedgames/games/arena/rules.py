"""Eat pellets and smaller players. Whoever is heaviest when the round ends has won it."""

from collections.abc import Mapping
from typing import Annotated, Final, Self

from attrs import Factory, define, field, frozen
from msgspec.structs import replace

from twistedgames.api import TICK, Meta, Over, Player, Rng, Story, Tick, who
from twistedgames.games.arena.pellets import CELL, CELLS_IN_SIGHT, Pellets
from twistedgames.games.arena.world import (
    START_MASS,
    STEPS_PER_SECOND,
    ArenaView,
    Blob,
    Heading,
    can_eat,
    moved,
    radius,
)

SIGHT: Final = CELLS_IN_SIGHT * CELL
PELLET_MASS: Final = 2
# Any heavier, and a blob would fill its own screen.
MAX_MASS: Final = 2000
# Each second a blob loses one for each whole multiple of this, so that no lead is for good.
WASTING_MASS: Final = 200
SAFE_STEPS: Final = 3 * STEPS_PER_SECOND
LEADERS: Final = 10
_PLACES_TRIED = 4


@frozen
class ArenaOptions:
    seconds: Annotated[int, Meta(ge=10, le=3600, title="Seconds in a round")] = 180
    size: Annotated[int, Meta(ge=1200, le=16_000, title="Width and height")] = 4000
    pellets: Annotated[int, Meta(ge=0, le=15_000, title="Pellets")] = 1000


@define
class Arena:
    rng: Rng
    pellets: Pellets
    steps_left: int
    blobs: dict[int, Blob] = Factory(dict)
    safe_until: dict[int, int] = Factory(dict)
    """By seat, in terms of `steps_left`."""
    eaten_by: dict[int, int] = Factory(dict)
    """For those who are safe because they were eaten."""
    ranks: dict[int, int] = Factory(dict)
    leaders: tuple[tuple[int, int], ...] = ()
    _near: dict[int, dict[int, Blob]] | None = field(default=None, init=False, eq=False)
    """By seat, the blobs in sight, until any changes. It is never stored."""

    @classmethod
    def start(cls, seats: int, options: ArenaOptions, rng: Rng) -> Self:
        pellets = Pellets.scattered(options.size, options.pellets, rng)
        return cls(rng, pellets, options.seconds * STEPS_PER_SECOND)

    def pending(self) -> Tick | Over:
        if self.steps_left:
            return TICK
        return Over.by_score({seat: blob.mass for seat, blob in self.blobs.items()})

    def check(self, seat: int, action: Heading) -> None:
        """Any heading will do."""

    def on_join(self, seat: int, player: Player) -> Story:
        self._near = None
        self._start_blob(seat)
        self._rank()
        return None

    def on_leave(self, seat: int) -> Story:
        self._near = None
        del self.blobs[seat]
        self.safe_until.pop(seat, None)
        self.eaten_by = {a: b for a, b in self.eaten_by.items() if seat not in (a, b)}
        self._rank()
        return None

    def step(self, actions: Mapping[int, Heading]) -> Story:
        self._near = None
        self.steps_left -= 1
        blobs, pellets = self.blobs, self.pellets
        for seat, blob in blobs.items():
            blobs[seat] = blob = moved(blob, actions.get(seat), pellets.size)
            if eaten := pellets.eat(blob.x, blob.y, radius(blob.mass)):
                pellets.sow(eaten, self.rng)
                self._feed(seat, eaten * PELLET_MASS)
        for seat in [seat for seat, end in self.safe_until.items() if self.steps_left <= end]:
            del self.safe_until[seat]
            self.eaten_by.pop(seat, None)
            blobs[seat] = replace(blobs[seat], safe=False)
        story = self._hunt()
        if self.steps_left % STEPS_PER_SECOND == 0:
            for seat, blob in blobs.items():
                self._feed(seat, -(blob.mass // WASTING_MASS))
            self._rank()
        return story

    def view(self, seat: int | None) -> ArenaView:
        if seat is None:
            blobs, pellets, rank, eaten_by = dict(self.blobs), self.pellets.everywhere(), 0, None
        else:
            self._near = self._near or self._look_around()
            blobs = self._near[seat]
            pellets = self.pellets.in_sight(blobs[seat].x, blobs[seat].y)
            rank, eaten_by = self.ranks[seat], self.eaten_by.get(seat)
        seconds, size = -(-self.steps_left // STEPS_PER_SECOND), self.pellets.size
        return ArenaView(
            blobs, seconds, rank, len(self.blobs), eaten_by, self.leaders, size, pellets
        )

    def _look_around(self) -> dict[int, dict[int, Blob]]:
        """Sight is mutual. From left to right, few pairs need be compared."""
        row = sorted([(blob.x, blob.y, seat, blob) for seat, blob in self.blobs.items()])
        near: dict[int, dict[int, Blob]] = {}
        reach, first = SIGHT // 2, 0
        for index, (x, y, seat, blob) in enumerate(row):
            while row[first][0] <= x - reach:
                first += 1
            near[seat] = seen = {}
            top, bottom = y - reach, y + reach
            for _, other_y, other_seat, other in row[first:index]:
                if top < other_y < bottom:
                    seen[other_seat], near[other_seat][seat] = other, blob
            seen[seat] = blob
        return near

    def _hunt(self) -> list[str]:
        """A blob eats one whose centre it covers. From left to right, few need be compared."""
        story = []
        row = sorted([(blob.x, blob.y, seat) for seat, blob in self.blobs.items() if not blob.safe])
        reach = radius(max([blob.mass for blob in self.blobs.values()], default=0))
        first = 0
        for index, (x, y, one) in enumerate(row):
            while row[first][0] < x - reach:
                first += 1
            for _, other_y, other in row[first:index]:
                if -reach <= y - other_y <= reach:
                    story += self._meet(one, other) or self._meet(other, one)
        return story

    def _meet(self, hunter: int, prey: int) -> list[str]:
        big, small = self.blobs[hunter], self.blobs[prey]
        covered = (big.x - small.x) ** 2 + (big.y - small.y) ** 2 < radius(big.mass) ** 2
        if big.safe or small.safe or not (covered and can_eat(big.mass, small.mass)):
            return []
        self._feed(hunter, small.mass)
        self._start_blob(prey)
        self.eaten_by[prey] = hunter
        return [f"{who(hunter)} eats {who(prey)}"]

    def _feed(self, seat: int, mass: int) -> None:
        blob = self.blobs[seat]
        self.blobs[seat] = replace(blob, mass=min(blob.mass + mass, MAX_MASS))

    def _start_blob(self, seat: int) -> None:
        """Of a few places, at the one that is furthest from anyone."""
        size, others = self.pellets.size, self.blobs.values()
        places = [divmod(self.rng.below(size * size), size) for _ in range(_PLACES_TRIED)]
        x, y = max(
            places,
            key=lambda at: min((abs(b.x - at[0]) + abs(b.y - at[1]) for b in others), default=0),
        )
        self.blobs[seat] = Blob(x, y, START_MASS, safe=True)
        self.safe_until[seat] = self.steps_left - SAFE_STEPS

    def _rank(self) -> None:
        order = sorted(self.blobs, key=lambda seat: (-self.blobs[seat].mass, seat))
        self.ranks = {seat: index + 1 for index, seat in enumerate(order)}
        self.leaders = tuple((seat, self.blobs[seat].mass) for seat in order[:LEADERS])
