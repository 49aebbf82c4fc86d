"""The room's chat."""

from collections.abc import Iterator
from typing import NamedTuple

from twistedgames.wire.replies import Chat
from twistedgames.wire.requests import Say
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.canvas import Canvas
from twistedgames_clients.ui.theme import Colour
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.visit import Visit

FIELD = "chat"
_SIZE = 15


class _Row(NamedTuple):
    text: str
    colour: Colour
    bold: bool = False


def draw_chat(ui: Ui, box: Box, visit: Visit, *, in_match: bool = False) -> None:
    """In a match the field gives the keyboard back after each line."""
    inside, chat = ui.panel(box, "Chat"), visit.chat

    def send() -> None:
        if not chat.draft.text.strip() or visit.client.send(Say(chat.draft.text)):
            chat.draft.set("")
            chat.scroll.first = 0
        if in_match:
            ui.controls.focus = None

    log = Box(inside.x, inside.y - 4, inside.w, inside.h - 40)
    rows = list(_rows(ui.canvas, visit, log.w))
    for place, row in ui.rows(log, chat.scroll, rows, 21, 0):
        ui.canvas.text(row.text, (place.x, place.cy), _SIZE, row.colour, bold=row.bold, width=log.w)
    hint = "Press T to chat" if in_match and ui.controls.focus != FIELD else "Say something"
    ui.field(Box(box.x + 12, box.bottom - 54, box.w - 24, 42), FIELD, chat.draft, send, hint)


def _rows(canvas: Canvas, visit: Visit, width: float) -> Iterator[_Row]:
    names = [seat.name for seat in visit.client.room.seats] if visit.client.room else []
    previous = Chat("", "")
    for line in visit.chat.lines:
        if line.name and line.name != previous.name:
            colour = visit.colour(names.index(line.name)) if line.name in names else theme.DIM
            yield _Row(line.name, colour, bold=True)
        ink = theme.TEXT if line.name else theme.mix(theme.PANEL, theme.DIM, 0.75)
        yield from (_Row(text, ink) for text in canvas.wrap(line.text, width, _SIZE))
        previous = line
