"""What a player can do, read from the JSON Schema of a game's action."""

from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeAlias

import msgspec
from attrs import frozen

Schema: TypeAlias = dict[str, Any]

MAX_BUTTONS = 16
MAX_FIELDS = 8
_MAX_REFERENCES = 8


class Button(NamedTuple):
    label: str
    action: Any


@frozen
class Field:
    name: str | None
    """None if the action is this one value, and not an object."""
    title: str
    choices: list[Any] | None
    """All its values, if they are few."""
    span: tuple[float, float] | None
    textual: bool
    optional: bool

    @property
    def hint(self) -> str:
        span = f"{self.span[0]} to {self.span[1]}" if self.span else ""
        return ", ".join(filter(None, (span, "optional" * self.optional)))


def fields(schema: Schema) -> list[Field]:
    """A schema that we cannot follow gives one field, for the action as JSON."""
    try:
        top = _resolved(schema, schema)
        if "properties" not in top:
            return [_field(None, top, schema, required=True)]
        required, properties = top.get("required", ()), list(top["properties"].items())
        if len(properties) <= MAX_FIELDS:
            return [_field(n, part, schema, required=n in required) for n, part in properties]
    except (LookupError, TypeError, AttributeError, ValueError):
        pass
    return [Field(None, "Action, as JSON", None, None, textual=False, optional=False)]


def buttons(form: list[Field]) -> list[Button] | None:
    """Every possible action, if there are few."""
    choices = [field.choices or [] for field in form]
    if not 0 < prod(map(len, choices)) <= MAX_BUTTONS:
        return None
    return [Button(_label(form, values), assemble(form, values)) for values in product(*choices)]


def assemble(form: list[Field], values: "tuple[Any, ...] | list[Any]") -> Any:
    if form and form[0].name is None:
        return values[0]
    pairs = zip(form, values, strict=True)
    return {field.name: value for field, value in pairs if value is not None or not field.optional}


def read_value(text: str) -> Any:
    """What a person typed: JSON if it is that, nothing if it is blank, and otherwise text."""
    try:
        return msgspec.json.decode(text) if text.strip() else None
    except (msgspec.DecodeError, RecursionError):
        return text.strip()


def word(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "–" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _label(form: list[Field], values: tuple[Any, ...]) -> str:
    if len(form) == 1 and isinstance(values[0], str):
        return values[0].capitalize()
    pairs = zip(form, values, strict=True)
    return ", ".join(f"{f.title} {word(v)}" for f, v in pairs if v is not None).capitalize() or "Go"


def _field(name: str | None, schema: Schema, root: Schema, *, required: bool) -> Field:
    members = [_resolved(member, root) for member in _resolved(schema, root).get("anyOf", [schema])]
    listed = [_few_values(member) for member in members]
    choices = [value for values in listed for value in values or ()] if all(listed) else None
    bounded = [member for member in members if "minimum" in member and "maximum" in member]
    if choices and not required:
        choices.sort(key=lambda value: value is not None)
    return Field(
        name,
        str(schema.get("title") or (name or "action").replace("_", " ").capitalize()),
        choices,
        (bounded[0]["minimum"] + 0, bounded[0]["maximum"] + 0) if bounded else None,
        textual=any(member.get("type") == "string" for member in members),
        optional=not required,
    )


def _few_values(schema: Schema) -> list[Any] | None:
    match schema:
        case {"enum": [*values]}:
            return values
        case {"const": value}:
            return [value]
        case {"type": "boolean"}:
            return [False, True]
        case {"type": "null"}:
            return [None]
        case {"type": "integer", "minimum": int(low), "maximum": int(high)}:
            return list(range(low, high + 1)) if high - low < MAX_BUTTONS else None
    return None


def _resolved(schema: Schema, root: Schema) -> Schema:
    for _ in range(_MAX_REFERENCES):
        if "$ref" not in schema:
            return schema
        schema = root["$defs"][schema["$ref"].rpartition("/")[2]]
    raise ValueError("the references go round in a circle")
