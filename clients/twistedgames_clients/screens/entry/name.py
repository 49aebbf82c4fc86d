"""Who is playing."""

import math
from collections.abc import Callable

from twistedgames.wire.text import MAX_NAME, clean
from twistedgames_clients.scene_runner import SceneCatalog
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.page import PAGE, wordmark
from twistedgames_clients.ui.widgets import Ui


class NameScreen(Screen):
    focus = "name"

    def __init__(self, name: str, rename: Callable[[str], object], scenes: SceneCatalog) -> None:
        self._rename, self._scenes = rename, scenes
        self._editor = Editor(MAX_NAME, name)

    def draw(self, ui: Ui) -> None:
        wordmark(ui, 140)
        inside = ui.panel(Box.around((PAGE.cx, 350), 480, 240)).inset(12)
        ui.text("What do they call you?", (inside.x, inside.y + 14), 24, bold=True)
        field = Box(inside.x, inside.y + 52, inside.w, 56)
        ui.field(field, "name", self._editor, self._accept, "Your name")
        named = self._accept if clean(self._editor.text) else None
        ui.button(Box(inside.x, inside.bottom - 50, inside.w, 50), "Continue", named, "primary")
        games = self._scenes.games[:6]
        for index, game in enumerate(games):
            x = PAGE.cx + (index - (len(games) - 1) / 2) * 196
            y = 590 + 5 * math.sin(ui.now * 1.3 + index)
            self._scenes.draw_poster(ui, Box.around((x, y), 180, 108), game, game)

    def _accept(self) -> None:
        if name := clean(self._editor.text)[:MAX_NAME]:
            self.close()
            self._rename(name)
