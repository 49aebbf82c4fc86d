"""Smooth-edged shapes, in pixels. pygame draws hard edges, so each is drawn large and shrunk."""

from functools import lru_cache
from pathlib import Path

import pygame
import segno
from pygame import SRCALPHA, Surface

from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.theme import NIGHT, WHITE, Colour, mix

# pygame shrinks exactly only by a power of two.
_FINE = 4


@lru_cache(maxsize=512)
def rounded(w: int, h: int, radius: int, colour: Colour, line: int) -> Surface:
    """A rounded rectangle, filled if `line` is 0. Only its corners need smoothing."""
    radius = min(radius, w // 2, h // 2)
    image = _blank((w, h), colour)
    pygame.draw.rect(image, colour, image.get_rect(), line)
    disc = _disc(radius, colour, line)
    for x, left in ((0, 0), (w - radius, radius)):
        for y, top in ((0, 0), (h - radius, radius)):
            image.fill((0, 0, 0, 0), (x, y, radius, radius))
            image.blit(disc, (x, y), (left, top, radius, radius), pygame.BLEND_RGBA_MAX)
    return image


@lru_cache(maxsize=256)
def _disc(radius: int, colour: Colour, line: int) -> Surface:
    fine = radius * _FINE
    image = _blank((2 * fine, 2 * fine), colour)
    pygame.draw.circle(image, colour, (fine, fine), fine, line * _FINE)
    return pygame.transform.smoothscale(image, (2 * radius, 2 * radius))


@lru_cache(maxsize=1024)
def shape(
    points: tuple[Point, ...], scale: float, colour: Colour, line: float
) -> tuple[Surface, Point]:
    """A polygon, or a round-ended path if `line` is not 0; and where its top left corner goes."""
    points, line = tuple((x * scale, y * scale) for x, y in points), line * scale
    margin = line / 2 + 2
    xs, ys = zip(*points, strict=True)
    left, top = int(min(xs) - margin), int(min(ys) - margin)
    size = int(max(xs) + margin - left), int(max(ys) + margin - top)
    image = _blank((size[0] * _FINE, size[1] * _FINE), colour)
    fine = [pygame.Vector2(x - left, y - top) * _FINE for x, y in points]
    if line:
        _stroke(image, fine, colour, line * _FINE / 2)
    else:
        pygame.draw.polygon(image, colour, fine)
    return pygame.transform.smoothscale(image, size), (left, top)


def _stroke(image: Surface, path: list[pygame.Vector2], colour: Colour, radius: float) -> None:
    for start, end in zip(path, [*path[1:], path[-1]], strict=True):
        pygame.draw.circle(image, colour, start, radius)
        if start != end:
            side = (end - start).normalize().rotate(90) * radius
            pygame.draw.polygon(image, colour, (start + side, end + side, end - side, start - side))


@lru_cache(maxsize=256)
def glow(w: int, h: int, colour: Colour) -> Surface:
    """Light that fades to black at its rim, to be added to what lies below."""
    image = Surface((w, h), depth=32)
    image.fill(colour)
    image.blit(_light(w, h), (0, 0), special_flags=pygame.BLEND_RGB_MULT)
    return image


@lru_cache(maxsize=32)
def _light(w: int, h: int) -> Surface:
    image = Surface((256, 256), depth=32)
    for radius in range(128, 0, -1):
        level = round(255 * (1 - (radius / 128) ** 2) ** 4)
        pygame.draw.circle(image, (level, level, level), (128, 128), radius)
    return pygame.transform.smoothscale(image, (w, h))


@lru_cache(maxsize=4)
def gradient(w: int, h: int, top: Colour, bottom: Colour) -> Surface:
    image = Surface((w, h))
    for y in range(h):
        image.fill(mix(top, bottom, y / h), (0, y, w, 1))
    return image


@lru_cache(maxsize=512)
def picture(path: Path, size: tuple[int, int], angle: int, flip: bool, part: Box | None) -> Surface:
    image = _loaded(path).subsurface(part) if part else _loaded(path)
    image = pygame.transform.flip(pygame.transform.smoothscale(image, size), flip, False)
    return pygame.transform.rotozoom(image, -angle, 1) if angle else image


@lru_cache(maxsize=256)
def _loaded(path: Path) -> Surface:
    """With a byte for each of four channels, whatever the file has: smooth scaling needs that."""
    image = pygame.image.load(path)
    whole = Surface(image.get_size(), SRCALPHA)
    whole.blit(image, (0, 0))
    return whole


@lru_cache(maxsize=2)
def qr_code(link: str, pixels: int) -> Surface:
    """Each module is a whole number of pixels, or a camera would misread it."""
    rows = list(segno.make_qr(link).matrix_iter(border=3))
    image = Surface((len(rows), len(rows)))
    for y, row in enumerate(rows):
        for x, dark in enumerate(row):
            image.set_at((x, y), NIGHT if dark else WHITE)
    side = min(pixels, len(rows) * max(1, pixels // len(rows)))
    return pygame.transform.scale(image, (side, side))


@lru_cache(maxsize=1)
def backdrop(w: int, h: int) -> Surface:
    """What lies behind every screen: night, lit from two corners."""
    image = Surface((w, h))
    image.fill(NIGHT)
    for x, y, colour in ((-0.7, -1.0, (10, 24, 50)), (0.2, 0.1, (30, 12, 26))):
        light = glow.__wrapped__(w * 3 // 2, h * 2, colour)
        image.blit(light, (x * w, y * h), special_flags=pygame.BLEND_RGB_ADD)
    return image


@lru_cache(maxsize=1)
def shade(w: int, h: int) -> Surface:
    image = Surface((w, h), SRCALPHA)
    image.fill((5, 5, 14, 175))
    return image


def forget() -> None:
    """Free what was drawn for another size of window."""
    for cached in (rounded, _disc, shape, glow, _light, gradient, picture):
        cached.cache_clear()


def _blank(size: tuple[int, int], colour: Colour) -> Surface:
    # Clear, but of the shape's own colour, so that shrinking leaves no dark fringe.
    image = Surface(size, SRCALPHA)
    image.fill((*colour, 0))
    return image
