"""What every screen has in common."""

from typing import TYPE_CHECKING, ClassVar

import pygame

from twistedgames.client import Event
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import ARROWS
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.window import PAGE, emblem

if TYPE_CHECKING:
    from twistedgames_clients.app import App

SIDEBAR = Box(944, 88, 312, 608)


class Screen:
    modal: ClassVar[bool] = False
    """A modal screen is drawn over the one below it."""
    focus: str | None = None
    """The control that has the keyboard when this screen comes to the top."""

    def __init__(self, app: "App") -> None:
        self.app = app
        self.opened = app.now

    @property
    def typing(self) -> bool:
        return True

    def draw(self, ui: Ui) -> None:
        raise NotImplementedError

    def handle(self, event: pygame.event.Event) -> None:
        """An event that no control took."""
        if event.type == pygame.KEYDOWN and event.key in ARROWS:
            self.app.controls.move(*ARROWS[event.key])

    def heard(self, event: Event) -> None:
        """News from the server."""

    def escape(self) -> None:
        self.app.deck.dismiss(self)

    def closed(self) -> None:
        """The screen is gone."""


class VisitScreen(Screen):
    """A screen that is shown only while there is a server."""

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        assert app.visit is not None
        self.visit = app.visit
        self.client = app.visit.client


def header(ui: Ui, title: str, subtitle: str = "", width: float = 820) -> None:
    emblem(ui.canvas.at((42, 44), 1.1))
    x = 74 + ui.canvas.text(title, (74, 43), 28, bold=True, width=width * 0.7) + 16
    ui.canvas.text(subtitle, (x, 47), 16, theme.DIM, width=max(0, 74 + width - x))


def wordmark(ui: Ui, y: float) -> None:
    canvas = ui.canvas
    first, second = (canvas.measure(word, 56, bold=True) for word in ("twisted", "games"))
    x = PAGE.cx - (first + second - 84) / 2
    emblem(canvas.at((x - 50, y + 2), 2.1))
    canvas.text("twisted", (x, y), 56, bold=True)
    canvas.text("games", (x + first, y), 56, theme.BLUE, bold=True)


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes}:{seconds:02}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"
