"""Says why the client is not online, and what can be done about it."""

from typing import TYPE_CHECKING

from twistedgames.client import Status
from twistedgames.wire.errors import Code
from twistedgames_clients.screens.base import VisitScreen
from twistedgames_clients.screens.dialogs import frame
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.widgets import Ui

if TYPE_CHECKING:
    from twistedgames_clients.app import App

MAX_PASSWORD = 200


class ConnectionNotice(VisitScreen):
    # No button has the focus at first: this appears while keys are being pressed for the game.
    modal = True
    focus = "password"

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self._password = Editor(MAX_PASSWORD)

    def draw(self, ui: Ui) -> None:
        refusal = self.visit.refusal
        if self.client.status is not Status.CLOSED:
            self._draw_waiting(ui)
        elif refusal and refusal.code == Code.BAD_PASSWORD:
            self._draw_password(ui)
        elif refusal and refusal.code == Code.REPLACED:
            why = "Another window or device has connected as you, and has taken your place."
            self._draw_closed(ui, "You are playing somewhere else", why, "Play here instead")
        else:
            self._draw_closed(ui, "Disconnected", self.client.trouble, "Try again")

    def escape(self) -> None:
        self.app.disconnect()

    def _draw_waiting(self, ui: Ui) -> None:
        address, trouble = self.visit.address, self.client.trouble.rstrip(".")
        if self.client.status is Status.CONNECTING:
            title, words = "Connecting", f"Calling {address}."
        elif self.client.status is Status.UNREACHABLE:
            title = "Cannot reach the server"
            words = (
                f"{address}: {trouble}. Still trying. Check the address, and that it is running."
            )
        elif (refusal := self.visit.refusal) and refusal.code == Code.SHUTDOWN:
            title, words = "The server has stopped", f"Reconnecting as soon as {address} is back."
        else:
            title = "Reconnecting"
            seated = self.client.room and self.client.room.seat is not None
            words = f"{address}: {trouble}." + (" Your seat is kept for you." if seated else "")
        body, buttons = frame(ui, title, 250)
        ui.spinner((body.right - 24, body.y - 28))
        ui.canvas.paragraph(words, body, 17, theme.DIM)
        ui.button(buttons, "Choose another server", self.escape)

    def _draw_closed(self, ui: Ui, title: str, why: str, again: str) -> None:
        body, buttons = frame(ui, title, 250)
        ui.canvas.paragraph(why, body, 17, theme.DIM)
        back, retry = buttons.columns(2, 12)
        ui.button(back, "Choose a server", self.escape)
        ui.button(retry, again, self.app.reconnect, "primary")

    def _draw_password(self, ui: Ui) -> None:
        body, buttons = frame(ui, "This server has a password", 270)
        if self.visit.password:
            ui.canvas.paragraph(self.client.trouble, body._replace(h=30), 17, theme.RED)
        else:
            ui.canvas.text(
                f"Ask whoever runs {self.visit.address}.",
                (body.x, body.y + 12),
                17,
                theme.DIM,
                width=body.w,
            )
        field = body._replace(y=body.y + 42, h=50)
        ui.field(field, "password", self._password, self._send, "Password", secret=True)
        back, send = buttons.columns(2, 12)
        ui.button(back, "Cancel", self.escape)
        ui.button(send, "Connect", self._send, "primary")

    def _send(self) -> None:
        if self._password.text:
            self.app.reconnect(self._password.text)
