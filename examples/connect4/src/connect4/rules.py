"""Connect Four: drop discs into seven columns, and get four in a line."""

from collections.abc import Mapping
from random import Random
from typing import Annotated, Self, TypeAlias

from attrs import define, frozen

from twistedgames.api import Ask, Game, Illegal, Meta, NoOptions, Over, Rng, Story, who

ROWS, COLUMNS = 6, 7

Cell: TypeAlias = tuple[int, int]


@frozen
class Drop:
    column: Annotated[int, Meta(ge=0, le=COLUMNS - 1)]


@frozen
class Board:
    cells: tuple[tuple[int | None, ...], ...] = ((None,) * COLUMNS,) * ROWS
    """By row from the top, and column: the seat whose disc is there."""
    turn: int = 0
    line: tuple[Cell, ...] = ()
    """The discs that won, which are those of the seat that has just moved."""

    @property
    def open_columns(self) -> list[int]:
        return [] if self.line else [n for n, cell in enumerate(self.cells[0]) if cell is None]

    def after(self, column: int) -> "Board":
        row = max(row for row in range(ROWS) if self.cells[row][column] is None)
        cells = list(self.cells)
        cells[row] = (*cells[row][:column], self.turn, *cells[row][column + 1 :])
        return Board(tuple(cells), 1 - self.turn, self._line_through(row, column))

    def _line_through(self, row: int, column: int) -> tuple[Cell, ...]:
        for down, across in (0, 1), (1, 0), (1, 1), (1, -1):
            line = [(row, column)]
            for sign in 1, -1:
                r, c = row + sign * down, column + sign * across
                while 0 <= r < ROWS and 0 <= c < COLUMNS and self.cells[r][c] == self.turn:
                    line.append((r, c))
                    r, c = r + sign * down, c + sign * across
            if len(line) >= 4:
                return tuple(sorted(line))
        return ()


@define
class Connect4:
    board: Board

    @classmethod
    def start(cls, seats: int, options: NoOptions, rng: Rng) -> Self:
        return cls(Board(turn=rng.below(seats)))

    def pending(self) -> Ask | Over:
        board = self.board
        if board.open_columns:
            return Ask((board.turn,))
        return Over.by_score([int(bool(board.line) and seat != board.turn) for seat in (0, 1)])

    def check(self, seat: int, action: Drop) -> None:
        if action.column not in self.board.open_columns:
            raise Illegal("That column is full.")

    def step(self, actions: Mapping[int, Drop]) -> Story:
        [(seat, drop)] = actions.items()
        self.board = self.board.after(drop.column)
        wins = " and wins" if self.board.line else ""
        return [f"{who(seat)} plays column {drop.column + 1}{wins}"]

    def view(self, seat: int | None) -> Board:
        return self.board


def search(board: Board, depth: int, random: Random) -> Drop:
    """A column that wins soonest or loses latest, as far as `depth` moves can tell."""
    noise = {column: random.random() * 2 - abs(column - 3) for column in board.open_columns}
    return Drop(max(noise, key=lambda n: (_worth(board.after(n), depth - 1), noise[n])))


def _worth(board: Board, depth: int) -> int:
    """To the seat that has just moved."""
    if board.line:
        return depth + 1
    replies = board.open_columns if depth else []
    return -max((_worth(board.after(column), depth - 1) for column in replies), default=0)


game = Game(
    name="connect4",
    version=1,
    title="Connect Four",
    summary="Drop discs in turn. Four in a line wins.",
    how_to_play=(
        "Choose a column, and your disc falls to its lowest free cell.\n"
        "Four of yours in a line win: across, down or on a slant. A full board is a draw."
    ),
    seats=range(2, 3),
    options=NoOptions,
    action=Drop,
    view=Board,
    start=Connect4.start,
    bots={
        "easy": lambda board, seat, random: search(board, 2, random),
        "hard": lambda board, seat, random: search(board, 5, random),
    },
    shared_view=True,
)
