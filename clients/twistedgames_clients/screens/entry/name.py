"""Who is playing."""

import math

from twistedgames.wire.text import MAX_NAME, clean
from twistedgames_clients.connector import Connector
from twistedgames_clients.scene_runner import SceneCatalog
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.screens.entry.transfer import GiveCodeDialog, TakeCodeDialog
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.page import PAGE, wordmark
from twistedgames_clients.ui.widgets import Ui


class NameScreen(Screen):
    focus = "name"

    def __init__(self, name: str, connector: Connector, scenes: SceneCatalog) -> None:
        self._connector, self._scenes = connector, scenes
        self._editor = Editor(MAX_NAME, name)

    def draw(self, ui: Ui) -> None:
        wordmark(ui, 140)
        inside = ui.panel(Box.around((PAGE.cx, 350), 480, 240)).inset(12)
        ui.text("What do they call you?", (inside.x, inside.y + 14), 24, bold=True)
        field = Box(inside.x, inside.y + 52, inside.w, 56)
        ui.field(field, "name", self._editor, self._accept, "Your name")
        named = self._accept if clean(self._editor.text) else None
        ui.button(Box(inside.x, inside.bottom - 50, inside.w, 50), "Continue", named, "primary")
        if connection := self._connector.connection:
            give, take = Box(PAGE.cx - 240, 478, 480, 38).columns(2, 10)
            ui.button(
                give, "Play on another device", lambda: self.open(GiveCodeDialog(connection.client))
            )
            taking = TakeCodeDialog(lambda code: self._connector.reconnect(transfer=code))
            ui.button(take, "I have a transfer code", lambda: self.open(taking))
            ui.button(Box(1128, 24, 80, 40), "Back", self.escape, "quiet")
        games = self._scenes.games[:6]
        for index, game in enumerate(games):
            x = PAGE.cx + (index - (len(games) - 1) / 2) * 196
            y = 606 + 5 * math.sin(ui.now * 1.3 + index)
            self._scenes.draw_poster(ui, Box.around((x, y), 180, 108), game, game)

    def _accept(self) -> None:
        if name := clean(self._editor.text)[:MAX_NAME]:
            self.close()
            self._connector.rename(name)
