"""The client as a whole: it wires the parts, and on each frame takes events and draws."""

import time
from argparse import Namespace
from functools import partial

import pygame

from twistedgames.client import Event, Network
from twistedgames.client.finder import Finder
from twistedgames.replay_file import Recording
from twistedgames.wire.replies import Notice
from twistedgames_clients import sound
from twistedgames_clients.connection import Destination
from twistedgames_clients.connector import Connector
from twistedgames_clients.controller import Controllers
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.hosting import HostedDaemon
from twistedgames_clients.navigation import Navigation
from twistedgames_clients.scene_runner import SceneCatalog
from twistedgames_clients.screens.announcements import Announcements
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.screens.performance import PerformanceOverlay
from twistedgames_clients.screens.stack import ScreenStack
from twistedgames_clients.settings import SettingsFile
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.controls import Controls, Press
from twistedgames_clients.ui.keyboard import ENTER, Keyboard
from twistedgames_clients.ui.page import full_screen_button, name_button, sound_button
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.window import Window

_PRESSES = (pygame.QUIT, pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL)


class App:
    def __init__(
        self,
        network: Network,
        settings: SettingsFile,
        daemon: HostedDaemon,
        finder: Finder,
        quit: Press,
        scenes: SceneCatalog | None = None,
        recording: Recording | None = None,
    ) -> None:
        saved, scenes = settings.saved, scenes or SceneCatalog()
        self._settings, self._finder, self._clock = settings, finder, network.clock
        self.window = Window(saved.window, full_screen=saved.full_screen)
        self.speaker = sound.Speaker(muted=saved.muted)
        self._feedback = feedback = Feedback(network.clock, self.speaker)
        self._performance = PerformanceOverlay()
        self._announcements = Announcements()
        self._keyboard, self._controllers = Keyboard(), Controllers()
        self.controls = Controls(network.clock, partial(feedback.play, sound.CLICK))
        self.connector = Connector(network, settings, daemon, scenes, feedback, self._heard)
        self._navigation = Navigation(
            self.connector,
            saved,
            finder,
            scenes,
            feedback,
            self.controls,
            self._keyboard.held,
            quit,
            recording,
        )
        self.screens = ScreenStack(self._navigation.due, self._draw_corner, self.controls)

    def begin(self, arguments: Namespace) -> None:
        """Do as the command line says, as soon as the player has a name."""
        connector = self.connector
        connector.destination = Destination(arguments.game, arguments.room, arguments.watch)
        if arguments.full_screen:
            self.window.fill_screen(True)
        if arguments.host:
            connector.once_named = connector.start_hosting
        elif arguments.server:
            connector.once_named = partial(connector.connect, arguments.server)
        if name := arguments.name or self._settings.saved.name:
            connector.rename(name)

    def frame(self) -> None:
        began, stale = time.perf_counter(), False
        for event in self._controllers.translate(pygame.event.get(), self._clock.seconds()):
            if stale and event.type in _PRESSES:
                # A press must meet the controls as the press before it left them.
                self._draw()
            self._handle(self._keyboard.read(event, typing=self.controls.editor is not None))
            stale = stale or event.type in _PRESSES
        if (connection := self.connector.connection) and connection.roaming:
            connection.roaming.tick()
        self._draw()
        self.window.show(self.controls, typing=self.screens.top.typing)
        self._performance.record(self._clock.seconds(), time.perf_counter() - began)

    async def close(self) -> None:
        self._settings.saved.window = self.window.size
        self._settings.save(self._feedback.complain)
        self._finder.stop()
        await self.connector.close()
        self._settings.release()

    def _heard(self, event: Event) -> None:
        if isinstance(event, Notice) and event.announcement:
            self._announcements.unread.append(event.text)
            self._feedback.play(sound.CHAT)
        self.screens.heard(event)

    def _toggle_full_screen(self) -> None:
        full = self._settings.saved.full_screen = not self.window.full_screen
        self.window.fill_screen(full)

    def _toggle_sound(self) -> None:
        muted = self._settings.saved.muted = self.speaker.muted = not self.speaker.muted
        self._feedback.announce("Sound off" if muted else "Sound on", theme.BLUE, topic="sound")
        self._settings.save(self._feedback.complain)

    def _draw(self) -> None:
        ui = Ui.over(self.window.begin(), self.controls, self._clock.seconds())
        page = self._announcements.page(ui)
        self.screens.draw(page)
        self._feedback.draw(page, self.screens.toast_area)
        self._announcements.draw(ui)
        connection = self.connector.connection
        self._performance.draw(ui, connection.client if connection else None)

    def _draw_corner(self, ui: Ui, page: Screen) -> None:
        if page.has_name_button:
            connection, ask = self.connector.connection, self._navigation.name_screen
            # An operator may have renamed the player.
            name = (connection and connection.client.name) or self._settings.saved.name
            name_button(ui, name, lambda: page.open(ask()))
            full_screen_button(ui, self._toggle_full_screen)
        silent = self.speaker.muted or not self.speaker.present
        sound_button(ui, self._toggle_sound, silent=silent)

    def _handle(self, event: pygame.event.Event | None) -> None:
        if event is None:
            return
        key = event.key if event.type == pygame.KEYDOWN else None
        if event.type == pygame.QUIT:
            self._navigation.ask_to_quit()
        elif key == pygame.K_F1:
            self._toggle_sound()
        elif key == pygame.K_F2:
            self._announcements.dismiss()
        elif key == pygame.K_F11 or (key in ENTER and event.mod & pygame.KMOD_ALT):
            self._toggle_full_screen()
        elif key == pygame.K_F3:
            self._performance.visible = not self._performance.visible
        else:
            self.screens.handle(event)
