"""A value that is being entered, of any type that a JSON Schema describes.

An entry offers one or more ways of giving its value: each constant, and each other member of a
union. A way may hold further entries. The browser's forms/entry.js does the same.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from twistedgames.wire.complaints import label_of
from twistedgames_clients.plain.data import in_words, word
from twistedgames_clients.plain.schema import Schema, members, part
from twistedgames_clients.ui.editor import Editor

FEW = 16
"""No more values than this are offered as buttons."""
MAX_TEXT = 2000
# A type may hold itself.
_DEEPEST, _DEEPEST_FEW = 24, 3
_FORMATS = {
    "date": "2030-12-31",
    "time": "23:59:00",
    "date-time": "2030-12-31T23:59:00",
    "duration": "PT90S",
}


class Fault(Exception):
    """What an entry holds is no value. The message is for the player."""


class Way:
    label = ""

    @property
    def entries(self) -> "Sequence[Entry]":
        return ()

    def set(self, value: Any) -> bool:
        """False if it is no value of this way's."""
        raise NotImplementedError

    def read(self, title: str) -> Any:
        raise NotImplementedError

    def few(self) -> "list[Constant] | None":
        """Every value, if they are few."""
        return None


class Entry:
    def __init__(
        self, schema: Schema, title: str, outer: "Entry | None" = None, *, optional: bool = False
    ) -> None:
        """An `optional` one starts at its default. If the schema gives none, it reads as UNSET."""
        self.title = title
        self.root: Schema = outer.root if outer else schema
        self.depth: int = outer.depth + 1 if outer else 0
        known = schema.default is not UNSET
        within = members(schema if self.depth < _DEEPEST else Schema(), self.root)
        # `int | float` needs one box.
        within = [
            m for m in within if not (m.type == "integer" and replace(m, type="number") in within)
        ]
        ways = [way for member in within for way in self._ways_of(member)]
        nones = [way for way in ways if isinstance(way, Constant) and way.value is None]
        default = Constant(schema.default, in_words(schema.default) if known else "Default")
        offered = not optional or known
        match [way for way in ways if way not in nones]:
            case [Numeral() as number]:
                # An empty box is None if that is allowed, and otherwise the default.
                number.blank = nones[0] if nones else default if optional else None
                ways, offered = [number], offered or not nones
        self.ways: list[Way] = ways if offered else [default, *ways]
        labels = Counter(way.label for way in self.ways)
        for way in ways:
            if labels[way.label] > 1 and isinstance(getattr(way, "value", None), str):
                way.label = f"“{way.label}”"
        self.way = self.ways[0] if len(self.ways) == 1 or not offered else None
        """None until the player has chosen."""
        if known:
            self.set(schema.default)

    @property
    def fields(self) -> "Sequence[Entry]":
        """Those of a class, which needs no row of its own. Otherwise just this."""
        return self.way.entries if len(self.ways) == 1 and isinstance(self.way, Fields) else [self]

    def set(self, value: Any) -> None:
        self.way = next((way for way in self.ways if way.set(value)), self.way)

    def read(self) -> Any:
        if self.way is None:
            raise Fault(f"{self.title} has not been chosen.")
        return self.way.read(self.title)

    def turn(self, step: int) -> None:
        """Choose a neighbouring way."""
        here = self.ways.index(self.way) if self.way else -1 if step > 0 else 0
        self.way = self.ways[(here + step) % len(self.ways)]

    def few(self) -> "list[Constant] | None":
        each = [way.few() for way in self.ways]
        values = [value for values in each for value in values or ()]
        return values if all(each) and len(values) <= FEW else None

    def _ways_of(self, schema: Schema) -> list[Way]:
        listed: dict[str | None, list[Any]] = {"boolean": [False, True], "null": [None]}
        if values := schema.enum or listed.get(schema.type):
            return [Constant(value) for value in values]
        if schema.properties is not None or schema.prefix_items:
            return [Fields(schema, self)]
        if schema.type in ("array", "object"):
            return [Items(schema, self)]
        return [Words(schema) if schema.type == "string" else Numeral(schema)]


class Constant(Way):
    def __init__(self, value: Any, label: str | None = None) -> None:
        self.value, self.label = value, word(value) if label is None else label

    def set(self, value: Any) -> bool:
        return type(value) is type(self.value) and bool(value == self.value)

    def read(self, title: str) -> Any:
        return self.value

    def few(self) -> "list[Constant]":
        return [self]


class Words(Way):
    label = "Text"

    def __init__(self, schema: Schema) -> None:
        self.editor = Editor(MAX_TEXT)
        self.hint = _FORMATS.get(
            schema.format or "", schema.format or schema.content_encoding or ""
        )

    def set(self, value: Any) -> bool:
        if isinstance(value, str):
            self.editor.set(value)
        return isinstance(value, str)

    def read(self, title: str) -> str:
        return self.editor.text


