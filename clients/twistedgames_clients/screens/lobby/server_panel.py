"""The lobby's panel about the server: how friends join it, and what its operator says."""

from collections.abc import Callable
from functools import partial

from twistedgames.wire.replies import Welcome
from twistedgames_clients.hosting import Listening
from twistedgames_clients.screens.dialogs import TextDialog
from twistedgames_clients.screens.invitation import draw_addresses
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.widgets import Ui


def draw_server_panel(
    ui: Ui,
    box: Box,
    welcome: Welcome,
    address: str,
    hosted: Listening | None,
    show: Callable[[TextDialog], None],
) -> None:
    inside = ui.panel(box, "Friends connect")
    draw_addresses(ui, inside, welcome.web, address)
    note = Box(inside.x, inside.y + 70, inside.w, 126)
    if ui.qr_code(Box(note.right - note.h, note.y, note.h, note.h), welcome.web):
        note = note._replace(w=note.w - note.h - 8)
    words = " ".join(welcome.motd.split()) or "Welcome. Pick a game, or join a room."
    ui.paragraph(words, note, 14, theme.TEXT if welcome.motd else theme.DIM)
    if hosted or len(ui.wrap(words, note.w, 14)) > 6:
        details = f"{welcome.motd}\n\n{_hosting_details(hosted) if hosted else ''}".strip()
        dialog = partial(TextDialog, welcome.server, details)
        button = Box(inside.right - 68, box.y + 14, 76, 26)
        ui.button(button, "Details" if hosted else "Read all", lambda: show(dialog()))


def _hosting_details(hosted: Listening) -> str:
    addresses = ", ".join(hosted.for_friends) or hosted.address
    return (
        f"This server listens at {addresses}.\n\n"
        f"To look into it or steer it, run this in a terminal:\n{hosted.admin_command}"
    )
