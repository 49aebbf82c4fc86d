"""Tic-tac-toe. Seat 0 moves first."""

from collections.abc import Mapping
from functools import cache
from random import Random
from typing import Annotated, Final, Self, TypeAlias

from attrs import define, frozen

from twistedgames.api import Ask, Game, Illegal, Meta, NoOptions, Over, Rng, Story, who

__all__ = ["Mark", "TicTacToe", "TicTacToeView", "game"]

Board: TypeAlias = tuple[tuple[int | None, ...], ...]
Cell: TypeAlias = tuple[int, int]

_LINES: Final = (
    *(((row, 0), (row, 1), (row, 2)) for row in range(3)),
    *(((0, col), (1, col), (2, col)) for col in range(3)),
    ((0, 0), (1, 1), (2, 2)),
    ((0, 2), (1, 1), (2, 0)),
)
_PLACES: Final = (
    ("top left", "top", "top right"),
    ("left", "centre", "right"),
    ("bottom left", "bottom", "bottom right"),
)


@frozen
class Mark:
    row: Annotated[int, Meta(ge=0, le=2)]
    col: Annotated[int, Meta(ge=0, le=2)]

    def __str__(self) -> str:
        return f"the {_PLACES[self.row][self.col]} square"


@frozen
class TicTacToeView:
    board: Board
    turn: int | None
    """The seat to move; None at the end."""
    winner: int | None
    line: tuple[Cell, ...]
    """The row and column of the three cells that won; else empty."""


def _free(board: Board) -> list[Cell]:
    return [(row, col) for row in range(3) for col in range(3) if board[row][col] is None]


def _marked(board: Board, cell: Cell, seat: int) -> Board:
    return tuple(
        tuple(seat if (row, col) == cell else board[row][col] for col in range(3))
        for row in range(3)
    )


def _line(board: Board, seat: int) -> tuple[Cell, ...]:
    return next((line for line in _LINES if all(board[r][c] == seat for r, c in line)), ())


def _scores(view: TicTacToeView) -> list[int]:
    return [int(view.winner == seat) for seat in range(2)]


@define
class TicTacToe:
    now: TicTacToeView

    @classmethod
    def start(cls, seats: int, options: NoOptions, rng: Rng) -> Self:
        return cls(TicTacToeView(((None,) * 3,) * 3, turn=0, winner=None, line=()))

    def pending(self) -> Ask | Over:
        turn = self.now.turn
        return Over.by_score(_scores(self.now)) if turn is None else Ask((turn,))

    def check(self, seat: int, action: Mark) -> None:
        if self.now.board[action.row][action.col] is not None:
            raise Illegal(f"{action} is taken.".capitalize())

    def step(self, actions: Mapping[int, Mark]) -> Story:
        [(seat, mark)] = actions.items()
        board = _marked(self.now.board, (mark.row, mark.col), seat)
        move = f"{who(seat)} takes {mark}"
        if line := _line(board, seat):
            self.now = TicTacToeView(board, turn=None, winner=seat, line=line)
            return [f"{move} and wins"]
        if not _free(board):
            self.now = TicTacToeView(board, turn=None, winner=None, line=())
            return [move, "The board is full: a draw"]
        self.now = TicTacToeView(board, turn=1 - seat, winner=None, line=())
        return [move]

    def view(self, seat: int | None) -> TicTacToeView:
        return self.now


def easy(view: TicTacToeView, seat: int, random: Random) -> Mark:
    """Completes a line when it can, and sees nothing else coming."""
    free = _free(view.board)
    winning = [cell for cell in free if _line(_marked(view.board, cell, seat), seat)]
    return Mark(*random.choice(winning or free))


def hard(view: TicTacToeView, seat: int, random: Random) -> Mark:
    """Any of the moves that are best against perfect play."""
    worth = {cell: _worth(_marked(view.board, cell, seat), seat) for cell in _free(view.board)}
    best = max(worth.values())
    return Mark(*random.choice([cell for cell in worth if worth[cell] == best]))


@cache  # there are 5,478 positions
def _worth(board: Board, mover: int) -> int:
    """For the seat that has just moved: above 0 for a win, and higher the sooner it comes."""
    free = _free(board)
    if _line(board, mover):
        return len(free) + 1
    other = 1 - mover
    return -max((_worth(_marked(board, cell, other), other) for cell in free), default=0)


game = Game(
    name="tictactoe",
    version=1,
    title="Tic-tac-toe",
    summary="Three in a line wins.",
    how_to_play=(
        "Take turns to mark an empty square: click or tap it, or use the arrows and Enter. The "
        "first with three in a row, a column or a diagonal wins. A full board is a draw."
    ),
    seats=range(2, 3),
    options=NoOptions,
    action=Mark,
    view=TicTacToeView,
    start=TicTacToe.start,
    bots={"easy": easy, "hard": hard},
    scores=_scores,
    shared_view=True,
)
