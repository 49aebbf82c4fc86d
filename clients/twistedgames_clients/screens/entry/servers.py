"""Where to play."""

from collections.abc import Mapping
from functools import partial
from typing import Protocol

from twistedgames.client import Address
from twistedgames.client.finder import Finder
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.screens.dialogs import Confirm
from twistedgames_clients.screens.entry.offline import MAX_PASSWORD
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.page import wordmark
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import counted

MAX_ADDRESS = 300


class Connects(Protocol):
    starting_host: bool

    def connect(self, address: Address) -> None: ...

    def start_hosting(self, password: str | None = None) -> None: ...


class ServersScreen(Screen):
    focus = "address"
    has_name_button = True

    def __init__(
        self, finder: Finder, recent: Mapping[Address, str], connector: Connects, feedback: Feedback
    ) -> None:
        self._finder, self._names, self._connector = finder, recent, connector
        self._feedback = feedback
        self._address = Editor(MAX_ADDRESS)
        self._password = Editor(MAX_PASSWORD)
        self._found, self._recent = Scroll(), Scroll()

    def draw(self, ui: Ui) -> None:
        wordmark(ui, 104)
        self._draw_found(ui, Box(120, 180, 584, 500))
        self._draw_address(ui, Box(720, 180, 440, 120))
        self._draw_recent(ui, Box(720, 316, 440, 204))
        self._draw_host(ui, Box(720, 536, 440, 144))

    def escape(self) -> None:
        kept = "Your name and settings are kept."
        self.open(Confirm("Close twistedgames?", kept, "Close", self.close))

    def _draw_found(self, ui: Ui, box: Box) -> None:
        inside, finder, text = ui.panel(box, "Servers"), self._finder, ui.text
        if finder.networks:
            ui.spinner((inside.right - 24, box.y + 28))
        if not finder.servers:
            where = ", ".join(finder.networks[:3])
            advice = f"Looking on {where}. " if where else ""
            advice += "A server on this network appears here by itself, unless a firewall hides it."
            ui.empty(inside.inset(50, 0), "No servers found yet", advice)
        for row, found in ui.rows(inside, self._found, finder.servers, 66):
            ui.tile(row, f"server {found.address}", partial(self._connector.connect, found.address))
            tint = theme.seat_colour(sum(map(ord, found.name)))
            ui.avatar(found.name, (row.x + 34, row.cy), tint, 19)
            width = text(found.name, (row.x + 66, row.y + 23), 18, bold=True, width=row.w - 290)
            if found.password:
                ui.pill("Password", (row.x + 76 + width, row.y + 23), theme.GOLD)
            text(str(found.address), (row.x + 66, row.y + 46), 13, theme.DIM, width=row.w - 200)
            players = counted(found.players, "player")
            text(players, (row.right - 16, row.y + 23), 15, align="right")
            ms = max(1, found.ping * 1000)
            ink = theme.GREEN if ms < 80 else theme.GOLD if ms < 200 else theme.RED
            text(f"{ms:.0f} ms", (row.right - 16, row.y + 46), 13, ink, align="right")

    def _draw_address(self, ui: Ui, box: Box) -> None:
        inside = ui.panel(box, "Connect by address")
        field = inside._replace(w=inside.w - 124, h=50)
        ui.field(field, "address", self._address, self._connect_typed, "host or host:port")
        button = Box(field.right + 10, field.y, 114, 50)
        ui.button(button, "Connect", self._connect_typed, "primary")

    def _draw_recent(self, ui: Ui, box: Box) -> None:
        inside, recent = ui.panel(box, "Recent"), list(self._names.items())
        if not recent:
            ui.paragraph("Servers that you have played on.", inside, 15, theme.DIM)
        for row, (address, name) in ui.rows(inside, self._recent, recent, 40):
            ui.tile(row, f"recent {address}", partial(self._connector.connect, address))
            alive = theme.GREEN if self._finder.at(address) else theme.EDGE
            ui.circle((row.x + 18, row.cy), 5, alive)
            ui.text(name, (row.x + 34, row.cy), 16, bold=True, width=row.w / 2 - 40)
            at, room = (row.right - 14, row.cy), row.w / 2 - 14
            ui.text(str(address), at, 14, theme.DIM, align="right", width=room)

    def _draw_host(self, ui: Ui, box: Box) -> None:
        inside = ui.panel(box, "No server yet?")
        words = "Run one here, for as long as this window is open."
        ui.text(words, (inside.x, inside.y + 6), 15, theme.DIM, width=inside.w)
        field, button = Box(inside.x, inside.bottom - 50, inside.w, 50).columns(2, 10)
        ui.field(
            field, "host password", self._password, self._host, "Password, if any", secret=True
        )
        if self._connector.starting_host:
            ui.button(button, "Starting the server", None)
            ui.spinner((inside.right - 24, box.y + 28))
        else:
            ui.button(button, "Host a game", self._host)

    def _host(self) -> None:
        password = self._password.text
        self._connector.start_hosting(password if password.strip() else None)

    def _connect_typed(self) -> None:
        if not self._address.text.strip():
            self._feedback.complain("Type the server's address first, such as 192.168.1.20.")
            return
        try:
            address = Address.parse(self._address.text)
        except ValueError as error:
            self._feedback.complain(f"{error}.")
        else:
            self._connector.connect(address)
