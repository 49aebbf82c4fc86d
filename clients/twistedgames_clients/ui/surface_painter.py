"""Paints on a pygame surface."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path

import pygame
from pygame import gfxdraw

from twistedgames_clients.ui import fonts, sprites
from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.painter import Pixels
from twistedgames_clients.ui.theme import Colour

# A disc that grows would need a new sprite for each size, and these take milliseconds to make.
_UNCACHED_RADII = range(40, 8000)


class SurfacePainter:
    text_width = staticmethod(fonts.width)

    def __init__(self, surface: pygame.Surface) -> None:
        self._surface = surface

    def rect(self, at: Pixels, colour: Colour, opacity: float, corner: int, line: int) -> None:
        (x, y, w, h), surface, rim = at, self._surface, max(corner, line)
        if not line and w == h == 2 * corner and corner in _UNCACHED_RADII and opacity == 1:
            self._disc(x + corner, y + corner, corner, colour)
            return
        image = sprites.rounded(w, h, corner, colour, line)
        if opacity < 1 or min(w, h) < 4 * rim:
            self._blit(image, (x, y), opacity)
            return
        # Filling is several times quicker than blending, and only the rim needs blending.
        inside = image.get_rect().inflate(-2 * rim, -2 * rim)
        if not line:
            surface.fill(colour, inside.move(x, y).clip(surface.get_clip()))
        image.set_alpha(255)
        strips = [(0, top, w, rim) for top in (0, inside.bottom)]
        for strip in strips + [(left, rim, rim, inside.h) for left in (0, inside.right)]:
            surface.blit(image, (x + strip[0], y + strip[1]), strip)

    def gradient(self, at: Pixels, top: Colour, bottom: Colour) -> None:
        self._surface.blit(sprites.gradient(*at[2:], top, bottom), at)

    def glow(self, at: Pixels, light: Colour) -> None:
        self._surface.blit(sprites.glow(*at[2:], light), at, special_flags=pygame.BLEND_RGB_ADD)

    def shape(
        self,
        at: tuple[int, int],
        colour: Colour,
        opacity: float,
        points: tuple[Point, ...],
        scale: float,
        line: float,
    ) -> None:
        image, (left, top) = sprites.shape(points, scale, colour, line)
        self._blit(image, (at[0] + left, at[1] + top), opacity)

    def line(self, start: Point, end: Point, colour: Colour, opacity: float, width: float) -> None:
        # gfxdraw takes only small coordinates, so what lies far outside is cut off.
        reach = self._surface.get_clip().inflate(2 * width + 4, 2 * width + 4)
        if not (reach.collidepoint(start) and reach.collidepoint(end)):
            start, end = reach.clipline(start, end) or (start, start)
        if start != end:
            a, b = pygame.Vector2(start), pygame.Vector2(end)
            side = (b - a).normalize().rotate(90) * (width - 1) / 2
            corners = [(int(x), int(y)) for x, y in (a + side, b + side, b - side, a - side)]
            ink = (*colour, round(255 * opacity))
            gfxdraw.filled_polygon(self._surface, corners, ink)
            gfxdraw.aapolygon(self._surface, corners, ink)

    def text(
        self, at: Point, colour: Colour, opacity: float, text: str, size: int, bold: bool
    ) -> None:
        image, baseline = fonts.render(text, size, bold, colour)
        self._blit(image, (at[0], at[1] - baseline), opacity)

    def image(
        self, at: Pixels, path: Path, opacity: float, angle: float, flip: bool, part: Box | None
    ) -> None:
        image = sprites.picture(path, at[2:], angle, flip, part)
        self._blit(image, image.get_rect(center=pygame.Rect(at).center).topleft, opacity)

    def stamp(
        self, at: Pixels, opacity: float, paint: Callable[..., None], *arguments: Hashable
    ) -> None:
        self._blit(_stamp(at[2:], paint, arguments), at[:2], opacity)

    def qr_code(self, at: Pixels, link: str) -> None:
        code = sprites.qr_code(link, min(at[2:]))
        self._surface.blit(code, code.get_rect(center=pygame.Rect(at).center))

    def _disc(self, x: int, y: int, radius: int, colour: Colour) -> None:
        if self._surface.get_clip().inflate(2 * radius, 2 * radius).collidepoint(x, y):
            gfxdraw.aacircle(self._surface, x, y, radius - 1, colour)
            gfxdraw.filled_circle(self._surface, x, y, radius - 1, colour)

    def _blit(self, image: pygame.Surface, at: Point, opacity: float) -> None:
        image.set_alpha(round(255 * opacity))
        self._surface.blit(image, (round(at[0]), round(at[1])))


@lru_cache(maxsize=256)
def _stamp(
    size: tuple[int, int], paint: Callable[..., None], arguments: tuple[Hashable, ...]
) -> pygame.Surface:
    image = pygame.Surface(size, pygame.SRCALPHA)
    paint(image, *arguments)
    return image
