"""Tic-tac-toe."""

from itertools import product

import pygame

from twistedgames.games.tictactoe import Mark, TicTacToeView
from twistedgames_clients.scene import STAGE, Box, Canvas, Colour, Point, Scene, Tone, theme

CELLS = {
    (row, col): Box(175 + 154 * col, 104 + 154 * row, 142, 142)
    for row, col in product(range(3), repeat=2)
}
_MOVES = {
    **dict.fromkeys((pygame.K_LEFT, pygame.K_a), (0, -1)),
    **dict.fromkeys((pygame.K_RIGHT, pygame.K_d), (0, 1)),
    **dict.fromkeys((pygame.K_UP, pygame.K_w), (-1, 0)),
    **dict.fromkeys((pygame.K_DOWN, pygame.K_s), (1, 0)),
}
_DIGITS = {pygame.K_1 + 3 * row + col: (row, col) for row, col in CELLS}
_COLOURS = (theme.RED, theme.BLUE)


class TicTacToeScene(Scene[TicTacToeView]):
    help = "Click a square, use the arrows and Enter, or press 1 to 9."

    def setup(self) -> None:
        self._cursor = 1, 1
        self._marked: dict[tuple[int, int], float] = {}

    def changed(self, before: TicTacToeView, view: TicTacToeView) -> None:
        for row, col in CELLS:
            if (seat := view.board[row][col]) != before.board[row][col]:
                self._marked[row, col] = self.now
                self.play(Tone(400 if seat else 500, 70))

    def key(self, key: int, view: TicTacToeView) -> None:
        if key in _MOVES:
            (row, col), (down, across) = self._cursor, _MOVES[key]
            self._cursor = (row + down) % 3, (col + across) % 3
        elif key in (*_DIGITS, pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE):
            self._cursor = _DIGITS.get(key, self._cursor)
            self.match.act(Mark(*self._cursor))

    def point(self, at: Point, view: TicTacToeView) -> None:
        self._cursor = next((cell for cell, box in CELLS.items() if box.holds(at)), self._cursor)

    def click(self, at: Point, view: TicTacToeView) -> None:
        self.point(at, view)
        if CELLS[self._cursor].holds(at):
            self.match.act(Mark(*self._cursor))

    def colour(self, seat: int) -> Colour:
        return _COLOURS[seat]

    def draw(self, canvas: Canvas, view: TicTacToeView) -> None:
        self._draw_headline(canvas, view)
        for (row, col), box in CELLS.items():
            seat, won = view.board[row][col], (row, col) in view.line
            fill = theme.mix(theme.RAISED, _COLOURS[seat or 0], 0.22 * won)
            canvas.rect(box, fill, 18)
            if seat is not None:
                shown = theme.ease((self.now - self._marked.get((row, col), -9)) / 0.25)
                dimmed = 0.35 if view.line and not won else 1
                _mark(canvas.faded(shown * dimmed), (box.cx, box.cy - 14 * (1 - shown)), seat)
        if self.match.ask is not None and self.match.seat is not None:
            box = CELLS[self._cursor]
            canvas.rect(box, _COLOURS[self.match.seat], 18, line=3)
            if view.board[self._cursor[0]][self._cursor[1]] is None:
                _mark(canvas.faded(0.18), box.centre, self.match.seat)
        if view.line:
            (x, y), end = CELLS[view.line[0]].centre, CELLS[view.line[-1]].centre
            shown = (self.now - max(self._marked.values(), default=-9) - 0.2) / 0.3
            reach = (end[0] - x) / 7, (end[1] - y) / 7
            stroke = (-reach[0], -reach[1]), (8 * reach[0], 8 * reach[1])
            canvas.faded(shown).shape((x, y), stroke, theme.WHITE, line=8)

    def _draw_headline(self, canvas: Canvas, view: TicTacToeView) -> None:
        seat = view.winner if view.turn is None else view.turn
        if seat is None:
            words = "A draw"
        elif seat == self.match.seat:
            words = "You win" if view.turn is None else "Your turn"
        else:
            words = f"{self.match.names[seat]} {'wins' if view.turn is None else 'is thinking'}"
        colour = theme.TEXT if seat is None else _COLOURS[seat]
        canvas.text(words, (STAGE.cx, 56), 30, colour, bold=True, align="centre", width=700)

    @classmethod
    def poster(cls, canvas: Canvas) -> bool:
        small = canvas.at((21, -15), 0.227)
        for box, seat in zip(CELLS.values(), "0.1.01..0", strict=True):
            small.rect(box.moved(-50, 0), theme.RAISED, 24)
            if seat != ".":
                _mark(small, box.moved(-50, 0).centre, int(seat))
        return True


def _mark(canvas: Canvas, at: Point, seat: int) -> None:
    canvas.faded(0.2).glow(Box.around(at, 190, 190), _COLOURS[seat])
    if seat:
        canvas.circle(at, 45, _COLOURS[seat], line=15)
    else:
        cross = (-33, -33), (33, 33), (0, 0), (33, -33), (-33, 33)
        canvas.shape(at, cross, _COLOURS[seat], line=16)
