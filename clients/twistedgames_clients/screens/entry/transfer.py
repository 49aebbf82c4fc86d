"""Moving an identity from one device to another, by a short code."""

import math
from collections.abc import Callable

from twistedgames.client import Client, Event
from twistedgames.wire.replies import Error, Transfer
from twistedgames.wire.requests import AskTransfer
from twistedgames_clients.screens.base import OnlineScreen, Screen
from twistedgames_clients.screens.dialogs import draw_dialog
from twistedgames_clients.screens.invitation import link_to
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import duration

MAX_CODE = 16


class GiveCodeDialog(OnlineScreen):
    modal = True
    focus = "Close"

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self._transfer: Transfer | None = None
        self._expires = math.inf
        client.send(AskTransfer())

    def heard(self, event: Event) -> None:
        if isinstance(event, Transfer):
            self._transfer, self._expires = event, math.inf
        elif isinstance(event, Error):
            self.close()

    def draw(self, ui: Ui) -> None:
        body, buttons = draw_dialog(ui, "Play on another device", 400, 720)
        again, close = buttons.columns(2, 12)
        ui.button(again, "A new code", self.sender(AskTransfer()))
        ui.button(close, "Close", self.close)
        if self._transfer is None:
            ui.spinner(body.centre)
            return
        self._expires = min(self._expires, ui.now + self._transfer.seconds)
        if (left := self._expires - ui.now) <= 0:
            ui.empty(body, "The code has expired")
            return
        code = self._transfer.code
        link = link_to(self.client, f"#transfer={code}")
        ui.qr_code(Box(body.right - 220, body.y, 220, 220), link)
        shown = f"{code[:4]}-{code[4:]}"
        ui.text(shown, (body.x, body.y + 36), 52, theme.GOLD, bold=True, width=410)
        words = (
            "Scan this, or connect there, click your name and type the code. Whoever uses it "
            f"becomes you, so show it to nobody else. It works once, for {duration(left)} more."
        )
        ui.paragraph(words, Box(body.x, body.y + 84, 410, 140), 17, theme.DIM)


class TakeCodeDialog(Screen):
    modal = True
    focus = "transfer code"

    def __init__(self, use: Callable[[str], object]) -> None:
        self._use, self._code = use, Editor(MAX_CODE)

    def draw(self, ui: Ui) -> None:
        body, buttons = draw_dialog(ui, "Be who you are elsewhere", 320)
        words = (
            "Ask for a code on the device that you have played on. This window then takes that "
            "player's name and ratings on this server, in place of its own."
        )
        ui.paragraph(words, body._replace(h=80), 16, theme.DIM)
        field = body._replace(y=body.y + 88, h=50)
        ui.field(field, "transfer code", self._code, self._accept, "XXXX-XXXX")
        cancel, accept = buttons.columns(2, 12)
        ui.button(cancel, "Cancel", self.close)
        ui.button(accept, "Use it", self._accept, "primary")

    def _accept(self) -> None:
        if code := self._code.text.strip():
            self._use(code)
