"""Entries and buttons as rows of one height, for a list that scrolls."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias, TypeVar

from twistedgames_clients.plain.entries import Entry, Items, Numeral, Words
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Press
from twistedgames_clients.ui.widgets import Ui

T = TypeVar("T")
Row: TypeAlias = Callable[[Ui, Box], object]

HEIGHT, GAP = 38, 6
MAX_ROWS = 1000
_INDENT = 14


class _Place(NamedTuple):
    within: str
    """What its controls' names begin with, since titles repeat."""
    depth: int = 0
    remove: Press | None = None


def entry_rows(entries: Sequence[Entry], submit: Press, within: str = "") -> Iterator[Row]:
    for each in entries:
        yield from _rows(each, submit, _Place(within))


def spread(items: Sequence[T], across: int, draw: Callable[[Ui, Box, T], object]) -> Iterator[Row]:
    def line(first: int, ui: Ui, box: Box) -> None:
        for place, item in zip(box.columns(across, GAP), items[first:], strict=False):
            draw(ui, place, item)

    return (partial(line, first) for first in range(0, len(items), across))


def _rows(entry: Entry, submit: Press, place: _Place) -> Iterator[Row]:
    yield partial(_draw, entry, submit, place)
    way = entry.way
    for each in way.entries if way else ():
        remove = partial(way.remove, each) if isinstance(way, Items) else None
        within = f"{place.within}{entry.title}/"
        yield from _rows(each, submit, _Place(within, place.depth + 1, remove))


def _draw(entry: Entry, submit: Press, place: _Place, ui: Ui, box: Box) -> None:
    way, name = entry.way, place.within + entry.title
    left, share = min(place.depth, 5) * _INDENT, box.w * 0.28
    ink = theme.DIM if place.depth else theme.TEXT
    ui.text(entry.title, (box.x + left, box.cy), 15, ink, width=share - left - 4)
    room = Box(box.x + share, box.y, box.w - share, box.h)
    if place.remove:
        room = room._replace(w=room.w - box.h - GAP)
        cross = Box(room.right + GAP, box.y, box.h, box.h)
        ui.button(cross, "×", place.remove, name=f"Remove {name}")
    choosing, filling = len(entry.ways) > 1, isinstance(way, Words | Numeral | Items)
    places = room.columns(max(1, choosing + filling), GAP)
    if choosing:
        label = way.label if way else "Choose…"
        ui.stepper(places[0], f"Kind of {name}", label, entry.turn, partial(entry.turn, 1))
    if isinstance(way, Words | Numeral):
        ui.field(places[-1], name, way.editor, submit, way.hint)
    elif isinstance(way, Items):
        ui.button(places[-1], "Add", None if way.full else way.add, name=f"Add to {name}")
