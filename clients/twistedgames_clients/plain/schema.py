"""As much of JSON Schema as a game's types need. It comes from a server, so it is checked."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec
from msgspec import UNSET, Struct, field

MAX_MEMBERS = 64
_MAX_REFERENCES = 8


class Schema(Struct, rename="camel"):
    ref: str | None = field(name="$ref", default=None)
    defs: "dict[str, Schema]" = field(name="$defs", default={})
    any_of: "list[Schema]" = []
    type: str | None = None
    title: str | None = None
    default: Any = UNSET
    enum: list[str | int | float | bool | None] | None = None
    minimum: int | float | None = None
    maximum: int | float | None = None
    exclusive_minimum: int | float | None = None
    exclusive_maximum: int | float | None = None
    format: str | None = None
    content_encoding: str | None = None
    items: "Schema | bool" = True
    prefix_items: "list[Schema] | None" = None
    min_items: int = 0
    max_items: int | None = None
    properties: "dict[str, Schema] | None" = None
    required: list[str] = []
    property_names: "Schema | None" = None
    additional_properties: "Schema | bool" = True
    max_properties: int | None = None


_ANYTHING = [Schema(type=t) for t in ("string", "number", "boolean", "null", "array", "object")]


def read_schema(data: object) -> Schema:
    """One that makes no sense allows any value."""
    try:
        return msgspec.convert(data, Schema)
    except (msgspec.ValidationError, RecursionError):
        return Schema()


def part(schema: Schema | bool) -> Schema:
    return schema if isinstance(schema, Schema) else Schema()


def members(schema: Schema, root: Schema) -> list[Schema]:
    """Those of a union, with references followed."""
    return list(islice(_members(schema, root, _MAX_REFERENCES), MAX_MEMBERS))


def _members(schema: Schema, root: Schema, depth: int) -> Iterator[Schema]:
    if depth and (schema.ref or schema.any_of):
        name = (schema.ref or "").rpartition("/")[2]
        for member in schema.any_of or [root.defs.get(name, Schema())]:
            yield from _members(member, root, depth - 1)
    elif schema.type or schema.enum or schema.prefix_items:
        yield schema
    else:
        yield from _ANYTHING
