"""Seat 0 is White. The player to move is asked for as long as their clock lasts."""

from typing import Annotated, Literal, TypeAlias

import chess
from attrs import frozen

from twistedgames.api import Answers, Ask, Illegal, Meta, Over, Rng, Story, who

Say: TypeAlias = Literal["offer", "accept", "decline", "resign"]


@frozen
class Options:
    minutes: Annotated[int, Meta(ge=1, le=180, title="Minutes each")] = 5
    increment: Annotated[int, Meta(ge=0, le=60, title="Seconds added a move")] = 3


@frozen
class Move:
    uci: Annotated[str, Meta(max_length=5, title="Move, such as e2e4 or a7a8q")]


@frozen
class View:
    fen: str
    turn: int
    legal: list[str]
    last: str | None
    check: bool
    clocks: list[int]
    """Milliseconds by seat, as the turn began."""
    offer: int | None
    """The seat whose offer of a draw stands."""
    ending: str | None
    winner: int | None


class Chess:
    def __init__(self, seats: int, options: Options, rng: Rng) -> None:
        self.board = chess.Board()
        self.clocks = [options.minutes * 60_000] * 2
        self.increment = options.increment * 1000
        self.offer: int | None = None
        self.ending: str | None = None
        self.winner: int | None = None

    @property
    def turn(self) -> int:
        return 0 if self.board.turn == chess.WHITE else 1

    def pending(self) -> Ask | Over:
        if self.ending:
            return Over.by_score([int(seat == self.winner) for seat in range(2)])
        return Ask((self.turn,), seconds=self.clocks[self.turn] / 1000)

    def check(self, seat: int, move: Move) -> None:
        if move.uci not in self._legal():
            raise Illegal("That is not a legal move. Write one as e2e4, or a7a8q to promote.")

    def step(self, moves: Answers[Move]) -> Story:
        seat, board = self.turn, self.board
        if seat not in moves:
            self.clocks[seat] = 0
            if board.has_insufficient_material(not board.turn):
                return self._end("time against insufficient material")
            return self._end("time", winner=1 - seat)
        self.clocks[seat] += self.increment - moves.ms[seat]
        if self.offer != seat:
            self.offer = None
        story = [f"{who(seat)} plays {board.san_and_push(board.parse_uci(moves[seat].uci))}"]
        if outcome := board.outcome():
            ending = outcome.termination.name.lower().replace("_", " ")
            return story + self._end(ending, winner=seat if board.is_checkmate() else None)
        if board.is_repetition() or board.is_fifty_moves():
            return story + self._end("repetition" if board.is_repetition() else "fifty moves")
        return story

    def on_command(self, seat: int, say: Say, ms: int) -> Story:
        offered = self.offer == 1 - seat
        if say in ("accept", "decline") and not offered:
            raise Illegal("No draw is on offer to you.")
        if say == "decline":
            self.offer = None
            return [f"{who(seat)} declines the draw"]
        if say == "offer" and not offered:
            self.offer = seat
            return [f"{who(seat)} offers a draw"]
        self.clocks[self.turn] -= ms
        return self._end("resignation", 1 - seat) if say == "resign" else self._end("agreement")

    def view(self, seat: int | None) -> View:
        board = self.board
        last = board.peek().uci() if board.move_stack else None
        position = board.fen(), self.turn, self._legal(), last, board.is_check()
        return View(*position, list(self.clocks), self.offer, self.ending, self.winner)

    def _legal(self) -> list[str]:
        return [] if self.ending else [move.uci() for move in self.board.legal_moves]

    def _end(self, ending: str, winner: int | None = None) -> list[str]:
        self.ending, self.winner, self.offer = ending, winner, None
        return [f"A draw by {ending}" if winner is None else f"{who(winner)} wins by {ending}"]
