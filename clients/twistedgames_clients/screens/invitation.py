"""How others get into a room: its code, and its link as a QR code."""

from functools import lru_cache

import pygame
import segno

from twistedgames.wire.replies import RoomInfo
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.widgets import Ui

MAX_LINK = 300


def draw_invitation(ui: Ui, box: Box, room: RoomInfo, web: str | None, address: str) -> None:
    inside = ui.panel(box, "Private room" if room.private else "Room code")
    link = f"{web}#{room.room}" if web else ""
    width = inside.w
    if link and len(link.encode()) <= MAX_LINK:
        place = ui.pixels(Box(box.right - box.h + 14, box.y + 14, box.h - 28, box.h - 28))
        code = qr_code(link, place.w)
        ui.surface.blit(code, code.get_rect(center=place.center))
        width -= box.h - 24
    ui.text(room.room, (inside.x, inside.y + 22), 52, theme.GOLD, bold=True, width=width)
    for y, (label, value) in enumerate((("Server", address), ("Browser", link))):
        if value:
            at = inside.x, inside.y + 72 + 38 * y
            ui.text(label, at, 12, theme.DIM)
            ui.text(value.removeprefix("http://"), (at[0], at[1] + 17), 14, width=width)


@lru_cache(maxsize=2)
def qr_code(link: str, pixels: int) -> pygame.Surface:
    """Each module is a whole number of pixels, or a camera would misread it."""
    rows = list(segno.make_qr(link).matrix_iter(border=3))
    image = pygame.Surface((len(rows), len(rows)))
    for y, row in enumerate(rows):
        for x, dark in enumerate(row):
            image.set_at((x, y), theme.NIGHT if dark else theme.WHITE)
    side = len(rows) * max(1, pixels // len(rows))
    return pygame.transform.scale(image, (side, side))
