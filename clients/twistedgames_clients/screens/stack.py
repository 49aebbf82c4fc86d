"""Draws the screens that are showing, and gives the keyboard to the top one."""

from collections.abc import Callable

import pygame

from twistedgames.client import Event
from twistedgames_clients.screens import chat
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.controls import Controls
from twistedgames_clients.ui.page import dim
from twistedgames_clients.ui.widgets import Ui

_ENTRANCE_SECONDS = 0.22


class ScreenStack:
    def __init__(
        self,
        due: Callable[[], list[Screen]],
        corner: Callable[[Ui, Screen], None],
        controls: Controls,
    ) -> None:
        """`due` gives the screens that the client's state calls for, lowest first."""
        self._due, self._draw_corner, self._controls = due, corner, controls
        self._screens: list[Screen] = []
        self._focused: Screen | None = None

    @property
    def top(self) -> Screen:
        return self._update()[-1]

    def heard(self, event: Event) -> None:
        for screen in self._screens:
            screen.heard(event)

    def handle(self, event: pygame.event.Event) -> None:
        top = self.top
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            top.escape()
        elif not (top is self._focused and self._controls.handle(event)):
            top.handle(event, self._controls)

    def draw(self, ui: Ui) -> None:
        screens = self._update()
        if screens[-1] is not self._focused:
            self._hand_focus_to(screens[-1])
        page = max(index for index, screen in enumerate(screens) if not screen.modal)
        for screen in screens[page:]:
            self._controls.clear()
            screen.on_top, screen.opened = screen is screens[-1], min(screen.opened, ui.now)
            if screen.on_top and screen.modal:
                dim(ui)
            rise = 14 * (1 - theme.ease((ui.now - screen.opened) / _ENTRANCE_SECONDS))
            screen.draw(ui.on(ui.at((0, rise))))
            if not screen.modal:
                self._draw_corner(ui, screen)

    def _update(self) -> list[Screen]:
        self._screens = screens = []
        for screen in self._due():
            screens.append(screen)
            while screen.above and not screen.above.closed:
                screens.append(screen := screen.above)
        return screens

    def _hand_focus_to(self, screen: Screen) -> None:
        controls = self._controls
        if self._focused:
            self._focused.focus = controls.focus
        # If a match starts in mid-sentence, the rest of the sentence must not play it.
        chatting = controls.focus == chat.FIELD and controls.editor and controls.editor.text
        if not (chatting and screen.has_chat):
            controls.focus = screen.focus
        controls.by_keyboard |= screen.shows_focus
        self._focused = screen
