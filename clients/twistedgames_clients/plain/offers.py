"""All that an action's or a command's type allows: a button for each of few values, or a form."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from twistedgames_clients.plain.entries import Constant, Entry, Fields
from twistedgames_clients.plain.rows import Row, entry_rows, spread
from twistedgames_clients.plain.schema import Schema
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.widgets import Ui

MAX_BUTTONS = 64
# A line holds about so many characters of labels, with the space around each.
_LINE, _AROUND, _MOST_ACROSS = 80, 5, 8


class Offer:
    def __init__(
        self, schema: Schema, title: str, send: Callable[[Entry | Constant], object]
    ) -> None:
        self._schema, self._title, self._send = schema, title, send
        ways = Entry(schema, title).ways
        each = [way.few() for way in ways]
        self.buttons = [value for values in each for value in values or ()]
        self._asked: list[int | None] = [n for n, values in enumerate(each) if not values]
        if len(self.buttons) > MAX_BUTTONS:
            self.buttons, self._asked = [], [None]
        self.forms = [self._form(way) for way in self._asked]
        widest = max((len(button.label) for button in self.buttons), default=0) + _AROUND
        self._across = max(1, min(len(self.buttons), _LINE // widest, _MOST_ACROSS))
        if len(ways) == 1 and self.buttons and len(ways[0].entries) > 1:
            # Buttons for several fields make a grid, with the last field across.
            self._across = len(ways[0].entries[-1].few() or [None])

    def empty(self, form: Entry | Constant) -> None:
        if isinstance(form, Entry) and form in self.forms:
            index = self.forms.index(form)
            self.forms[index] = self._form(self._asked[index])

    def rows(self, verb: str, *, active: bool, keys: Mapping[Constant, str] = {}) -> Iterator[Row]:
        def button(ui: Ui, box: Box, value: Constant) -> None:
            label = f"{value.label}  [{keys[value]}]" if value in keys else value.label
            ui.button(box, label, partial(self._send, value) if active else None, name=value.label)

        def submit(label: str, form: Entry, ui: Ui, box: Box) -> None:
            box = Box(box.x + box.w * 0.28, box.y, box.w * 0.72, box.h)
            ui.button(box, label, partial(self._send, form) if active else None, "primary")

        yield from spread(self.buttons, self._across, button)
        for form in self.forms:
            tag = form.way.tag if len(form.ways) == 1 and isinstance(form.way, Fields) else ""
            label = tag or verb
            press = partial(self._send, form) if active else lambda: None
            yield from entry_rows(form.fields, press, "" if label == "Play" else f"{label}/")
            yield partial(submit, label, form)

    def _form(self, way: int | None) -> Entry:
        entry = Entry(self._schema, self._title)
        if way is not None:
            entry.way, entry.ways = entry.ways[way], [entry.ways[way]]
        return entry
