"""A type's JSON Schema, with its fields and choices in the order that its author gave them."""

from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from typing import Annotated, Any, Literal, TypeAlias, get_args, get_origin, get_type_hints

import msgspec

Schema: TypeAlias = dict[str, Any]


def schema_of(kind: Any) -> Schema:
    """msgspec sorts choices, and some classes' fields, so each is looked up by what it holds."""
    orders: dict[frozenset[object], list[Any]] = {}
    for order in _declared(kind, set()):
        orders.setdefault(frozenset(order), order)
    schema = msgspec.json.schema(kind, schema_hook=lambda _: {"description": "Any value."})
    for part in _parts(schema):
        if "enum" in part:
            part["enum"] = orders.get(frozenset(part["enum"]), part["enum"])
        if fields := part.get("properties"):
            names = orders.get(frozenset(fields), list(fields))
            part["properties"] = {name: fields[name] for name in names}
    return schema


def field_schemas(kind: type) -> dict[str, Schema]:
    """A schema for each of a class's fields, with no default: that may be a secret."""
    whole = schema_of(kind)
    definitions = whole["$defs"]
    fields: dict[str, Schema] = definitions[whole["$ref"].rpartition("/")[2]].get("properties", {})
    for field in fields.values():
        field.pop("default", None)
    return {
        name: field | {"$defs": definitions} if any("$ref" in p for p in _parts(field)) else field
        for name, field in fields.items()
    }


def field_orders(*kinds: Any) -> list[list[str]]:
    """The fields of each class within these types. JSON has an attrs class's by alphabet."""
    seen: set[int] = set()
    found = (order for kind in kinds for order in _declared(kind, seen, choices=False))
    return [order for order in found if order != sorted(order)]


def _declared(kind: Any, seen: set[int], *, choices: bool = True) -> Iterator[list[Any]]:
    """Each list of choices or of fields within a type."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        yield list(parts) if choices else []
    elif origin is not None:
        for part in parts[:1] if origin is Annotated else (origin, *parts):
            yield from _declared(part, seen, choices=choices)
    elif isinstance(kind, type) and issubclass(kind, Enum):
        yield [member.value for member in kind] if choices else []
    elif id(kind) not in seen:
        seen.add(id(kind))
        named = _named_parts(kind)
        yield list(named)
        for part in named.values():
            yield from _declared(part, seen, choices=choices)


def _named_parts(kind: Any) -> dict[str, Any]:
    """A class's fields, or what an alias stands for."""
    if isinstance(kind, type):
        # msgspec skips some annotations, which then need not resolve.
        with suppress(NameError):
            return get_type_hints(kind)
    aliases = ("__value__", "__supertype__")
    return {name: getattr(kind, name) for name in aliases if hasattr(kind, name)}


def _parts(schema: Schema) -> Iterator[Schema]:
    yield schema
    inner = [
        *(schema.get(key) for key in ("items", "additionalProperties", "propertyNames")),
        *(part for key in ("anyOf", "prefixItems") for part in schema.get(key, ())),
        *(part for key in ("properties", "$defs") for part in schema.get(key, {}).values()),
    ]
    for part in inner:
        if isinstance(part, dict):
            yield from _parts(part)
