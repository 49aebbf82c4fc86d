"""Which screens are showing.

The bottom one follows from the state of the client, so it cannot fall out of step with the
server. Pages and dialogs that the player opens lie on top of it.
"""

from typing import TYPE_CHECKING

import pygame

from twistedgames.client import Event
from twistedgames_clients.screens import chat
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.screens.connection import ConnectionNotice
from twistedgames_clients.screens.lobby import LobbyScreen
from twistedgames_clients.screens.name import NameScreen
from twistedgames_clients.screens.play import PlayScreen
from twistedgames_clients.screens.replay import ReplayScreen
from twistedgames_clients.screens.results import ResultsScreen
from twistedgames_clients.screens.room import RoomScreen
from twistedgames_clients.screens.servers import ServersScreen
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.window import dim

if TYPE_CHECKING:
    from twistedgames_clients.app import App

LINGER_SECONDS = 1.8
"""For how long a match's last moment stays in view."""
_ENTRANCE_SECONDS = 0.22


class Deck:
    def __init__(self, app: "App") -> None:
        self._app = app
        self._screens: list[Screen] = []
        self._basis: object = None
        self._focused: Screen | None = None

    @property
    def top(self) -> Screen:
        self._follow()
        return self._screens[-1]

    def open(self, screen: Screen) -> None:
        self._follow()
        self._screens.append(screen)

    def dismiss(self, screen: Screen) -> None:
        if screen in self._screens[1:]:
            self._screens.remove(screen)
            screen.closed()

    def close(self) -> None:
        self._basis = None
        while self._screens:
            self._screens.pop().closed()

    def heard(self, event: Event) -> None:
        for screen in tuple(self._screens):
            screen.heard(event)

    def handle(self, event: pygame.event.Event) -> None:
        top = self.top
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            top.escape()
        elif not (top is self._focused and self._app.controls.handle(event)):
            top.handle(event)

    def draw(self, ui: Ui) -> None:
        top, controls = self.top, ui.controls
        if top is not self._focused:
            self._hand_focus_to(top)
        page = max(index for index, screen in enumerate(self._screens) if not screen.modal)
        for screen in self._screens[page:]:
            controls.clear()
            if screen is top and screen.modal:
                dim(ui.canvas)
            rise = 14 * (1 - theme.ease((ui.now - screen.opened) / _ENTRANCE_SECONDS))
            screen.draw(ui.on(ui.canvas.at((0, rise))))
            if not screen.modal:
                self._draw_speaker(ui)

    def _hand_focus_to(self, screen: Screen) -> None:
        controls = self._app.controls
        if self._focused:
            self._focused.focus = controls.focus
        # If a match starts in mid-sentence, the rest of the sentence must not play it.
        chatting = controls.focus == chat.FIELD and controls.editor and controls.editor.text
        if not (chatting and isinstance(screen, RoomScreen | PlayScreen | ResultsScreen)):
            controls.focus = screen.focus
        self._focused = screen

    def _follow(self) -> None:
        app, visit = self._app, self._app.visit
        kind = self._due()
        room = visit.client.room if visit else None
        basis = kind, visit if kind is not ServersScreen else None, room and room.room
        if basis != self._basis:
            self.close()
            self._basis, self._screens = basis, [kind(app)]
        notice = next((s for s in self._screens if isinstance(s, ConnectionNotice)), None)
        if notice and (notice.visit is not visit or notice.visit.online):
            self.dismiss(notice)
            notice = None
        if visit and not visit.online and not notice:
            self._screens.append(ConnectionNotice(app))

    def _due(self) -> type[Screen]:
        visit = self._app.visit
        if self._app.recording:
            return ReplayScreen
        if not self._app.profile.saved.name:
            return NameScreen
        if visit is None or visit.client.welcome is None:
            return ServersScreen
        match = visit.client.match
        if visit.client.room is None:
            return LobbyScreen
        if match is None or visit.stage is None or (match.over and visit.results_seen):
            return RoomScreen
        return ResultsScreen if visit.since_the_end > LINGER_SECONDS else PlayScreen

    def _draw_speaker(self, ui: Ui) -> None:
        speaker, box = self._app.speaker, Box(1216, 24, 40, 40)
        ui.tile(box, "Sound", self._app.toggle_sound, theme.PANEL)
        silent = speaker.muted or not speaker.present
        cone = (-10, -4), (-6, -4), (0, -9), (0, 9), (-6, 4), (-10, 4)
        ui.canvas.shape(box.centre, cone, theme.DIM)
        if silent:
            ui.canvas.shape(
                box.centre, ((4, -3), (10, 3), (7, 0), (10, -3), (4, 3)), theme.RED, line=2
            )
        else:
            ui.canvas.shape(box.centre, ((4, -3), (5, 0), (4, 3)), theme.DIM, line=2)
            ui.canvas.shape(box.centre, ((8, -7), (10, -3), (10, 3), (8, 7)), theme.DIM, line=2)
