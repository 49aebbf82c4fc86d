"""Text in any script.

No one font has every script, and SDL does not fall back. So a line is put into display order,
cut into runs that one system font can draw, and each run is shaped for its script.
"""

import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

import pygame
import pygame.freetype
from bidi import get_display  # type: ignore[import-untyped]

from twistedgames_clients.ui.theme import Colour
from twistedgames_clients.ui.typesetting import MAX_CHARACTERS

_PREFERRED = (
    *("inter", "segoeui", "helveticaneue", "notosans", "dejavusans"),
    *("notosanscjksc", "microsoftyahei", "pingfangsc", "malgungothic", "nirmalaui"),
)
# The scripts whose letters join or reorder, by the first word of their Unicode names.
_SHAPED = {
    "ARABIC": "Arab",
    "BENGALI": "Beng",
    "DEVANAGARI": "Deva",
    "GUJARATI": "Gujr",
    "GURMUKHI": "Guru",
    "HEBREW": "Hebr",
    "KANNADA": "Knda",
    "KHMER": "Khmr",
    "LAO": "Laoo",
    "MALAYALAM": "Mlym",
    "MYANMAR": "Mymr",
    "ORIYA": "Orya",
    "SINHALA": "Sinh",
    "SYRIAC": "Syrc",
    "TAMIL": "Taml",
    "TELUGU": "Telu",
    "THAI": "Thai",
    "TIBETAN": "Tibt",
}
_JOINERS = "\u200c\u200d"


class Face(NamedTuple):
    family: str | None
    script: str = "Latn"


class Line(NamedTuple):
    image: pygame.Surface
    baseline: int


@lru_cache(maxsize=1024)
def render(text: str, size: int, bold: bool, colour: Colour) -> Line:
    fonts = [(_font(face, size, bold), run) for face, run in _runs(text)]
    # SDL refuses to draw what has no width.
    drawn = [(font, font.render(run, True, colour)) for font, run in fonts if font.size(run)[0] > 0]
    baseline = max((font.get_ascent() for font, _ in drawn), default=0)
    depth = max((image.get_height() - font.get_ascent() for font, image in drawn), default=0)
    size_in_all = sum(image.get_width() for _, image in drawn), baseline + depth
    line = pygame.Surface(size_in_all, pygame.SRCALPHA)
    x = 0
    for font, image in drawn:
        line.blit(image, (x, baseline - font.get_ascent()))
        x += image.get_width()
    return Line(line, baseline)


@lru_cache(maxsize=4096)
def width(text: str, size: int, bold: bool) -> int:
    return sum(_font(face, size, bold).size(run)[0] for face, run in _runs(text))


def forget() -> None:
    """Free what was drawn for another size of window."""
    for cached in (render, _font):
        cached.cache_clear()


def _runs(text: str) -> list[tuple[Face, str]]:
    kept = "".join(filter(_drawable, text[:MAX_CHARACTERS]))
    faces: list[tuple[Face, str]] = []
    for char in kept if kept.isascii() else get_display(kept, base_dir="L"):
        joins = faces and char in _JOINERS
        faces.append((faces[-1][0] if joins else _face(char), char))
    runs = groupby(faces, key=lambda pair: pair[0])
    return [(face, "".join(char for _, char in run)) for face, run in runs]


def _drawable(char: str) -> bool:
    if "\ufe00" <= char <= "\ufe0f":  # These pick the style of an emoji; we have only one.
        return False
    return char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs", "Zl", "Zp")


@lru_cache(maxsize=8192)
def _face(char: str) -> Face:
    script = unicodedata.name(char, "").partition(" ")[0]
    families = (f"notosans{script.lower()}", *_families())
    found = next((family for family in families if _has(family, char)), None)
    return Face(found, _SHAPED.get(script, "Latn"))


@cache
def _families() -> tuple[str, ...]:
    others = sorted(pygame.font.get_fonts(), key=lambda family: ("sans" not in family, family))
    return (*_PREFERRED, *others)


def _has(family: str, char: str) -> bool:
    outline = _outline(family)
    return outline is not None and outline.get_metrics(char, size=12)[0] is not None


@cache
def _outline(family: str) -> pygame.freetype.Font | None:
    """The font as FreeType sees it, which unlike SDL says which glyphs are missing."""
    if family not in pygame.font.get_fonts():
        return None
    pygame.freetype.init()
    try:
        font = pygame.freetype.Font(pygame.font.match_font(family))
    except (OSError, pygame.error):
        return None
    return font if font.scalable else None


@lru_cache(maxsize=128)
def _font(face: Face, size: int, bold: bool) -> pygame.font.Font:
    if face.family is None:
        # pygame shrinks its own font by this much.
        return pygame.font.Font(None, round(size / 0.6875))
    font = pygame.font.Font(pygame.font.match_font(face.family, bold), size)
    font.set_script(face.script)
    return font
