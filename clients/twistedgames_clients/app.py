"""The client as a whole: one frame at a time, it takes events and shows the screen that is due."""

import time
from collections.abc import Callable
from typing import Any

import pygame
from twisted.internet.defer import Deferred, DeferredList

from twistedgames.client import Address, Event, Network
from twistedgames.client.finder import Finder
from twistedgames.replay_file import Recording
from twistedgames.wire.requests import Leave
from twistedgames_clients import sound
from twistedgames_clients.hosting import CannotHost, Host
from twistedgames_clients.profile import Profile
from twistedgames_clients.screens.deck import Deck
from twistedgames_clients.screens.meter import Meter
from twistedgames_clients.screens.toasts import Toasts
from twistedgames_clients.stage import Scenes
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.controls import ENTER, Controls
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.visit import Visit, Wish
from twistedgames_clients.window import Window

_PRESSES = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL)
_NO_REPEAT = (*ENTER, pygame.K_SPACE, pygame.K_ESCAPE, pygame.K_F1, pygame.K_F3)


class App:
    def __init__(
        self,
        network: Network,
        profile: Profile,
        host: Host,
        finder: Finder,
        quit: Callable[[], object],
        scenes: Scenes | None = None,
    ) -> None:
        self.network = network
        self.profile = profile
        self.host = host
        self.finder = finder
        self.quit = quit
        self.window = Window(profile.saved.window)
        self.speaker = sound.Speaker(muted=profile.saved.muted)
        self.scenes = scenes or Scenes()
        self.controls = Controls(lambda: self.speaker.play(sound.CLICK))
        self.toasts = Toasts(network.clock)
        self.meter = Meter()
        self.deck = Deck(self)
        self.visit: Visit | None = None
        self.recording: Recording | None = None
        """Set if the window was opened only to show this."""
        self.wish = Wish()
        self.starting_host = False
        self.held: list[int] = []
        self.once_named: Callable[[], object] = lambda: None
        self._closing: list[Deferred[Any]] = []

    @property
    def now(self) -> float:
        return self.network.clock.seconds()

    def frame(self) -> None:
        began, stale = time.perf_counter(), False
        for event in pygame.event.get():
            if stale and event.type in _PRESSES:
                # A press must meet the controls as the press before it left them.
                self._draw()
            self._handle(event)
            stale = stale or event.type in _PRESSES
        self._draw()
        self.window.show(self.controls, typing=self.deck.top.typing)
        self.meter.note(self.now, time.perf_counter() - began)

    def heard(self, event: Event) -> None:
        self.deck.heard(event)

    def complain(self, message: str) -> None:
        self.toasts.add(message, theme.RED)
        self.speaker.play(sound.TROUBLE)

    def save(self) -> None:
        try:
            self.profile.save()
        except OSError as error:
            self.complain(f"Your settings could not be saved: {error.strerror}.")

    def toggle_sound(self) -> None:
        self.profile.saved.muted = self.speaker.muted = not self.speaker.muted
        self.toasts.add(
            "Sound off" if self.speaker.muted else "Sound on", theme.BLUE, topic="sound"
        )
        self.save()

    def rename(self, name: str) -> None:
        self.profile.saved.name = name
        self.save()
        self.reconnect()
        once_named, self.once_named = self.once_named, lambda: None
        once_named()

    def connect(self, address: Address, *, own: bool = False, password: str | None = None) -> None:
        self._hang_up()
        self.visit = Visit(self, address, self.wish, own=own, password=password)
        self.wish = Wish()
        self.visit.client.start()

    def reconnect(self, password: str | None = None) -> None:
        if (visit := self.visit) is not None:
            self.wish = visit.wish
            self.connect(visit.address, own=visit.own, password=password or visit.password)

    def disconnect(self) -> None:
        """Go back to the choice of server, and stop hosting."""
        self._hang_up()
        self._wait_for(Deferred.fromCoroutine(self.host.stop()))

    def start_hosting(self) -> None:
        if not self.starting_host:
            Deferred.fromCoroutine(self._host())

    async def close(self) -> None:
        self.profile.saved.window = self.window.size
        self.save()
        self.deck.close()
        # A seat in a running match is kept, in case the player comes back.
        if (
            self.visit
            and self.visit.client.room
            and self.visit.client.room.phase in ("waiting", "over")
        ):
            self.visit.client.send(Leave())
        self.disconnect()
        await DeferredList(self._closing)
        self.profile.release()

    async def _host(self) -> None:
        self.starting_host = True
        try:
            await DeferredList(self._closing)
            self.connect(await self.host.start(f"{self.profile.saved.name}'s server"), own=True)
        except CannotHost as error:
            self.complain(f"The server did not start: {error}")
        finally:
            self.starting_host = False

    def _hang_up(self) -> None:
        visit, self.visit = self.visit, None
        if visit is not None:
            self._wait_for(visit.client.stop())

    def _wait_for(self, closing: Deferred[Any]) -> None:
        self._closing.append(closing)
        closing.addBoth(lambda _: self._closing.remove(closing))

    def _draw(self) -> None:
        ui = Ui(self.window.begin(), self.controls, self.now)
        self.deck.draw(ui)
        self.toasts.draw(ui)
        self.meter.draw(ui, self.visit.client if self.visit else None)

    def _handle(self, event: pygame.event.Event) -> None:
        match event.type:
            case pygame.QUIT:
                self.quit()
            case pygame.WINDOWFOCUSLOST:
                self.held.clear()
            case pygame.KEYUP if event.key in self.held:
                self.held.remove(event.key)
            case pygame.KEYDOWN:
                self._key(event)
            case _:
                self.deck.handle(event)

    def _key(self, event: pygame.event.Event) -> None:
        if event.key not in self.held:
            self.held.append(event.key)
        elif event.key in _NO_REPEAT:
            return
        if event.key == pygame.K_F1:
            self.toggle_sound()
        elif event.key == pygame.K_F3:
            self.meter.visible = not self.meter.visible
        else:
            self.deck.handle(event)
