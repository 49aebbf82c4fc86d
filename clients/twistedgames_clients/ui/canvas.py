"""Drawing in units of your own choice, at the window's full resolution."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Literal, TypeAlias

import pygame
from attrs import frozen

from twistedgames_clients.ui import fonts, sprites
from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.theme import TEXT, Colour, clamp, mix

Align: TypeAlias = Literal["left", "centre", "right"]
LINE_HEIGHT = 1.4
ALIGN = {"left": 0, "centre": 0.5, "right": 1}


@frozen
class Canvas:
    """Shapes and text are smooth at any size, and cached: draw everything on every frame.

    To use pygame's own functions, draw on `surface`, at the place that `pixels` gives.
    """

    surface: pygame.Surface
    scale: float = 1
    origin: Point = (0, 0)
    opacity: float = 1

    def at(self, point: Point, zoom: float = 1) -> "Canvas":
        """A canvas whose (0, 0) is at this point, and whose units are `zoom` times as large."""
        return Canvas(self.surface, self.scale * zoom, self._place(point), self.opacity)

    def faded(self, opacity: float) -> "Canvas":
        """A canvas on which everything is see-through: 0 is invisible, 1 is solid."""
        return Canvas(self.surface, self.scale, self.origin, self.opacity * clamp(opacity))

    def pixels(self, box: Box) -> pygame.Rect:
        x, y = self._place((box.x, box.y))
        return pygame.Rect(round(x), round(y), self._length(box.w), self._length(box.h))

    def locate(self, pixel: Point) -> Point:
        """The point that a pixel of the window shows."""
        return (pixel[0] - self.origin[0]) / self.scale, (pixel[1] - self.origin[1]) / self.scale

    def rect(self, box: Box, colour: Colour, radius: float = 0, *, line: float = 0) -> None:
        """A rectangle with round corners: filled, or an outline that is `line` thick."""
        rect, corner = self.pixels(box), round(radius * self.scale)
        thickness = self._length(line) if line else 0
        image = sprites.rounded(rect.w, rect.h, corner, colour, thickness)
        rim = max(corner, thickness)
        if self.opacity < 1 or min(rect.size) < 4 * rim:
            self._blit(image, rect.topleft)
            return
        # Filling is several times quicker than blending, and only the rim needs blending.
        inside = image.get_rect().inflate(-2 * rim, -2 * rim)
        if not line:
            self.surface.fill(colour, inside.move(rect.topleft).clip(self.surface.get_clip()))
        image.set_alpha(255)
        strips = [(0, top, rect.w, rim) for top in (0, inside.bottom)]
        for strip in strips + [(left, rim, rim, inside.h) for left in (0, inside.right)]:
            self.surface.blit(image, (rect.x + strip[0], rect.y + strip[1]), strip)

    def gradient(self, box: Box, top: Colour, bottom: Colour) -> None:
        """Always solid."""
        rect = self.pixels(box)
        self.surface.blit(sprites.gradient(rect.w, rect.h, top, bottom), rect)

    def circle(self, centre: Point, radius: float, colour: Colour, *, line: float = 0) -> None:
        (x, y), reach = self._place(centre), self._length(radius)
        thickness = self._length(line) if line else 0
        image = sprites.rounded(2 * reach, 2 * reach, reach, colour, thickness)
        self._blit(image, (x - reach, y - reach))

    def glow(self, box: Box, colour: Colour) -> None:
        """Soft light, brightest in the middle of the box."""
        rect = self.pixels(box)
        # A few levels of brightness, so that a fading glow is found in the cache.
        light = mix((0, 0, 0), colour, round(self.opacity * 24) / 24)
        image = sprites.glow(rect.w, rect.h, light)
        self.surface.blit(image, rect, special_flags=pygame.BLEND_RGB_ADD)

    def shape(self, at: Point, points: Iterable[Point], colour: Colour, *, line: float = 0) -> None:
        """A filled polygon, or a path that is `line` thick. The points are relative to `at`."""
        image, (left, top) = sprites.shape(tuple(points), self.scale, colour, line)
        x, y = self._place(at)
        self._blit(image, (round(x) + left, round(y) + top))

    def stamp(self, box: Box, draw: Callable[..., object], *arguments: Hashable) -> None:
        """Call `draw(canvas, *arguments)` just once, and reuse the picture, which has no glows.

        That canvas's (0, 0) is the middle of the box.
        """
        rect = self.pixels(box)
        self._blit(_stamp(rect.size, self.scale, draw, arguments), rect.topleft)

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
        points = self._points(size)
        if width is not None:
            text, points = fonts.fit(text, points, bold, self._length(width))
        image, baseline = fonts.render(text, points, bold, colour)
        x, y = self._place(at)
        self._blit(image, (x - image.get_width() * ALIGN[align], y + points * 0.36 - baseline))
        return image.get_width() / self.scale

    def paragraph(
        self, text: str, box: Box, size: float = 18, colour: Colour = TEXT, *, align: Align = "left"
    ) -> float:
        """As many wrapped lines as fit in the box. Returns the height that they took."""
        lines, pitch = list(self.wrap(text, box.w, size)), size * LINE_HEIGHT
        most, points, room = max(1, int(box.h / pitch)), self._points(size), self._length(box.w)
        if len(lines) > most:
            lines[most - 1 :] = [fonts.shorten(" ".join(lines[most - 1 :]), points, False, room)]
        for index, line in enumerate(lines):
            at = box.x + box.w * ALIGN[align], box.y + (index + 0.5) * pitch
            self.text(line, at, size, colour, align=align, width=box.w)
        return len(lines) * pitch

    def measure(self, text: str, size: float = 18, *, bold: bool = False) -> float:
        return fonts.width(text, self._points(size), bold) / self.scale

    def wrap(self, text: str, width: float, size: float = 18) -> tuple[str, ...]:
        return fonts.wrap(text, self._points(size), False, self._length(width))

    def _blit(self, image: pygame.Surface, pixel: Point) -> None:
        image.set_alpha(round(255 * self.opacity))
        self.surface.blit(image, (round(pixel[0]), round(pixel[1])))

    def _place(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.scale, self.origin[1] + point[1] * self.scale

    def _length(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def _points(self, size: float) -> int:
        return max(4, round(size * self.scale))


@lru_cache(maxsize=256)
def _stamp(
    size: tuple[int, int],
    scale: float,
    draw: Callable[..., object],
    arguments: tuple[Hashable, ...],
) -> pygame.Surface:
    image = pygame.Surface(size, pygame.SRCALPHA)
    draw(Canvas(image, scale, (size[0] / 2, size[1] / 2)), *arguments)
    return image