class Numeral(Way):
    blank: Constant | None = None
    """What an empty box stands for."""

    def __init__(self, schema: Schema) -> None:
        self.editor = Editor(40)
        self.whole = schema.type == "integer"
        self.label = "Whole number" if self.whole else "Number"
        # The daemon judges the very ends of an open range of fractions.
        over, under = schema.exclusive_minimum, schema.exclusive_maximum
        self.least = schema.minimum if over is None else over + self.whole
        self.most = schema.maximum if under is None else under - self.whole

    @property
    def range(self) -> str:
        if self.least is None:
            return "" if self.most is None else f"at most {self.most}"
        return f"at least {self.least}" if self.most is None else f"{self.least} to {self.most}"

    @property
    def hint(self) -> str:
        return ", or ".join(filter(None, (self.range, self.blank.label if self.blank else "")))

    def rule(self, title: str) -> str:
        span = self.range and f"{',' if self.range.startswith('at') else ' from'} {self.range}"
        return f"{title} must be a {self.label.lower()}{span}{', or empty' * bool(self.blank)}."

    def set(self, value: Any) -> bool:
        blank = bool(self.blank and self.blank.set(value))
        if blank or self._fits(value):
            self.editor.set("" if blank else str(value))
        return blank or self._fits(value)

    def read(self, title: str) -> Any:
        if self.blank and not self.editor.text.strip():
            return self.blank.value
        try:
            value = (int if self.whole else float)(self.editor.text)
        except ValueError:
            raise Fault(self.rule(title)) from None
        if not self._fits(value):
            raise Fault(self.rule(title))
        return value

    def few(self) -> list[Constant] | None:
        if not (self.whole and isinstance(self.least, int) and isinstance(self.most, int)):
            return None
        if not 0 <= self.most - self.least < FEW:
            return None
        values = [Constant(value) for value in range(self.least, self.most + 1)]
        return [*values, self.blank] if self.blank and self.blank.value is None else values

    def _fits(self, value: Any) -> bool:
        fraction = type(value) is float and not self.whole and math.isfinite(value)
        if not (fraction or type(value) is int):
            return False
        return (self.least is None or value >= self.least) and (
            self.most is None or value <= self.most
        )


class Items(Way):
    """A list, or the pairs of a dict."""

    def __init__(self, schema: Schema, outer: Entry) -> None:
        self._outer, self._keyed = outer, schema.type == "object"
        self._item, self._least = part(schema.items), min(schema.min_items, FEW)
        if self._keyed:
            names = schema.property_names or Schema()
            key = names if names.enum or names.ref else Schema(type="string")
            pair = {"key": key, "value": part(schema.additional_properties)}
            self._item = Schema(type="object", properties=pair, required=list(pair))
        self._most = schema.max_items or schema.max_properties or math.inf
        self.label = "Pairs" if self._keyed else "List"

    @cached_property
    def _items(self) -> list[Entry]:
        return [Entry(self._item, "", self._outer) for _ in range(self._least)]

    @property
    def entries(self) -> list[Entry]:
        for number, entry in enumerate(self._items, 1):
            entry.title = f"{self._outer.title} {number}"
        return self._items

    @property
    def full(self) -> bool:
        return len(self._items) >= self._most

    def add(self) -> Entry:
        self._items.append(Entry(self._item, "", self._outer))
        return self._items[-1]

    def remove(self, entry: Entry) -> None:
        self._items[:] = [other for other in self._items if other is not entry]

    def set(self, value: Any) -> bool:
        if not isinstance(value, dict if self._keyed else list | tuple):
            return False
        self._items.clear()
        for item in value:
            self.add().set({"key": item, "value": value[item]} if self._keyed else item)
        return True

    def read(self, title: str) -> Any:
        items = [entry.read() for entry in self.entries]
        if not self._keyed:
            return items
        pairs = {str(item["key"]): item["value"] for item in items}
        if len(pairs) < len(items):
            raise Fault(f"{title} has the same key twice.")
        return pairs


class Fields(Way):
    """A class or a tuple. A field with one value, as a union's tag has, names it."""

    def __init__(self, schema: Schema, outer: Entry) -> None:
        self._schema, self._outer, self._tuple = schema, outer, schema.properties is None
        self._parts: dict[Any, Schema] = dict(enumerate(schema.prefix_items or ()))
        self._parts = schema.properties or self._parts
        self._tags = {k: p.enum[0] for k, p in self._parts.items() if p.enum and len(p.enum) == 1}
        self.tag = " ".join(map(word, self._tags.values()))
        self.label = self.tag or schema.title or "Values"

    @cached_property
    def _fields(self) -> dict[Any, Entry]:
        """They are made when needed, since a type may hold itself."""
        return {key: self._entry(key) for key in self._parts if key not in self._tags}

    @property
    def entries(self) -> list[Entry]:
        return list(self._fields.values())

    def set(self, value: Any) -> bool:
        if not isinstance(value, list | tuple if self._tuple else dict):
            return False
        given = value if isinstance(value, dict) else dict(enumerate(value))
        if any(given.get(key) != tag for key, tag in self._tags.items()):
            return False
        for key in self._fields.keys() & given.keys():
            self._fields[key].set(given[key])
        return True

    def read(self, title: str) -> Any:
        return self._assemble([entry.read() for entry in self.entries])

    def few(self) -> list[Constant] | None:
        columns: list[list[Constant]] = []
        for entry in self.entries:
            columns.append((entry.depth <= _DEEPEST_FEW and entry.few()) or [])
            if not 0 < math.prod(map(len, columns)) <= FEW:
                return None
        rows = product(*columns)
        return [Constant(self._assemble([c.value for c in row]), self._name(row)) for row in rows]

    def _entry(self, key: Any) -> Entry:
        schema, field = self._schema, self._parts[key]
        if self._tuple:
            name, optional = f"{self._outer.title} {key + 1}".strip(), key >= schema.min_items
        else:
            name, optional = label_of(key), key not in schema.required
        return Entry(field, field.title or name, self._outer, optional=optional)

    def _name(self, row: tuple[Constant, ...]) -> str:
        words = [f"{e.title} {each.label}" for e, each in zip(self.entries, row, strict=True)]
        if len(row) == 1 and isinstance(row[0].value, str):
            words = [row[0].label]
        return f"{self.tag} {', '.join(words)}".strip() or self.label

    def _assemble(self, values: list[Any]) -> Any:
        whole: dict[Any, Any] = self._tags | dict(zip(self._fields, values, strict=True))
        given = {key: whole[key] for key in self._parts if whole[key] is not UNSET}
        return list(given.values()) if self._tuple else given
