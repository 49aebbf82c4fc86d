"""The page on which every screen is laid out, and what many of them draw on it."""

from functools import partial

from twistedgames_clients.ui import sprites, theme
from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.canvas import Canvas
from twistedgames_clients.ui.controls import Press
from twistedgames_clients.ui.widgets import Ui

PAGE = Box(0, 0, 1280, 720)
SIDEBAR = Box(944, 88, 312, 608)
MEDALS = {1: theme.GOLD, 2: theme.TEXT, 3: theme.ORANGE}


def dim(canvas: Canvas) -> None:
    """Darken the whole window, to put something in front of it."""
    canvas.surface.blit(sprites.shade(*canvas.surface.get_size()), (0, 0))


def emblem(canvas: Canvas) -> None:
    """Two paddles and a ball, 32 across, around the origin."""
    canvas.shape((0, 0), ((-12, -7), (3, -13)), theme.ORANGE, line=6)
    canvas.shape((0, 0), ((-3, 13), (12, 7)), theme.BLUE, line=6)
    canvas.circle((0, 0), 4.5, theme.WHITE)


def header(ui: Ui, title: str, subtitle: str = "", width: float = 820) -> None:
    emblem(ui.at((42, 44), 1.1))
    x = 74 + ui.text(title, (74, 43), 28, bold=True, width=width * 0.7) + 16
    ui.text(subtitle, (x, 47), 16, theme.DIM, width=max(0, 74 + width - x))


def wordmark(ui: Ui, y: float) -> None:
    canvas = ui
    first, second = (canvas.measure(word, 56, bold=True) for word in ("twisted", "games"))
    x = PAGE.cx - (first + second - 84) / 2
    emblem(canvas.at((x - 50, y + 2), 2.1))
    canvas.text("twisted", (x, y), 56, bold=True)
    canvas.text("games", (x + first, y), 56, theme.BLUE, bold=True)


def name_button(ui: Ui, name: str, press: Press) -> None:
    width = min(300, ui.measure(name, 15, bold=True) + 60)
    box = Box(1160 - width, 24, width, 40)
    ui.tile(box, "Change name", press, theme.PANEL)
    ui.avatar(name, (box.x + 22, box.cy), theme.BLUE, 13)
    ui.text(name, (box.x + 44, box.cy), 15, bold=True, width=width - 52)


def full_screen_button(ui: Ui, press: Press) -> None:
    box = Box(1168, 24, 40, 40)
    ui.tile(box, "Full screen", press, theme.PANEL)
    for x, y in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
        ui.shape(box.centre, ((3 * x, 8 * y), (9 * x, 8 * y), (9 * x, 3 * y)), theme.DIM, line=2)


def sound_button(ui: Ui, press: Press, *, silent: bool) -> None:
    box = Box(1216, 24, 40, 40)
    ui.tile(box, "Sound", press, theme.PANEL)
    shape = partial(ui.shape, box.centre)
    shape(((-10, -4), (-6, -4), (0, -9), (0, 9), (-6, 4), (-10, 4)), theme.DIM)
    if silent:
        shape(((4, -3), (10, 3), (7, 0), (10, -3), (4, 3)), theme.RED, line=2)
    else:
        shape(((4, -3), (5, 0), (4, 3)), theme.DIM, line=2)
        shape(((8, -7), (10, -3), (10, 3), (8, 7)), theme.DIM, line=2)


def watching_badge(ui: Ui, right: Point) -> None:
    ui.pill("You are watching", right, theme.GOLD, "right")
