"""Draws the screens that are showing, and gives the keyboard to the top one."""

from collections.abc import Callable

import pygame

from twistedgames.client import Event
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Controls
from twistedgames_clients.ui.editor import Editor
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
        self._unfinished: tuple[str | None, Editor | None] | None = None
        """The field that was being typed in when its page was covered or replaced."""

    @property
    def top(self) -> Screen:
        return self._update()[-1]

    @property
    def toast_area(self) -> Box:
        return next(screen for screen in reversed(self._screens) if not screen.modal).toast_area

    def heard(self, event: Event) -> None:
        for screen in self._screens:
            screen.heard(event)

    def handle(self, event: pygame.event.Event) -> None:
        top = self.top
        click = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
        if click and self._controls.doubles(event):
            if top.takes_every_click and self._controls.hovered is None:
                top.handle(event, self._controls)
            return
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
        if self._unfinished and not screens[-1].modal:
            if self._controls.editor is not self._unfinished[1]:
                # The field is gone, and the rest of the sentence must press no button.
                self._controls.focus = None if self._controls.just_typed else screens[-1].focus
            self._unfinished = None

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
            if controls.mid_sentence and not self._focused.modal:
                self._unfinished = controls.focus, controls.editor
        # If a match starts in mid-sentence, the rest of the sentence must not play it.
        resumed = None if screen.modal else self._unfinished
        controls.focus = resumed[0] if resumed else screen.focus
        controls.by_keyboard |= screen.shows_focus
        self._focused = screen
