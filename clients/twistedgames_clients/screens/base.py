"""What every screen has in common."""

import math
from typing import ClassVar

import pygame

from twistedgames.client import Client, Event
from twistedgames.wire.requests import AnyRequest
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Controls, Press
from twistedgames_clients.ui.keyboard import ARROWS
from twistedgames_clients.ui.widgets import Ui


class Screen:
    """A page or a dialog. It knows only the screen that it has opened, never what is below it."""

    modal: ClassVar[bool] = False
    """A modal screen is drawn over the one below it."""
    shows_focus: ClassVar[bool] = False
    takes_every_click = False
    """A real-time game needs both halves of a double click."""
    toast_area = Box(320, 18, 640, 300)
    has_name_button: ClassVar[bool] = False
    focus: str | None = None
    """The control that has the keyboard when this screen comes to the top."""
    above: "Screen | None" = None
    closed = False
    on_top = False
    opened = math.inf
    """When it was first drawn."""

    @property
    def typing(self) -> bool:
        return True

    def draw(self, ui: Ui) -> None:
        raise NotImplementedError

    def handle(self, event: pygame.event.Event, controls: Controls) -> None:
        """An event that no control took."""
        if event.type == pygame.KEYDOWN and event.key in ARROWS:
            controls.move(*ARROWS[event.key])

    def heard(self, event: Event) -> None:
        """News from the server."""

    def escape(self) -> None:
        self.close()

    def open(self, screen: "Screen") -> None:
        self.above = screen

    def close(self) -> None:
        self.closed = True


class OnlineScreen(Screen):
    """A screen that is shown only while there is a server."""

    def __init__(self, client: Client) -> None:
        self.client = client

    def sender(self, *requests: AnyRequest) -> Press:
        """What a button needs to send these."""
        return lambda: [self.client.send(request) for request in requests]

    def title(self, game: str) -> str:
        return self.client.games[game].title if game in self.client.games else game
