"""How others get in: an address, and a link with its QR code."""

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
    if draw_qr_code(ui, Box(box.right - box.h + 14, box.y + 14, box.h - 28, box.h - 28), link):
        width -= box.h - 24
    ui.text(room.room, (inside.x, inside.y + 22), 52, theme.GOLD, bold=True, width=width)
    draw_addresses(ui, Box(inside.x, inside.y + 72, width, 0), link, address)


def draw_addresses(ui: Ui, box: Box, link: str | None, address: str) -> None:
    known = [pair for pair in (("In a browser", link), ("In this app", address)) if pair[1]]
    for index, (label, value) in enumerate(known):
        y = box.y + 38 * index
        ui.text(label, (box.x, y), 12, theme.DIM)
        short = str(value).removeprefix("http://").removesuffix("/")
        ui.text(short, (box.x, y + 17), 15, theme.GREEN, bold=True, width=box.w)


def draw_qr_code(ui: Ui, box: Box, link: str | None) -> bool:
    """False if there is no link that would fit in one."""
    if not link or len(link.encode()) > MAX_LINK:
        return False
    place = ui.pixels(box)
    code = _qr_code(link, place.w)
    ui.surface.blit(code, code.get_rect(center=place.center))
    return True


@lru_cache(maxsize=2)
def _qr_code(link: str, pixels: int) -> pygame.Surface:
    """Each module is a whole number of pixels, or a camera would misread it."""
    rows = list(segno.make_qr(link).matrix_iter(border=3))
    image = pygame.Surface((len(rows), len(rows)))
    for y, row in enumerate(rows):
        for x, dark in enumerate(row):
            image.set_at((x, y), theme.NIGHT if dark else theme.WHITE)
    side = min(pixels, len(rows) * max(1, pixels // len(rows)))
    return pygame.transform.scale(image, (side, side))
