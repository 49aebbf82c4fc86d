"""Making text fit, by whichever fonts a client has."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

TextWidth: TypeAlias = Callable[[str, int, bool], int]
"""The pixels that a line takes, at a size, bold or not."""

MAX_CHARACTERS = 600
_LEGIBLE_SIZE = 8


@lru_cache(maxsize=1024)
def fit(width: TextWidth, text: str, size: int, bold: bool, room: int) -> tuple[str, int]:
    """Smaller type first. Then the middle goes, since names often differ only at the end."""
    least = min(size, max(_LEGIBLE_SIZE, round(size * 0.7)))
    while size > least and width(text, size, bold) > room:
        size -= 1
    return shorten(width, text, size, bold, room, tail=4), size


@lru_cache(maxsize=1024)
def shorten(width: TextWidth, text: str, size: int, bold: bool, room: int, tail: int = 0) -> str:
    if width(text, size, bold) <= room:
        return text
    end = "…" + text[len(text) - tail :]
    if 2 * width(end, size, bold) > room:
        end = "…"
    return text[: _fitting(width, text, size, bold, room - width(end, size, bold))].rstrip() + end


@lru_cache(maxsize=512)
def wrap(width: TextWidth, text: str, size: int, bold: bool, room: int) -> tuple[str, ...]:
    """Break at spaces, or anywhere in a word that is longer than a line."""
    lines = []
    text = text[: 4 * MAX_CHARACTERS]
    while text:
        end = max(1, _fitting(width, text, size, bold, room))
        if end < len(text) and (space := text.rfind(" ", 0, end + 1)) > 0:
            end = space
        lines.append(text[:end])
        text = text[end:].lstrip(" ")
    return tuple(lines)


def _fitting(width: TextWidth, text: str, size: int, bold: bool, room: int) -> int:
    low, high = 0, min(len(text), MAX_CHARACTERS)
    while low < high:
        middle = (low + high + 1) // 2
        if width(text[:middle], size, bold) <= room:
            low = middle
        else:
            high = middle - 1
    return low
