"""Setting up a new room."""

from typing import Any

from twistedgames.client import Client, Event
from twistedgames.wire.replies import Error, GameInfo, OptionInfo
from twistedgames.wire.requests import Create
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import draw_dialog
from twistedgames_clients.screens.options import ROW, OptionDialog, OptionsPanel
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.widgets import Ui


class CreateDialog(OnlineScreen):
    modal = True
    focus = "Create"

    def __init__(self, client: Client, game: GameInfo) -> None:
        super().__init__(client)
        self.values: dict[str, Any] = {}
        self._game = game
        self._panel = OptionsPanel(game.options, self)
        self._private = False
        self._refused: str | None = None

    def change(self, name: str, value: Any) -> None:
        self.values[name], self._refused = value, None

    def edit(self, option: OptionInfo) -> None:
        self.open(OptionDialog(option, self))

    def heard(self, event: Event) -> None:
        if isinstance(event, Error):
            self._refused = event.field

    def draw(self, ui: Ui) -> None:
        height = ROW * min(7, len(self._game.options))
        body, buttons = draw_dialog(ui, f"New room: {self._game.title}", 248 + height)
        options = body._replace(y=body.y + 6, h=height)
        self._panel.draw(ui, options, refused=self._refused)
        row = Box(body.right - 156, options.bottom, 156, ROW - 6)
        ui.text("Who can find it", (body.x, row.cy), 16)
        kind = "Private" if self._private else "Public"
        ui.stepper(row, "Visibility", kind, self._toggle, self._toggle)
        note = "Only those who have its code." if self._private else "It is listed in the lobby."
        ui.text(note, (body.x, row.bottom + 10), 14, theme.DIM)
        cancel, create = buttons.columns(2, 12)
        ui.button(cancel, "Cancel", self.escape)
        request = Create(self._game.name, self.values, self._private)
        ui.button(create, "Create", self.sender(request), "primary")

    def _toggle(self, step: int = 1) -> None:
        self._private = not self._private
