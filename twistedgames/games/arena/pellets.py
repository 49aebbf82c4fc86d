"""The pellets, kept so that a look around costs the same however large the arena is."""

from typing import Final, Self

from attrs import define, field

from twistedgames.api import Rng
from twistedgames.games.arena.world import Pellet

CELL: Final = 200
CELLS_IN_SIGHT: Final = 6
_BEHIND = (CELLS_IN_SIGHT - 1) * CELL // 2


@define
class Pellets:
    size: int
    rows: list[list[list[Pellet]]]
    """Of square cells, each with the pellets that lie in it."""
    _sights: dict[tuple[int, int], tuple[Pellet, ...]] = field(factory=dict, init=False, eq=False)
    """By first column and row: what `in_sight` found, until that changes. It is never stored."""

    @classmethod
    def scattered(cls, size: int, count: int, rng: Rng) -> Self:
        across = range(0, size, CELL)
        pellets = cls(size, [[[] for _ in across] for _ in across])
        pellets.sow(count, rng)
        return pellets

    def sow(self, count: int, rng: Rng) -> None:
        for _ in range(count):
            x, y = divmod(rng.below(self.size**2), self.size)
            self._cell_to_change(x, y).append((x, y))

    def everywhere(self) -> tuple[Pellet, ...]:
        return self._gather(0, 0, len(self.rows))

    def in_sight(self, x: int, y: int) -> tuple[Pellet, ...]:
        """Sight moves by whole cells, so on most steps it holds the same pellets."""
        corner = (x - _BEHIND) // CELL, (y - _BEHIND) // CELL
        if (found := self._sights.get(corner)) is None:
            found = self._sights[corner] = self._gather(*corner, CELLS_IN_SIGHT)
        return found

    def eat(self, x: int, y: int, reach: int) -> int:
        """Remove those in a circle, and say how many there were."""
        eaten = []
        left, right, top, bottom = x - reach, x + reach, y - reach, y + reach
        for row in self.rows[top // CELL if top > 0 else 0 : bottom // CELL + 1]:
            for cell in row[left // CELL if left > 0 else 0 : right // CELL + 1]:
                for across, down in cell:
                    if left <= across <= right and (
                        top <= down <= bottom and (across - x) ** 2 + (down - y) ** 2 <= reach**2
                    ):
                        eaten.append((across, down))
        for pellet in eaten:
            self._cell_to_change(*pellet).remove(pellet)
        return len(eaten)

    def _gather(self, left: int, top: int, cells: int) -> tuple[Pellet, ...]:
        found: list[Pellet] = []
        columns = slice(max(0, left), left + cells)
        for row in self.rows[max(0, top) : top + cells]:
            for cell in row[columns]:
                found += cell
        return tuple(found)

    def _cell_to_change(self, x: int, y: int) -> list[Pellet]:
        column, row = x // CELL, y // CELL
        for left, top in tuple(self._sights):
            if 0 <= column - left < CELLS_IN_SIGHT and 0 <= row - top < CELLS_IN_SIGHT:
                del self._sights[left, top]
        return self.rows[row][column]
