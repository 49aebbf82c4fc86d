"""Classic tic-tac-toe: a letter for each change of status, and a message for each mark."""

import re

from twistedgames.games.tictactoe import Board, Mark

WAIT = b"W"
PLAY = b"P"
OPPONENT = b"O"
VICTORY = b"V"
DEFEAT = b"L"
TIE = b"T"
"""Ours. The classic page ignores it, and has no way to show a draw."""

EMPTY: Board = ((None,) * 3,) * 3

_MOVE = re.compile(rb"P#([0-2])#([0-2])")


def read_move(message: bytes) -> Mark | None:
    move = _MOVE.fullmatch(message)
    return Mark(int(move[1]), int(move[2])) if move else None


def new_marks(before: Board, after: Board) -> list[bytes]:
    return [
        b"D#%d#%d#%d" % (row, col, seat + 1)
        for row, seats in enumerate(after)
        for col, seat in enumerate(seats)
        if seat is not None and before[row][col] is None
    ]
