"""Says why the client is not online, and what can be done about it."""

from collections.abc import Callable

from twistedgames.client import Status
from twistedgames.wire.errors import Code
from twistedgames_clients.connection import Connection
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import (
    confirm_leave_room,
    confirm_stop_hosting,
    draw_dialog,
)
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.controls import Press
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.widgets import Ui

MAX_PASSWORD = 200


class OfflineDialog(OnlineScreen):
    # No button has the focus at first: this appears while keys are being pressed for the game.
    modal = True
    focus = "password"

    def __init__(
        self, connection: Connection, reconnect: Callable[[str | None], object], give_up: Press
    ) -> None:
        super().__init__(connection.client)
        self._connection, self._reconnect, self._give_up = connection, reconnect, give_up
        self._password = Editor(MAX_PASSWORD)

    def draw(self, ui: Ui) -> None:
        refusal = self._connection.refusal
        if self.client.status is not Status.CLOSED:
            self._draw_waiting(ui)
        elif refusal and refusal.code == Code.BAD_PASSWORD:
            self._draw_password(ui)
        elif refusal and refusal.code == Code.REPLACED:
            why = "Another window or device has connected as you, and has taken your place."
            self._draw_closed(ui, "You are playing somewhere else", why, "Play here instead")
        elif refusal and refusal.code == Code.BAD_TRANSFER:
            self._draw_closed(ui, "That code did not work", refusal.message, "Go on as before")
        else:
            self._draw_closed(ui, "Disconnected", self.client.trouble, "Try again")

    def escape(self) -> None:
        if self._connection.hosted:
            self.open(confirm_stop_hosting(self._give_up))
        elif self.client.room:
            self.open(confirm_leave_room(self._give_up))
        else:
            self._give_up()

    def _draw_waiting(self, ui: Ui) -> None:
        address, trouble = self.client.address, self.client.trouble.rstrip(".")
        if self.client.status is Status.CONNECTING:
            title, words = "Connecting", f"Calling {address}."
        elif self.client.status is Status.UNREACHABLE:
            title = "Cannot reach the server"
            words = f"{address}: {trouble}. Still trying. "
            words += "Check the address, and that it is running."
        elif (refusal := self._connection.refusal) and refusal.code == Code.SHUTDOWN:
            title, words = "The server has stopped", f"Reconnecting as soon as {address} is back."
        else:
            title = "Reconnecting"
            seated = self.client.room and self.client.room.seat is not None
            words = f"{address}: {trouble}." + (" Your seat is kept for you." if seated else "")
        body, buttons = draw_dialog(ui, title, 250)
        ui.spinner((body.right - 24, body.y - 28))
        ui.paragraph(words, body, 17, theme.DIM)
        ui.button(buttons, "Choose another server", self.escape)

    def _draw_closed(self, ui: Ui, title: str, why: str, again: str) -> None:
        body, buttons = draw_dialog(ui, title, 250)
        ui.paragraph(why, body, 17, theme.DIM)
        back, retry = buttons.columns(2, 12)
        ui.button(back, "Choose a server", self.escape)
        ui.button(retry, again, lambda: self._reconnect(None), "primary")

    def _draw_password(self, ui: Ui) -> None:
        body, buttons = draw_dialog(ui, "This server has a password", 270)
        if self._connection.password:
            ui.paragraph(self.client.trouble, body._replace(h=30), 17, theme.RED)
        else:
            advice = f"Ask whoever runs {self.client.address}."
            ui.text(advice, (body.x, body.y + 12), 17, theme.DIM, width=body.w)
        field = body._replace(y=body.y + 42, h=50)
        ui.field(field, "password", self._password, self._send, "Password", secret=True)
        back, send = buttons.columns(2, 12)
        ui.button(back, "Cancel", self.escape)
        ui.button(send, "Connect", self._send, "primary")

    def _send(self) -> None:
        if self._password.text:
            self._reconnect(self._password.text)
