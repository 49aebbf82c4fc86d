"""Bots that count material. Each takes a draw when it is behind."""

from random import Random

import chess

from timed_chess.rules import Move, Say, View

VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
MATE = 1000


def easy(view: View, seat: int, random: Random) -> Move | Say:
    return _choose(view, seat, random, depth=1)


def hard(view: View, seat: int, random: Random) -> Move | Say:
    return _choose(view, seat, random, depth=3)


def _choose(view: View, seat: int, random: Random, depth: int) -> Move | Say:
    board = chess.Board(view.fen)
    if view.offer == 1 - seat:
        return "accept" if _material(board) < 0 else "decline"
    best, most = "", -2 * MATE
    for uci in random.sample(view.legal, len(view.legal)):
        board.push_uci(uci)
        if (value := -_search(board, depth - 1, -2 * MATE, -most)) > most:
            best, most = uci, value
        board.pop()
    return Move(best)


def _search(board: chess.Board, depth: int, floor: int, ceiling: int) -> int:
    """Alpha-beta: the position's worth to the side that is to move."""
    if not any(board.legal_moves):
        return -MATE - depth if board.is_check() else 0
    if depth == 0:
        return _material(board)
    for move in sorted(board.legal_moves, key=board.is_capture, reverse=True):
        board.push(move)
        floor = max(floor, -_search(board, depth - 1, -ceiling, -floor))
        board.pop()
        if floor >= ceiling:
            break
    return floor


def _material(board: chess.Board) -> int:
    return sum(
        value * (len(board.pieces(kind, board.turn)) - len(board.pieces(kind, not board.turn)))
        for kind, value in VALUES.items()
    )
