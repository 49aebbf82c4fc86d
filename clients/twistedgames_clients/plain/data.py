"""Any view, made readable: a table of its fields, with a board drawn as a board."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.canvas import Canvas

MAX_ITEMS = 120
MAX_BOARD_SIDE = 40
_MAX_DEPTH = 4


class Line(NamedTuple):
    name: str
    text: str
    colour: theme.Colour
    margin: float

    def draw(self, canvas: Canvas, box: Box) -> None:
        canvas.text(self.name, (box.x, box.cy), 14, theme.DIM, width=max(1, self.margin - 8))
        canvas.text(self.text, (box.x + self.margin, box.cy), 16, self.colour)


def word(value: Any) -> str:
    """A game's own text is never changed."""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return f"“{value}”" if isinstance(value, str) and not value.strip() else str(value)


def lines(
    canvas: Canvas,
    width: float,
    fields: dict[str, Any],
    earlier: dict[str, Any],
    story: Sequence[str],
) -> list[Line]:
    """The fields, with those that have changed marked, and then the story, latest first."""
    margin = min(130, width * 0.4)
    parts = [
        Line(
            name, in_words(value), theme.TEXT if earlier.get(name) == value else theme.GOLD, margin
        )
        for name, value in fields.items()
    ]
    parts += [Line("", "", theme.DIM, 0)] * bool(fields and story)
    parts += [
        Line("", told, theme.DIM if n else theme.TEXT, 0) for n, told in enumerate(story[::-1])
    ]
    return [
        part._replace(name="" if index else part.name, text=text)
        for part in parts
        for index, text in enumerate(canvas.wrap(part.text, width - part.margin, 16) or [""])
    ]


def as_declared(value: Any, orders: Sequence[list[str]]) -> Any:
    """Plain data, with each class's fields in the order that its author gave them."""
    if isinstance(value, dict):
        names = next((order for order in orders if value.keys() == set(order)), value)
        return {name: as_declared(value[name], orders) for name in names}
    if isinstance(value, list | tuple):
        # One more than is shown, to tell that there are more.
        return [as_declared(item, orders) for item in value[: MAX_ITEMS + 1]]
    return value


def split(view: Any) -> tuple[list[list[Any]] | None, dict[str, Any]]:
    """The view's board, if one of its fields looks like that, and its other fields."""
    named = view if isinstance(view, dict) else {"view": view}
    boards = [name for name, value in named.items() if _is_board(value)]
    board = max(boards, key=lambda name: len(named[name]) * len(named[name][0]), default=None)
    rest = {str(name): value for name, value in list(named.items())[:MAX_ITEMS] if name != board}
    return None if board is None else named[board], rest


def in_words(value: Any, depth: int = 0) -> str:
    if not isinstance(value, dict | list | tuple):
        return f"{value:.10g}" if isinstance(value, float) else word(value)
    if depth > _MAX_DEPTH:
        return "…"
    if isinstance(value, dict):
        parts = [f"{key}: {in_words(value[key], depth + 1)}" for key in list(value)[:MAX_ITEMS]]
    else:
        parts = [in_words(item, depth + 1) for item in value[:MAX_ITEMS]]
    joined = ", ".join(parts + ["…"] * (len(value) > MAX_ITEMS))
    return f"({joined})" if depth else joined or "–"


def draw_board(canvas: Canvas, box: Box, board: list[list[Any]], seats: int) -> None:
    """If its cells hold only seat numbers, they are drawn as the players' pieces."""
    rows, columns = len(board), len(board[0])
    pitch = min(90, (box.w - 20) / columns, (box.h - 20) / rows)
    left, top, *_ = Box.around((box.cx + 10, box.cy + 10), pitch * columns, pitch * rows)
    cells = [cell for row in board for cell in row]
    pieces = all(cell is None or (type(cell) is int and 0 <= cell < seats) for cell in cells)
    label = partial(canvas.text, size=12, colour=theme.DIM)
    for column in range(columns if pitch > 18 else 0):
        label(str(column), (left + pitch * (column + 0.5), top - 10), align="centre")
    for row, line in enumerate(board):
        if pitch > 18:
            label(str(row), (left - 6, top + pitch * (row + 0.5)), align="right")
        for column, cell in enumerate(line):
            square = Box(left + pitch * column, top + pitch * row, pitch, pitch).inset(pitch / 20)
            canvas.rect(square, theme.RAISED, pitch / 8)
            if pieces and cell is not None:
                canvas.circle(square.centre, pitch * 0.33, theme.seat_colour(cell))
            elif cell is not None:
                canvas.text(word(cell), square.centre, pitch * 0.38, align="centre", width=square.w)


def _is_board(value: Any) -> bool:
    if not isinstance(value, list | tuple) or not 3 <= len(value) <= MAX_BOARD_SIDE:
        return False
    if not all(isinstance(row, list | tuple) and len(row) == len(value[0]) for row in value):
        return False
    flat = not any(isinstance(cell, dict | list | tuple) for row in value for cell in row)
    return flat and 3 <= len(value[0]) <= MAX_BOARD_SIDE
