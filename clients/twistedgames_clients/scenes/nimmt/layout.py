"""Where everything lies on the table, and the parts of it that stand still."""

from twistedgames.games.nimmt.table import ROW_LIMIT, Cards, total_heads
from twistedgames_clients.scene import STAGE, Box, Canvas, Colour, Point, theme
from twistedgames_clients.scenes.nimmt import cards

HAND_ZOOM = 1.2
ENDING = Box(12, 318, 116, 56)
AIM = Box(680, 318, 100, 90)
PROMPT = STAGE.cx, 470


def seat_place(seat: int, seats: int) -> Point:
    return STAGE.cx + (seat - (seats - 1) / 2) * seat_width(seats), 50


def seat_width(seats: int) -> float:
    return min(130, 780 / seats)


def row_box(row: int) -> Box:
    return Box(140, 118 + 84 * row, 520, 82)


def row_place(row: int, index: int) -> Point:
    box = row_box(row)
    return box.x + 74 + 64 * index, box.cy - 1


def hand_box(index: int, count: int) -> Box:
    centre = STAGE.cx + (index - (count - 1) / 2) * 75, 546
    return Box.around(centre, cards.WIDTH * HAND_ZOOM + 8, cards.HEIGHT * HAND_ZOOM + 16)


def between(start: Point, end: Point, progress: float) -> Point:
    share = theme.ease(progress)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def draw_row(canvas: Canvas, index: int, row: Cards, light: Colour | None) -> None:
    box = row_box(index)
    canvas.rect(box, theme.mix(theme.PANEL, light, 0.22) if light else theme.PANEL, 12)
    canvas.text(str(index + 1), (box.x + 22, box.cy), 15, theme.DIM, bold=True, align="centre")
    for place in range(len(row), ROW_LIMIT):
        cards.slot(canvas, row_place(index, place))
    danger = theme.mix(theme.PANEL, theme.RED, 0.9 if len(row) == ROW_LIMIT else 0.3)
    cards.slot(canvas, row_place(index, ROW_LIMIT), danger)
    canvas.text("6", row_place(index, ROW_LIMIT), 24, danger, bold=True, align="centre")
    for place, card in enumerate(row):
        cards.face(canvas, row_place(index, place), card)
    cards.bull(canvas, (box.right - 68, box.cy), 18, theme.DIM)
    canvas.text(str(total_heads(row)), (box.right - 52, box.cy), 20, bold=True)


def draw_figure(canvas: Canvas, x: float, label: str, figure: str) -> None:
    canvas.text(label, (x, 266), 12, theme.DIM, bold=True, align="centre")
    canvas.text(figure, (x, 296), 28, bold=True, align="centre")
