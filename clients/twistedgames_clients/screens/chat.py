"""The room's chat."""

from collections.abc import Iterator

from twistedgames.client import Client
from twistedgames.wire.replies import Chat
from twistedgames_clients.room_tracker import RoomTracker
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.canvas import Canvas
from twistedgames_clients.ui.theme import Colour
from twistedgames_clients.ui.widgets import Ui

FIELD = "chat"
_SIZE = 15
_Row = tuple[str, Colour, bool]


def draw_chat(
    ui: Ui, box: Box, client: Client, tracker: RoomTracker, *, in_match: bool = False
) -> None:
    """In a match the field gives the keyboard back after each line."""
    inside, chat = ui.panel(box, "Chat"), tracker.chat

    def send() -> None:
        chat.submit(client.send)
        if in_match and not chat.draft.text:
            ui.controls.focus = None

    log = Box(inside.x, inside.y - 4, inside.w, inside.h - 40)
    names = [seat.name for seat in client.room.seats] if client.room else []
    rows = list(_rows(ui, names, tracker, log.w))
    for place, (text, ink, bold) in ui.rows(log, chat.scroll, rows, 21, 0):
        ui.text(text, (place.x, place.cy), _SIZE, ink, bold=bold, width=log.w)
    hint = "Press T to chat" if in_match and ui.controls.focus != FIELD else "Say something"
    ui.field(Box(box.x + 12, box.bottom - 54, box.w - 24, 42), FIELD, chat.draft, send, hint)


def _rows(canvas: Canvas, names: list[str], tracker: RoomTracker, width: float) -> Iterator[_Row]:
    previous = Chat("", "")
    for line in tracker.chat.lines:
        if line.name and line.name != previous.name:
            colour = tracker.colour(names.index(line.name)) if line.name in names else theme.DIM
            yield line.name, colour, True
        ink = theme.TEXT if line.name else theme.mix(theme.PANEL, theme.DIM, 0.75)
        yield from ((text, ink, False) for text in canvas.wrap(line.text, width, _SIZE))
        previous = line
