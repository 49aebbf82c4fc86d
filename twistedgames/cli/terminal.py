"""Printing text that has people's names in it."""

import sys
import unicodedata
from collections.abc import Sequence

from twistedgames.wire.text import clean


def show(text: str) -> None:
    """A letter that the terminal lacks becomes a question mark."""
    encoding = sys.stdout.encoding
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def table(rows: Sequence[Sequence[object]], align: str) -> str:
    """`align` has < or > for each column. Every cell is made safe for a terminal."""
    cells = [[clean(str(cell)) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            f"{cell:{side}{width + len(cell) - _width(cell)}}"
            for cell, side, width in zip(row, align, widths, strict=True)
        ).rstrip()
        for row in cells
    )


def _width(text: str) -> int:
    shown = (char for char in text if unicodedata.category(char) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in shown)
