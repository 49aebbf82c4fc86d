"""Connect Four in the pygame client."""

from connect4.rules import COLUMNS, ROWS, Board, Drop
from twistedgames_clients.scene import Box, Canvas, Point, Scene, Tone, keys, theme

PITCH = 78
FRAME = Box.around((400, 344), PITCH * COLUMNS, PITCH * ROWS)


def centre(row: int, column: int) -> Point:
    return FRAME.x + PITCH * (column + 0.5), FRAME.y + PITCH * (row + 0.5)


class Connect4Scene(Scene[Board]):
    help = "Click a column, or press 1 to 7."

    def setup(self) -> None:
        self.column = COLUMNS // 2

    def draw(self, canvas: Canvas, view: Board) -> None:
        canvas.rect(FRAME.inset(-8), theme.RAISED, radius=18)
        for row, cells in enumerate(view.cells):
            for column, seat in enumerate(cells):
                colour = theme.NIGHT if seat is None else self.colour(seat)
                canvas.circle(centre(row, column), 32, colour)
        for cell in view.line:
            canvas.circle(centre(*cell), 35, theme.WHITE, line=5)
        if self.match.ask is not None:
            canvas.circle(centre(-1, self.column), 26, self.colour(view.turn))

    def point(self, at: Point, view: Board) -> None:
        self.column = max(0, min(COLUMNS - 1, int((at[0] - FRAME.x) // PITCH)))

    def click(self, at: Point, view: Board) -> None:
        self.point(at, view)
        self.match.act(Drop(self.column))

    def key(self, key: int, view: Board) -> None:
        if 0 <= (column := key - keys.DIGITS[1]) < COLUMNS:
            self.match.act(Drop(column))

    def changed(self, before: Board, view: Board) -> None:
        self.play(Tone(330 + 110 * view.turn, 70))
