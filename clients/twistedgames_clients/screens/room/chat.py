"""The room's chat."""

from collections.abc import Iterable, Iterator, Mapping

from twistedgames.wire.replies import Chat
from twistedgames_clients.chat_log import News
from twistedgames_clients.membership import is_host
from twistedgames_clients.room_tracker import RoomTracker
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.room.people import PeopleDialog
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.canvas import Canvas
from twistedgames_clients.ui.theme import Colour
from twistedgames_clients.ui.widgets import Ui

FIELD = "chat"
_SIZE = 15
_FAINT = theme.mix(theme.PANEL, theme.DIM, 0.75)
_Row = tuple[str, Colour, bool]


def draw_chat(
    ui: Ui, box: Box, screen: OnlineScreen, tracker: RoomTracker, *, in_match: bool = False
) -> None:
    """In a match the field gives the keyboard back after each line."""
    client, chat = screen.client, tracker.chat
    logged = client.welcome and client.welcome.chat_logged
    inside = ui.panel(box, "Chat, which is logged" if logged else "Chat")

    def send() -> None:
        chat.submit(client.send)
        if in_match and not chat.draft.text:
            ui.controls.focus = None

    log = Box(inside.x, inside.y - 4, inside.w, inside.h - 40)
    seats = enumerate(client.room.seats if client.room else ())
    colours = {seat.member: tracker.colour(index) for index, seat in seats if seat.member}
    rows = list(_rows(ui, chat.lines, colours, log.w))
    for place, (text, ink, bold) in ui.rows(log, chat.scroll, rows, 21, 0):
        ui.text(text, (place.x, place.cy), _SIZE, ink, bold=bold, width=log.w)
    hint = "Press T to chat" if in_match and ui.controls.focus != FIELD else "Say something"
    ui.field(Box(box.x + 12, box.bottom - 54, box.w - 24, 42), FIELD, chat.draft, send, hint)
    if client.room and client.room.members:
        button, label = (
            Box(box.right - 94, box.y + 14, 82, 26),
            "Manage" if is_host(client) else "People",
        )
        ui.button(button, label, lambda: screen.open(PeopleDialog(client)), name="people")


def _rows(
    canvas: Canvas, lines: Iterable[Chat | News], colours: Mapping[str, Colour], width: float
) -> Iterator[_Row]:
    speaker = None
    for line in lines:
        if isinstance(line, News):
            speaker, ink = None, theme.GOLD if line.important else _FAINT
        else:
            if speaker != (line.member, line.name):
                yield line.name, colours.get(line.member or "", theme.DIM), True
            speaker, ink = (line.member, line.name), theme.TEXT
        yield from ((text, ink, False) for text in canvas.wrap(line.text, width, _SIZE))
