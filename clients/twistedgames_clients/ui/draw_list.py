"""Stands for a surface where there is no pygame: it lists what to paint, as plain data.

The browser's `python/painter.js` has a function for each kind of item, with the same arguments.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache
from os.path import normpath
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.painter import Pixels
from twistedgames_clients.ui.theme import Colour
from twistedgames_clients.ui.typesetting import MAX_CHARACTERS, TextWidth


class NeedsPygame(AttributeError):
    """A scene has used a part of pygame that only the pygame client has."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} needs pygame, of which a browser has only the key constants")


class DrawList:
    def __init__(self, text_width: TextWidth) -> None:
        self.text_width = text_width
        self.items: list[tuple[Any, ...]] = []

    def __getattr__(self, name: str) -> NoReturn:
        raise NeedsPygame(f"canvas.surface.{name}")

    def rect(self, at: Pixels, colour: Colour, opacity: float, corner: int, line: int) -> None:
        self.items.append(("rect", at, colour, opacity, corner, line))

    def gradient(self, at: Pixels, top: Colour, bottom: Colour) -> None:
        self.items.append(("gradient", at, top, bottom))

    def glow(self, at: Pixels, light: Colour) -> None:
        self.items.append(("glow", at, light))

    def shape(
        self,
        at: tuple[int, int],
        colour: Colour,
        opacity: float,
        points: tuple[Point, ...],
        scale: float,
        line: float,
    ) -> None:
        self.items.append(("shape", at, colour, opacity, points, scale, line))

    def line(self, start: Point, end: Point, colour: Colour, opacity: float, width: float) -> None:
        self.items.append(("line", start, end, colour, opacity, width))

    def text(
        self, at: Point, colour: Colour, opacity: float, text: str, size: int, bold: bool
    ) -> None:
        self.items.append(("text", at, colour, opacity, text[:MAX_CHARACTERS], size, bold))

    def image(
        self, at: Pixels, path: Path, opacity: float, angle: float, flip: bool, part: Box | None
    ) -> None:
        self.items.append(("image", at, located(path), opacity, angle, flip, part))

    def stamp(
        self, at: Pixels, opacity: float, paint: Callable[..., None], *arguments: Hashable
    ) -> None:
        self.items.append(("stamp", at, opacity, _stamp(self.text_width, paint, arguments)))

    def qr_code(self, at: Pixels, link: str) -> None:
        self.items.append(("qrCode", at, link))


@lru_cache(maxsize=1024)
def located(path: Path) -> str:
    """The one spelling of a picture's or a sound's path, by which the page knows it."""
    if not path.is_file():
        raise FileNotFoundError(f"there is no file {path.name} among the game's")
    return normpath(path)


@lru_cache(maxsize=256)
def _stamp(width: TextWidth, paint: Callable[..., None], arguments: tuple[Hashable, ...]) -> str:
    """As text, which the page keeps its picture under."""
    inner = DrawList(width)
    paint(inner, *arguments)
    return msgspec.json.encode(inner.items).decode()
