"""Who is playing."""

import math
from typing import TYPE_CHECKING

from twistedgames.wire.text import MAX_NAME, clean
from twistedgames_clients.screens.base import Screen, wordmark
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.window import PAGE

if TYPE_CHECKING:
    from twistedgames_clients.app import App


class NameScreen(Screen):
    focus = "name"

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self._editor = Editor(MAX_NAME, app.profile.saved.name)

    def draw(self, ui: Ui) -> None:
        wordmark(ui, 140)
        inside = ui.panel(Box.around((PAGE.cx, 350), 480, 240)).inset(12)
        ui.canvas.text("What do they call you?", (inside.x, inside.y + 14), 24, bold=True)
        field = Box(inside.x, inside.y + 52, inside.w, 56)
        ui.field(field, "name", self._editor, self._accept, "Your name")
        named = self._accept if clean(self._editor.text) else None
        ui.button(Box(inside.x, inside.bottom - 50, inside.w, 50), "Continue", named, "primary")
        games = self.app.scenes.games[:6]
        for index, game in enumerate(games):
            x = PAGE.cx + (index - (len(games) - 1) / 2) * 196
            y = 590 + 5 * math.sin(ui.now * 1.3 + index)
            self.app.scenes.draw_poster(ui.canvas, Box.around((x, y), 180, 108), game, game)

    def escape(self) -> None:
        if self.app.profile.saved.name:
            super().escape()
        else:
            self.app.quit()

    def _accept(self) -> None:
        if name := clean(self._editor.text)[:MAX_NAME]:
            self.app.deck.dismiss(self)
            self.app.rename(name)


def name_button(ui: Ui, app: "App") -> None:
    name = app.profile.saved.name
    width = min(220, ui.canvas.measure(name, 15, bold=True) + 60)
    box = Box(1208 - width, 24, width, 40)
    ui.tile(box, "Change name", lambda: app.deck.open(NameScreen(app)), theme.PANEL)
    ui.avatar(name, (box.x + 22, box.cy), theme.BLUE, 13)
    ui.canvas.text(name, (box.x + 44, box.cy), 15, bold=True, width=width - 52)
