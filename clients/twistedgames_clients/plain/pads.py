"""A real-time action as buttons that are held, each with a key. The browser has the same."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import pygame
from attrs import define
from msgspec import UNSET

from twistedgames_clients.plain.entries import Constant, Entry, Fault, Numeral
from twistedgames_clients.plain.rows import Row, entry_rows, spread
from twistedgames_clients.plain.schema import Schema
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.widgets import RADIUS, Ui


class Key(NamedTuple):
    sign: str
    codes: tuple[int, ...]
    words: str = ""


_LEFT = Key("Left", (pygame.K_LEFT, pygame.K_a), "left|west")
_RIGHT = Key("Right", (pygame.K_RIGHT, pygame.K_d), "right|east")
_UP = Key("Up", (pygame.K_UP, pygame.K_w), "up|north")
_DOWN = Key("Down", (pygame.K_DOWN, pygame.K_s), "down|south")
_SPARE = [Key("Space", (pygame.K_SPACE,)), *(Key(digit, (ord(digit),)) for digit in "123456789")]
_AT_REST = "none|stop|stay|still|idle|wait"
_UPRIGHT = "y|dy|vy|vertical"
# A wide range is crossed in so many presses. One that is as good as endless goes by tens.
_NUDGES, _WIDEST, _OPEN_NUDGE = 20, 10_000, 10
_POINTER = -1


@define(eq=False)
class Pad:
    field: Entry
    choice: Constant
    rest: Constant | None = None
    """What the field returns to. With none, it stays as it was put."""
    nudge: int = 0
    key: Key | None = None


class Pads:
    def __init__(self, schema: Schema, send: Callable[[Entry], object]) -> None:
        entry = Entry(schema, "Action")
        self._send = partial(send, entry)
        self._rows = {each: _pads(each) for each in entry.fields}
        self._all = [pad for pads in self._rows.values() for pad in pads]
        self._held: dict[int, Pad] = {}
        """By key, or the pointer. The latest is last."""
        self._places: dict[Pad, Box] = {}
        self._free = [_LEFT, _RIGHT, _UP, _DOWN, *_SPARE]
        for pad in self._all:
            name = pad.field.title if pad.choice.value is True else pad.choice.label
            pad.key = self._claim([key for key in self._free if _ends_in(name, key.words)])
        for field, pads in self._rows.items():
            if pads and (pads[0].nudge or _signed([pad.choice for pad in pads])):
                upright = _ends_in(field.title, _UPRIGHT) or _LEFT not in self._free
                less, more = (_UP, _DOWN) if upright else (_LEFT, _RIGHT)
                pads[0].key = pads[0].key or self._claim([less])
                pads[-1].key = pads[-1].key or self._claim([more])
        for pad in self._all:
            pad.key = pad.key or self.spare_key()

    def spare_key(self) -> Key | None:
        return self._claim(_SPARE)

    def key(self, code: int) -> None:
        for pad in self._all:
            if pad.key and code in pad.key.codes:
                self._press(pad, code)

    def click(self, at: Point) -> None:
        for pad, box in self._places.items():
            if box.holds(at):
                self._press(pad, _POINTER)

    def release(self, by: int = _POINTER) -> None:
        if (pad := self._held.pop(by, None)) is None:
            return
        others = [other.choice for other in self._held.values() if other.field is pad.field]
        if choice := others[-1] if others else pad.rest:
            pad.field.set(choice.value)
            self._send()

    def rows(self) -> Iterator[Row]:
        self._places = {}
        for pads in filter(None, self._rows.values()):
            yield from spread(pads, min(4, len(pads)), self._draw)
        if open_ended := [field for field in self._rows if not field.few()]:
            yield from entry_rows(open_ended, self._send)
            yield self._draw_hold

    def _draw_hold(self, ui: Ui, box: Box) -> None:
        box = Box(box.x + box.w * 0.28, box.y, box.w * 0.72, box.h)
        ui.button(box, "Hold", self._send, "primary")

    def _draw(self, ui: Ui, box: Box, pad: Pad) -> None:
        self._places[pad] = box
        down = not pad.nudge and _value(pad.field) == pad.choice.value
        fill, ink = (theme.BLUE, theme.NIGHT) if down else (theme.RAISED, theme.TEXT)
        bare = isinstance(pad.choice.value, str | dict)
        label = pad.choice.label if bare else f"{pad.field.title} {pad.choice.label}"
        label = f"{label}  [{pad.key.sign}]" if pad.key else label
        ui.rect(box, fill, RADIUS)
        ui.text(label, box.centre, 15, ink, bold=True, align="centre", width=box.w - 10)

    def _press(self, pad: Pad, by: int) -> None:
        if pad.nudge:
            pad.field.set(_nudged(pad.field, pad.nudge))
        else:
            self._held.pop(by, None)
            self._held[by] = pad
            pad.field.set(pad.choice.value)
        self._send()

    def _claim(self, keys: list[Key]) -> Key | None:
        key = next((key for key in keys if key in self._free), None)
        self._free = [other for other in self._free if other != key]
        return key


def _pads(field: Entry) -> list[Pad]:
    """This also puts the field at rest."""
    values = [each for each in field.few() or () if each.value is not UNSET]
    match field.ways:
        case [Numeral(least=least, most=most)] if not values:
            if least is None or most is None or not least < 0 < most <= least + _WIDEST:
                sides = {"less": -1, "more": 1}
                return [Pad(field, Constant(UNSET, name), nudge=n) for name, n in sides.items()]
            values = [Constant(least), Constant(0), Constant(most)]
    signed = _signed(values)
    resting = (
        each
        for each in values
        if each.value is False or (signed and each.value == 0) or _ends_in(each.label, _AT_REST)
    )
    if rest := next(resting, None):
        field.set(rest.value)
    moving = [each for each in values if each is not rest]
    if signed:
        moving.sort(key=lambda each: each.value if isinstance(each.value, int | float) else 0)
    return [Pad(field, each, rest) for each in moving]


def _signed(values: list[Constant]) -> bool:
    numbers = [each.value for each in values if isinstance(each.value, int | float)]
    return min(numbers, default=0) < 0 < max(numbers, default=0)


def _ends_in(text: str, words: str) -> bool:
    return bool(words and re.search(rf"\b({words})$", text, re.IGNORECASE))


def _value(field: Entry) -> Any:
    with suppress(Fault):
        return field.read()
    return UNSET


def _nudged(field: Entry, side: int) -> float:
    number, value = field.ways[0], _value(field)
    assert isinstance(number, Numeral)
    least = -math.inf if number.least is None else number.least
    most = math.inf if number.most is None else number.most
    bounded = most - least <= _WIDEST
    start = value if isinstance(value, int | float) else (least + most) / 2 if bounded else 0
    moved = start + side * ((most - least) / _NUDGES if bounded else _OPEN_NUDGE)
    return max(least, min(round(moved) if number.whole else round(moved, 6), most))
