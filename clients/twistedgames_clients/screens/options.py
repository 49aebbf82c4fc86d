"""A game's options, offered from the server's description of them."""

from collections.abc import Mapping
from functools import partial
from itertools import islice
from typing import Any, Protocol

import pygame

from twistedgames.client import Event
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import Error, OptionInfo
from twistedgames_clients.plain import rows
from twistedgames_clients.plain.data import in_words
from twistedgames_clients.plain.entries import Constant, Entry, Fault, Numeral, Words
from twistedgames_clients.plain.schema import read_schema
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.screens.dialogs import draw_dialog
from twistedgames_clients.screens.secret import SecretDialog
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Controls, Scroll
from twistedgames_clients.ui.widgets import Ui

ROW = 44


class OptionsOwner(Protocol):
    """The panel and the dialog keep no values: they show their owner's, and ask it for changes."""

    @property
    def values(self) -> Mapping[str, Any]: ...

    def secret_length(self, name: str) -> int:
        """0 while the game's own text is in use."""

    def change(self, name: str, value: Any) -> None: ...

    def edit(self, option: OptionInfo) -> None:
        """The player wants to type a value."""


class OptionsPanel:
    def __init__(self, options: list[OptionInfo], owner: OptionsOwner) -> None:
        self._options, self._owner = sorted(options, key=lambda each: not each.secret), owner
        self._entries = {option.name: _entry_for(option) for option in options}
        self._scroll = Scroll()

    def draw(self, ui: Ui, box: Box, *, editable: bool = True, refused: str | None = None) -> None:
        for row, option in ui.rows(box, self._scroll, self._options, ROW - 6):
            value = self._owner.values.get(option.name, option.default)
            if option.secret:
                value = "Brought along" if self._owner.secret_length(option.name) else "Built in"
            ink = theme.RED if option.name == refused else theme.TEXT
            ui.text(option.title, (row.x, row.cy), 16, ink, width=row.w - 164)
            if editable:
                self._draw_control(ui, row._replace(x=row.right - 156, w=156), option, value)
            else:
                at = row.right, row.cy
                ui.text(words(value), at, 16, theme.GOLD, bold=True, align="right", width=150)

    def take_dropped_file(self, event: pygame.event.Event, on: Screen, controls: Controls) -> None:
        """A file that is dropped on the owner's screen is for the first secret option."""
        option = next((option for option in self._options if option.secret), None)
        if event.type == pygame.DROPFILE and option:
            self._owner.edit(option)
            assert on.above is not None
            on.above.handle(event, controls)

    def _draw_control(self, ui: Ui, box: Box, option: OptionInfo, value: Any) -> None:
        entry, edit = self._entries[option.name], partial(self._owner.edit, option)

        def adjust(step: int) -> None:
            self._owner.change(option.name, _stepped(entry, value, step))

        match entry.ways:
            case _ if option.secret:
                label = "Your own" if self._owner.secret_length(option.name) else "Bring a file"
                ui.button(box, label, edit, name=option.title)
            case ways if all(isinstance(way, Constant) for way in ways):
                ui.stepper(box, option.title, words(value), adjust, partial(adjust, 1))
            case [Numeral(whole=True)]:
                ui.stepper(box, option.title, words(value), adjust, edit)
            case _:
                ui.button(box, words(value), edit, name=option.title)


class OptionDialog(Screen):
    """Takes a value. It stays open, with what was entered, until its owner has that value."""

    modal = True

    def __init__(self, option: OptionInfo, owner: OptionsOwner) -> None:
        self._option, self._owner = option, owner
        self._entry = _entry_for(option)
        if not isinstance(self._box, Numeral):
            self._entry.set(self._present)
        self.focus = option.title
        self._scroll = Scroll()
        self._at_first, self._replaced = self._entered(), self._present
        self._submitted: tuple[Any, str] | None = None
        self._refusal = ""

    def heard(self, event: Event) -> None:
        if isinstance(event, Error) and event.code == Code.BAD_OPTION:
            self._refusal = event.message

    def submit(self) -> None:
        value, fault = self._submitted = self._entered()
        self._refusal, self._replaced = "", self._present
        if not fault:
            self._owner.change(self._option.name, value)

    def submit_if_new(self) -> None:
        if self._entered() not in (self._at_first, self._submitted):
            self.submit()

    def draw(self, ui: Ui) -> None:
        value, fault = entered = self._entered()
        submitted = entered == self._submitted
        # A set may come back in another order.
        if submitted and not fault and (self._present == value or self._present != self._replaced):
            self.close()
        typed = self._box is not None and bool(self._box.editor.text)
        fault = (fault or self._refusal * submitted) if submitted or typed else ""
        size = (280, 520) if self._box else (480, 700)
        body, buttons = draw_dialog(ui, self._option.title, *size)
        self._draw_entry(ui, body._replace(y=body.y + 6, h=body.h - 62), marked=bool(fault))
        rule = self._box.rule(self._option.title) if isinstance(self._box, Numeral) else ""
        below = Box(body.x, body.bottom - 48, body.w, 46)
        ui.paragraph(fault or rule, below, 15, theme.RED if fault else theme.DIM)
        cancel, accept = buttons.columns(2, 12)
        ui.button(cancel, "Cancel", self.close)
        ui.button(accept, "OK", self.submit, "primary")

    def _draw_entry(self, ui: Ui, box: Box, *, marked: bool) -> None:
        if self._box is None:
            listed = list(islice(rows.entry_rows(self._entry.fields, self.submit), rows.MAX_ROWS))
            for place, row in ui.rows(box, self._scroll, listed, rows.HEIGHT, rows.GAP):
                row(ui, place)
            return
        hint = f"Now: {words(self._present)}"
        ui.field(box, self._option.title, self._box.editor, self.submit, hint)
        if marked:
            ui.rect(box, theme.RED, 10, line=2)

    @property
    def _present(self) -> Any:
        return self._owner.values.get(self._option.name, self._option.default)

    @property
    def _box(self) -> Numeral | Words | None:
        """If the value is one number or one text."""
        way, *others = self._entry.ways
        return way if isinstance(way, Numeral | Words) and not others else None

    def _entered(self) -> tuple[Any, str]:
        """A value, or else a fault."""
        try:
            return self._entry.read(), ""
        except Fault as fault:
            return None, str(fault)


def dialog_for(option: OptionInfo, owner: OptionsOwner) -> Screen:
    if not option.secret:
        return OptionDialog(option, owner)
    length, use = partial(owner.secret_length, option.name), partial(owner.change, option.name)
    return SecretDialog(option.title, length, use)


def words(value: object) -> str:
    return "Not set" if value is None else in_words(value)


def _entry_for(option: OptionInfo) -> Entry:
    """A daemon of release 0.1.0 gives no schema, and only describes the simple types."""
    whole = option.minimum is not None or type(option.default) is int
    span = {"type": "integer", "minimum": option.minimum, "maximum": option.maximum}
    simple = {"enum": option.choices} if option.choices else span if whole else {}
    older = {"anyOf": [simple, {"type": "null"}]} if simple and option.nullable else simple
    return Entry(read_schema(option.schema or older), option.title)


def _stepped(entry: Entry, value: Any, step: int) -> Any:
    """The neighbouring value. If a number can be unset, that comes just below its least."""
    entry.set(value)
    if not isinstance(number := entry.way, Numeral):
        entry.turn(step)
        return entry.read()
    least, most = number.least, number.most
    if value is None:
        return (least or 0) if step > 0 else None
    if least is not None and value + step < least:
        return None if number.blank and value == least else least
    return value + step if most is None else min(most, value + step)
