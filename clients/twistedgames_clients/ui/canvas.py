"""Drawing in units of your own choice, at the window's full resolution."""

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import TYPE_CHECKING, Literal, TypeAlias

from attrs import frozen

from twistedgames_clients.devices.media import Image
from twistedgames_clients.ui import typesetting
from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.camera import Camera
from twistedgames_clients.ui.draw_list import DrawList
from twistedgames_clients.ui.painter import Painter, Pixels
from twistedgames_clients.ui.theme import TEXT, Colour, clamp, mix

if TYPE_CHECKING:
    import pygame

Align: TypeAlias = Literal["left", "centre", "right"]
LINE_HEIGHT = 1.4
ALIGN = {"left": 0, "centre": 0.5, "right": 1}
MAX_LINK = 300


@frozen
class Canvas:
    """Shapes and text are smooth at any size, and cached: draw everything on every frame.

    To use pygame's own functions, draw on `surface`, at the place that `pixels` gives.
    A scene that does so cannot run in a browser.
    """

    surface: "pygame.Surface"
    scale: float = 1
    origin: Point = (0, 0)
    opacity: float = 1

    def at(self, point: Point, zoom: float = 1) -> "Canvas":
        """A canvas whose (0, 0) is at this point, and whose units are `zoom` times as large."""
        return Canvas(self.surface, self.scale * zoom, self._place(point), self.opacity)

    def faded(self, opacity: float) -> "Canvas":
        """A canvas on which everything is see-through: 0 is invisible, 1 is solid."""
        return Canvas(self.surface, self.scale, self.origin, self.opacity * clamp(opacity))

    def through(self, camera: Camera) -> "Canvas":
        """A canvas in the units of the world that the camera looks at."""
        return self.at(camera.to_stage((0, 0)), camera.zoom)

    def pixels(self, box: Box) -> "pygame.Rect":
        import pygame

        return pygame.Rect(self._pixels(box))

    def locate(self, pixel: Point) -> Point:
        """The point that a pixel of the window shows."""
        return (pixel[0] - self.origin[0]) / self.scale, (pixel[1] - self.origin[1]) / self.scale

    def rect(self, box: Box, colour: Colour, radius: float = 0, *, line: float = 0) -> None:
        """A rectangle with round corners: filled, or an outline that is `line` thick."""
        corner, thickness = round(radius * self.scale), self._length(line) if line else 0
        self._painter.rect(self._pixels(box), colour, self.opacity, corner, thickness)

    def gradient(self, box: Box, top: Colour, bottom: Colour) -> None:
        """Always solid."""
        self._painter.gradient(self._pixels(box), top, bottom)

    def circle(self, centre: Point, radius: float, colour: Colour, *, line: float = 0) -> None:
        (x, y), reach = self._place(centre), self._length(radius)
        at = round(x - reach), round(y - reach), 2 * reach, 2 * reach
        self._painter.rect(at, colour, self.opacity, reach, self._length(line) if line else 0)

    def glow(self, box: Box, colour: Colour) -> None:
        """Soft light, brightest in the middle of the box."""
        # A few levels of brightness, so that a fading glow is found in the cache.
        light = mix((0, 0, 0), colour, round(self.opacity * 24) / 24)
        self._painter.glow(self._pixels(box), light)

    def shape(self, at: Point, points: Iterable[Point], colour: Colour, *, line: float = 0) -> None:
        """A filled polygon, or a path that is `line` thick. The points are relative to `at`."""
        x, y = self._place(at)
        place = round(x), round(y)
        self._painter.shape(place, colour, self.opacity, tuple(points), self.scale, line)

    def line(self, start: Point, end: Point, colour: Colour, width: float = 1) -> None:
        """A straight line with square ends. Unlike a shape, it is cheap to change each frame."""
        ends = self._place(start), self._place(end)
        self._painter.line(*ends, colour, self.opacity, max(1, width * self.scale))

    def image(
        self,
        image: Image,
        box: Box,
        *,
        angle: float = 0,
        flip: bool = False,
        part: Box | None = None,
    ) -> None:
        """A picture, stretched to the box, mirrored if `flip`, and turned clockwise in degrees.

        `part` picks one frame of a sheet, in the file's own pixels.
        """
        # Whole degrees, so that a turning picture is found in the cache.
        turn = round(angle) % 360
        self._painter.image(self._pixels(box), image.path, self.opacity, turn, flip, part)

    def qr_code(self, box: Box, link: str | None) -> bool:
        """The QR code of `match.link`. False if there is no link that would fit in one."""
        if not link or len(link.encode()) > MAX_LINK:
            return False
        self._painter.qr_code(self._pixels(box), link)
        return True

    def stamp(self, box: Box, draw: Callable[..., object], *arguments: Hashable) -> None:
        """Call `draw(canvas, *arguments)` just once, and reuse the picture, which has no glows.

        That canvas's (0, 0) is the middle of the box.
        """
        at = self._pixels(box)
        self._painter.stamp(at, self.opacity, _paint_stamp, at[2:], self.scale, draw, arguments)

    def text(
        self,
        text: str,
        at: Point,
        size: float = 18,
        colour: Colour = TEXT,
        *,
        bold: bool = False,
        align: Align = "left",
        width: float | None = None,
    ) -> float:
        """One line, its middle at `at`'s height, made to fit `width`. Returns its width."""
        painter, points = self._painter, self._points(size)
        if width is not None:
            room = self._length(width)
            text, points = typesetting.fit(painter.text_width, text, points, bold, room)
        (x, y), length = self._place(at), painter.text_width(text, points, bold)
        start = x - length * ALIGN[align], y + points * 0.36
        painter.text(start, colour, self.opacity, text, points, bold)
        return length / self.scale

    def paragraph(
        self, text: str, box: Box, size: float = 18, colour: Colour = TEXT, *, align: Align = "left"
    ) -> float:
        """As many wrapped lines as fit in the box. Returns the height that they took."""
        lines, pitch = list(self.wrap(text, box.w, size)), size * LINE_HEIGHT
        most, points, room = max(1, int(box.h / pitch)), self._points(size), self._length(box.w)
        if len(lines) > most:
            rest, measure = " ".join(lines[most - 1 :]), self._painter.text_width
            lines[most - 1 :] = [typesetting.shorten(measure, rest, points, False, room)]
        for index, line in enumerate(lines):
            at = box.x + box.w * ALIGN[align], box.y + (index + 0.5) * pitch
            self.text(line, at, size, colour, align=align, width=box.w)
        return len(lines) * pitch

    def measure(self, text: str, size: float = 18, *, bold: bool = False) -> float:
        return self._painter.text_width(text, self._points(size), bold) / self.scale

    def wrap(self, text: str, width: float, size: float = 18) -> tuple[str, ...]:
        measure = self._painter.text_width
        return typesetting.wrap(measure, text, self._points(size), False, self._length(width))

    @property
    def _painter(self) -> Painter:
        surface: object = self.surface
        return surface if isinstance(surface, DrawList) else _surface_painter()(self.surface)

    def _pixels(self, box: Box) -> Pixels:
        x, y = self._place((box.x, box.y))
        return round(x), round(y), self._length(box.w), self._length(box.h)

    def _place(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.scale, self.origin[1] + point[1] * self.scale

    def _length(self, length: float) -> int:
        return pixels if (pixels := round(length * self.scale)) > 1 else 1

    def _points(self, size: float) -> int:
        return max(4, round(size * self.scale))


@cache
def _surface_painter() -> "Callable[[pygame.Surface], Painter]":
    """Imported late, since a daemon and a browser import scenes, and have no pygame."""
    from twistedgames_clients.ui.surface_painter import SurfacePainter

    return SurfacePainter


def _paint_stamp(
    surface: "pygame.Surface",
    size: tuple[int, int],
    scale: float,
    draw: Callable[..., object],
    arguments: tuple[Hashable, ...],
) -> None:
    draw(Canvas(surface, scale, (size[0] / 2, size[1] / 2)), *arguments)
