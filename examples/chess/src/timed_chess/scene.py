"""The board, the clocks, and the buttons for a draw and for resigning."""

import math
from itertools import product

from timed_chess.pieces import draw_piece
from timed_chess.rules import Move, Say, View
from twistedgames_clients.scene import Box, Canvas, Colour, Point, Scene, Tone, theme

BOARD = Box(20, 20, 560, 560)
PITCH = BOARD.w / 8
SQUARES = [file + rank for rank, file in product("87654321", "abcdefgh")]
LIGHT, DARK = (214, 218, 234), (116, 130, 176)
CLOCKS = Box(596, 484, 188, 96), Box(596, 20, 188, 96)
BUTTONS = Box(596, 320, 188, 44), Box(596, 372, 188, 44), Box(596, 424, 188, 44)
PROMOTIONS = dict(zip("qrbn", Box.around(BOARD.centre, 344, 80).columns(4, 8), strict=True))
HURRY_SECONDS = 20


def pieces(view: View) -> dict[str, str]:
    ranks = view.fen.split()[0].replace("/", "")
    cells = "".join("." * int(char) if char.isdigit() else char for char in ranks)
    return {square: cell for square, cell in zip(SQUARES, cells, strict=True) if cell != "."}


class ChessScene(Scene[View]):
    help = "Click a piece, and then its new square."

    def setup(self) -> None:
        self.begun = ""
        """As much of a move as has been clicked: "", "e7", or "e7e8" before a promotion."""
        self.resigning = False

    def changed(self, before: View, view: View) -> None:
        if view.fen != before.fen:
            self.begun, self.resigning = "", False
            self.play(Tone(660 if view.check else 330, 60))

    def click(self, at: Point, view: View) -> None:
        resigning, self.resigning = self.resigning, False
        for box, _, say in self.buttons(view):
            if box.holds(at) and say == "resign" and not resigning:
                self.resigning = True
            elif box.holds(at):
                self.match.command(say)
        if self.match.ask is None:
            return
        places = PROMOTIONS if len(self.begun) == 4 else {each: self.box(each) for each in SQUARES}
        clicked = next((name for name, box in places.items() if box.holds(at)), "")
        if (move := self.begun + clicked) in view.legal:
            self.match.act(Move(move))
        begins = (each for each in (move, clicked) if any(m.startswith(each) for m in view.legal))
        self.begun = next(begins, "") if clicked and move not in view.legal else ""

    def box(self, square: str) -> Box:
        """Black sees the board from the other side."""
        index = SQUARES.index(square)
        row, column = divmod(63 - index if self.match.seat == 1 else index, 8)
        return Box(BOARD.x + column * PITCH, BOARD.y + row * PITCH, PITCH, PITCH)

    def buttons(self, view: View) -> list[tuple[Box, str, Say]]:
        if self.match.seat is None or view.ending:
            return []
        labels: dict[Say, str] = {"resign": "Really resign?" if self.resigning else "Resign"}
        if view.offer is None:
            labels |= {"offer": "Offer a draw"}
        elif view.offer != self.match.seat:
            labels |= {"decline": "Decline", "accept": "Accept the draw"}
        return [(box, labels[say], say) for box, say in zip(BUTTONS[::-1], labels, strict=False)]

    def colour(self, seat: int) -> Colour:
        return (theme.WHITE, theme.VIOLET)[seat]

    def draw(self, canvas: Canvas, view: View) -> None:
        self.draw_board(canvas, view)
        for seat in range(2):
            self.draw_clock(canvas, view, seat)
        for box, label, say in self.buttons(view):
            canvas.rect(box, theme.RAISED, 10)
            colour = theme.RED if say == "resign" and self.resigning else theme.TEXT
            canvas.text(label, box.centre, 17, colour, bold=True, align="centre")
        canvas.paragraph(self.news(view), Box(596, 150, 188, 150), 19, theme.GOLD, align="centre")
        if len(self.begun) == 4:
            canvas.faded(0.7).rect(BOARD, theme.NIGHT)
            for letter, box in PROMOTIONS.items():
                canvas.rect(box, LIGHT, 10)
                draw_piece(canvas, box.centre, letter if view.turn else letter.upper())

    def news(self, view: View) -> str:
        names = self.match.names
        if view.ending:
            result = "A draw" if view.winner is None else f"{names[view.winner]} wins"
            return f"{result} by {view.ending}"
        if view.offer is not None:
            return f"{names[view.offer]} offers a draw"
        return "Check" if view.check else ""

    def draw_board(self, canvas: Canvas, view: View) -> None:
        placed, last = pieces(view), view.last or ""
        targets = {move[2:4] for move in view.legal if move[:2] == self.begun}
        canvas.rect(BOARD, DARK)  # Squares that fall between pixels would show seams.
        for index, square in enumerate(SQUARES):
            box, piece = self.box(square), placed.get(square)
            colour, other = (DARK, LIGHT) if sum(divmod(index, 8)) % 2 else (LIGHT, DARK)
            if square == self.begun[:2]:
                colour = theme.mix(colour, theme.GREEN, 0.7)
            elif view.check and piece == "Kk"[view.turn]:
                colour = theme.RED
            elif square in (last[:2], last[2:4]):
                colour = theme.mix(colour, theme.GOLD, 0.55)
            canvas.rect(box, colour)
            if box.x == BOARD.x:
                canvas.text(square[1], (box.x + 3, box.y + 10), 12, other, bold=True)
            if box.bottom == BOARD.bottom:
                canvas.text(square[0], (box.right - 10, box.bottom - 9), 12, other, bold=True)
            if piece:
                draw_piece(canvas, box.centre, piece)
            if square in targets:
                radius, line = (33, 5) if piece else (10, 0)
                canvas.faded(0.4).circle(box.centre, radius, theme.NIGHT, line=line)

    def draw_clock(self, canvas: Canvas, view: View, seat: int) -> None:
        box, running = CLOCKS[seat != (self.match.seat or 0)], seat == view.turn and not view.ending
        left = max(0, view.clocks[seat] / 1000 - running * self.match.elapsed)
        minutes, seconds = divmod(math.ceil(left), 60)
        hurry = left < HURRY_SECONDS
        colour = theme.RED if hurry else theme.TEXT if running else theme.DIM
        canvas.rect(box, theme.RAISED if running else theme.PANEL, 12)
        name, time = self.match.names[seat], f"{left:.1f}" if hurry else f"{minutes}:{seconds:02}"
        canvas.text(name, (box.x + 16, box.y + 22), 17, self.colour(seat), width=box.w - 32)
        canvas.text(time, (box.x + 16, box.y + 62), 42, colour, bold=True)

    @classmethod
    def poster(cls, canvas: Canvas) -> bool:
        for index, letter in enumerate("nKq"):
            box = Box(10 + 60 * index, 30, 60, 60)
            canvas.rect(box, DARK if index % 2 else LIGHT)
            draw_piece(canvas.at(box.centre, 0.9), (0, 0), letter)
        return True
