"""What a `Canvas` needs of a client. All is in pixels, so both clients round alike."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Protocol, TypeAlias

from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.theme import Colour
from twistedgames_clients.ui.typesetting import TextWidth

Pixels: TypeAlias = tuple[int, int, int, int]
"""Left, top, width and height."""


class Painter(Protocol):
    @property
    def text_width(self) -> TextWidth: ...

    def rect(self, at: Pixels, colour: Colour, opacity: float, corner: int, line: int) -> None:
        """Filled if `line` is 0. An outline lies inside the rectangle."""

    def gradient(self, at: Pixels, top: Colour, bottom: Colour) -> None: ...

    def glow(self, at: Pixels, light: Colour) -> None: ...

    def shape(
        self,
        at: tuple[int, int],
        colour: Colour,
        opacity: float,
        points: tuple[Point, ...],
        scale: float,
        line: float,
    ) -> None:
        """`points` and `line` are yet to be multiplied by `scale`."""

    def line(
        self, start: Point, end: Point, colour: Colour, opacity: float, width: float
    ) -> None: ...

    def text(
        self, at: Point, colour: Colour, opacity: float, text: str, size: int, bold: bool
    ) -> None:
        """`at` is the left end of the baseline."""

    def image(
        self, at: Pixels, path: Path, opacity: float, angle: float, flip: bool, part: Box | None
    ) -> None: ...

    def stamp(
        self, at: Pixels, opacity: float, paint: Callable[..., None], *arguments: Hashable
    ) -> None:
        """Reuse what `paint(surface, *arguments)` puts on a clear surface of that size."""

    def qr_code(self, at: Pixels, link: str) -> None: ...
