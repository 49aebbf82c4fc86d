"""A game's options, offered from the server's description of them."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Protocol

import pygame

from twistedgames.client import Event
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import Error, OptionInfo
from twistedgames_clients.plain.actions import read_value
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.screens.dialogs import draw_dialog
from twistedgames_clients.screens.secret import SecretDialog
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Controls, Scroll
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.widgets import Ui

ROW = 44
MAX_TEXT = 2000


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
        def adjust(step: int) -> None:
            self._owner.change(option.name, stepped(option, value, step))

        edit = partial(self._owner.edit, option)
        if option.choices:
            ui.stepper(box, option.title, words(value), adjust, partial(adjust, 1))
        elif option.secret:
            label = "Your own" if self._owner.secret_length(option.name) else "Bring a file"
            ui.button(box, label, edit, name=option.title)
        elif _whole(option):
            ui.stepper(box, option.title, words(value), adjust, edit)
        else:
            ui.button(box, words(value), edit, name=option.title)


class OptionDialog(Screen):
    """Takes a typed value. It stays open, with the text, until its owner has that value."""

    modal = True
    focus = "answer"

    def __init__(self, option: OptionInfo, owner: OptionsOwner) -> None:
        self._option, self._owner = option, owner
        self._textual = isinstance(option.default, str)
        self._editor = Editor(MAX_TEXT, self._present if self._textual else "")
        self._submitted: str | None = None
        self._refusal = ""

    def heard(self, event: Event) -> None:
        if isinstance(event, Error) and event.code == Code.BAD_OPTION:
            self._refusal = event.message

    def submit(self) -> None:
        self._submitted, self._refusal = self._editor.text, ""
        if not self._fault():
            self._owner.change(self._option.name, self._typed)

    def submit_if_new(self) -> None:
        if self._editor.text not in ("", self._submitted):
            self.submit()

    def draw(self, ui: Ui) -> None:
        body, buttons = draw_dialog(ui, self._option.title, 280)
        submitted = self._submitted == self._editor.text
        fault = self._fault() if self._editor.text or submitted else ""
        if submitted and not fault and self._typed == self._present:
            self.close()
        fault = fault or self._refusal * submitted
        field = body._replace(y=body.y + 6, h=50)
        ui.field(field, "answer", self._editor, self.submit, f"Now: {words(self._present)}")
        if fault:
            ui.rect(field, theme.RED, 10, line=2)
        below = Box(body.x, field.bottom + 8, body.w, 46)
        ui.paragraph(fault or _rule(self._option), below, 15, theme.RED if fault else theme.DIM)
        cancel, accept = buttons.columns(2, 12)
        ui.button(cancel, "Cancel", self.close)
        ui.button(accept, "OK", self.submit, "primary")

    @property
    def _present(self) -> Any:
        return self._owner.values.get(self._option.name, self._option.default)

    @property
    def _typed(self) -> Any:
        text = self._editor.text
        if self._textual:
            return text
        return int(text) if text.strip().isdecimal() else read_value(text)

    def _fault(self) -> str:
        """Whole numbers are judged here, and everything else by the server."""
        option, typed = self._option, self._typed
        if not _whole(option) or (typed is None and option.nullable):
            return ""
        return "" if type(typed) is int and stepped(option, typed, 0) == typed else _rule(option)


def dialog_for(option: OptionInfo, owner: OptionsOwner) -> Screen:
    if not option.secret:
        return OptionDialog(option, owner)
    length, use = partial(owner.secret_length, option.name), partial(owner.change, option.name)
    return SecretDialog(option.title, length, use)


def words(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return "Not set" if value is None else str(value)


def stepped(option: OptionInfo, value: Any, step: int) -> Any:
    """The neighbouring value. If the option can be unset, that comes just below its least."""
    if option.choices:
        choices = option.choices + [None] * option.nullable
        return choices[(choices.index(value) + step) % len(choices) if value in choices else 0]
    least, most = option.minimum, option.maximum
    if value is None:
        return (least or 0) if step > 0 else None
    if least is not None and value + step < least:
        return None if option.nullable and value == least else least
    return value + step if most is None else min(most, value + step)


def _whole(option: OptionInfo) -> bool:
    return option.minimum is not None or type(option.default) is int


def _rule(option: OptionInfo) -> str:
    if not _whole(option):
        return ""
    low = "" if option.minimum is None else f" from {option.minimum}"
    high = "" if option.maximum is None else f" {'to' if low else 'up to'} {option.maximum}"
    return f"{option.title} must be a whole number{low}{high}{', or empty' * option.nullable}."
