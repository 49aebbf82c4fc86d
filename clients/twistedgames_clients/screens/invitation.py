"""How others get in: an address, and a link with its QR code."""

from urllib.parse import urljoin

from twistedgames.client import Client
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.widgets import Ui


def link_to(client: Client, tail: str) -> str | None:
    """A place in the browser client, if the server has one."""
    web = client.welcome.web if client.welcome else None
    return urljoin(web, tail) if web else None


def draw_invitation(ui: Ui, box: Box, title: str, code: str, client: Client, address: str) -> None:
    inside, link = ui.panel(box, title), link_to(client, f"#{code}")
    width = inside.w
    if ui.qr_code(Box(box.right - box.h + 14, box.y + 14, box.h - 28, box.h - 28), link):
        width -= box.h - 24
    ui.text(code, (inside.x, inside.y + 22), 52, theme.GOLD, bold=True, width=width)
    draw_addresses(ui, Box(inside.x, inside.y + 72, width, 0), link, address)


def draw_addresses(ui: Ui, box: Box, link: str | None, address: str) -> None:
    known = [pair for pair in (("In a browser", link), ("In this app", address)) if pair[1]]
    for index, (label, value) in enumerate(known):
        y = box.y + 38 * index
        ui.text(label, (box.x, y), 12, theme.DIM)
        short = str(value).removeprefix("http://").removesuffix("/")
        ui.text(short, (box.x, y + 17), 15, theme.GREEN, bold=True, width=box.w)
