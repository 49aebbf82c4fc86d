"""Small questions, asked in front of another screen."""

from itertools import chain

import pygame

from twistedgames.wire.replies import GameInfo
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Controls, Press, Scroll
from twistedgames_clients.ui.keyboard import ARROWS
from twistedgames_clients.ui.page import PAGE
from twistedgames_clients.ui.widgets import Ui


def draw_dialog(ui: Ui, title: str, height: float, width: float = 520) -> tuple[Box, Box]:
    """Draw a dialog. Returns the places for its body and for its row of buttons."""
    box = Box.around(PAGE.centre, width, height)
    ui.rect(box, theme.PANEL, 18)
    ui.rect(box, theme.EDGE, 18, line=1)
    ui.text(title, (box.x + 32, box.y + 46), 24, bold=True, width=width - 64)
    body = Box(box.x + 32, box.y + 76, width - 64, height - 168)
    return body, Box(body.x, box.bottom - 76, body.w, 48)


class Confirm(Screen):
    modal = True
    shows_focus = True  # Whoever came here by Esc needs to see what Enter would do.

    def __init__(self, title: str, warning: str, verb: str, do: Press, no: str = "Stay") -> None:
        self.focus = self._no = no
        self._title, self._warning, self._verb, self._do = title, warning, verb, do

    def draw(self, ui: Ui) -> None:
        body, buttons = draw_dialog(ui, self._title, 228)
        ui.paragraph(self._warning, body, 17, theme.DIM)
        stay, go = buttons.columns(2, 12)
        ui.button(stay, self._no, self.close)
        ui.button(go, self._verb, self._confirm, "danger")

    def _confirm(self) -> None:
        self.close()
        self._do()


class TextDialog(Screen):
    modal = True
    focus = "Close"

    def __init__(self, title: str, text: str) -> None:
        self._title, self._text = title, text
        self._scroll = Scroll()

    def draw(self, ui: Ui) -> None:
        wrapped = (ui.wrap(part, 816, 17) or [""] for part in self._text.splitlines())
        lines = list(chain(*wrapped))
        body, buttons = draw_dialog(ui, self._title, 170 + 26 * min(18, len(lines)), 880)
        for row, line in ui.rows(body, self._scroll, lines, 26, 0):
            ui.text(line, (row.x, row.cy), 17)
        ui.button(buttons, "Close", self.close)

    def handle(self, event: pygame.event.Event, controls: Controls) -> None:
        if event.type == pygame.KEYDOWN and event.key in ARROWS:
            self._scroll.by(ARROWS[event.key][1])


def confirm_stop_hosting(stop: Press) -> Confirm:
    warning = "It runs in this window, so everyone on it will be disconnected."
    return Confirm("Stop your server?", warning, "Stop it", stop)


def confirm_leave_room(leave: Press, *, due: bool = False) -> Confirm:
    """`due` says that a tournament has called the player to this room."""
    warning = "You can come back while it is open."
    if due:
        warning = "You lose this match unless you are back and ready in time."
    return Confirm("Leave the room?", warning, "Leave", leave)


def how_to_play(game: GameInfo, keys: str = "") -> TextDialog:
    paragraphs = [*(game.how_to_play or game.summary).splitlines(), keys]
    return TextDialog(f"How to play {game.title}", "\n\n".join(filter(None, paragraphs)))
