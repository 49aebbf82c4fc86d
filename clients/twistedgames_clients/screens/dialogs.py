"""Small questions, asked in front of another screen."""

from collections.abc import Callable
from itertools import chain
from typing import TYPE_CHECKING

from twistedgames_clients.screens.base import Screen
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Press, Scroll
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.window import PAGE

if TYPE_CHECKING:
    from twistedgames_clients.app import App


def frame(ui: Ui, title: str, height: float, width: float = 520) -> tuple[Box, Box]:
    """Draw a dialog. Returns the places for its body and for its row of buttons."""
    box = Box.around(PAGE.centre, width, height)
    ui.canvas.rect(box, theme.PANEL, 18)
    ui.canvas.rect(box, theme.EDGE, 18, line=1)
    ui.canvas.text(title, (box.x + 32, box.y + 46), 24, bold=True, width=width - 64)
    body = Box(box.x + 32, box.y + 76, width - 64, height - 168)
    return body, Box(body.x, box.bottom - 76, body.w, 48)


class Confirm(Screen):
    modal = True
    focus = "Stay"

    def __init__(self, app: "App", title: str, warning: str, verb: str, do: Press) -> None:
        super().__init__(app)
        self._title, self._warning, self._verb, self._do = title, warning, verb, do
        # Whoever came here by Esc needs to see what Enter would do.
        app.controls.by_keyboard = True

    def draw(self, ui: Ui) -> None:
        body, buttons = frame(ui, self._title, 228)
        ui.canvas.paragraph(self._warning, body, 17, theme.DIM)
        stay, go = buttons.columns(2, 12)
        ui.button(stay, "Stay", self.escape)
        ui.button(go, self._verb, self._confirm, "danger")

    def _confirm(self) -> None:
        self.escape()
        self._do()


class Message(Screen):
    modal = True
    focus = "Close"

    def __init__(self, app: "App", title: str, text: str) -> None:
        super().__init__(app)
        self._title, self._text = title, text
        self._scroll = Scroll()

    def draw(self, ui: Ui) -> None:
        body, buttons = frame(ui, self._title, 440, 720)
        wrapped = (ui.canvas.wrap(part, body.w, 17) or [""] for part in self._text.splitlines())
        for row, line in ui.rows(body, self._scroll, list(chain(*wrapped)), 26, 0):
            ui.canvas.text(line, (row.x, row.cy), 17)
        ui.button(buttons, "Close", self.escape)


class Prompt(Screen):
    modal = True
    focus = "answer"

    def __init__(self, app: "App", title: str, hint: str, take: Callable[[str], object]) -> None:
        super().__init__(app)
        self._title, self._hint, self._take = title, hint, take
        self._editor = Editor(200)

    def draw(self, ui: Ui) -> None:
        body, buttons = frame(ui, self._title, 232)
        ui.field(
            body._replace(y=body.y + 6, h=50), "answer", self._editor, self._accept, self._hint
        )
        cancel, accept = buttons.columns(2, 12)
        ui.button(cancel, "Cancel", self.escape)
        ui.button(accept, "OK", self._accept, "primary")

    def _accept(self) -> None:
        self.escape()
        self._take(self._editor.text)
