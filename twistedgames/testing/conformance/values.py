"""Plain data: making some from a type, and finding where two values differ."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from random import Random
from reprlib import Repr
from typing import Any

import attrs
import msgspec
from msgspec import inspect

_MAX_DEPTH = 6
_TEXTS = ("", "a", "Hello there", "é {0} 語")

_repr = Repr()
_repr.maxother = _repr.maxstring = 120
_repr.maxlist = _repr.maxtuple = 12
brief = _repr.repr


def invent(shape: inspect.Type, random: Random, depth: int = 0) -> Any:
    """JSON data that probably fits the type, and often lies at its edges."""

    def part(inner: inspect.Type) -> Any:
        return invent(inner, random, depth + 1) if depth < _MAX_DEPTH else None

    match shape:
        case inspect.Metadata(type=inner):
            return part(inner)
        case inspect.UnionType(types=members):
            return part(random.choice(members))
        case inspect.DataclassType() | inspect.StructType():
            given = [field for field in shape.fields if field.required or random.random() < 0.7]
            tag = getattr(shape, "tag_field", None)
            data = {field.encode_name: part(field.type) for field in given}
            return data | ({tag: getattr(shape, "tag", None)} if tag else {})
        case inspect.TupleType(item_types=members):
            return [part(member) for member in members]
        case inspect.CollectionType(item_type=inner, min_length=fewest):
            return [part(inner) for _ in range((fewest or 0) + random.randrange(4))]
        case inspect.DictType():
            return {}
    return _invent_scalar(shape, random)


def _invent_scalar(shape: inspect.Type, random: Random) -> Any:
    match shape:
        case inspect.IntType() | inspect.FloatType():
            low = next((n for n in (shape.ge, shape.gt) if n is not None), -1000)
            high = next((n for n in (shape.le, shape.lt) if n is not None), max(low, 0) + 1000)
            low = min(low, high)
            between = low + (high - low + 1) * random.random()
            number = random.choice([low, high, random.randint(-1, 12), between, between])
            return int(number // 1) if isinstance(shape, inspect.IntType) else number
        case inspect.BoolType():
            return random.random() < 0.5
        case inspect.LiteralType(values=values):
            return random.choice(values)
        case inspect.EnumType(cls=members):
            return random.choice(list(members)).value
        case inspect.StrType():
            return random.choice(_TEXTS)
    return None


def leaves(path: str, *values: Any) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Walk several values side by side, for as far as they have the same shape."""
    parts = [_parts(value) for value in values]
    alike = all(type(value) is type(values[0]) for value in values)
    if alike and parts[0] and all(each.keys() == parts[0].keys() for each in parts):
        for step in parts[0]:
            yield from leaves(path + step, *(each[step] for each in parts))
    else:
        yield path, values


def difference(path: str, one: object, other: object) -> tuple[str, str, str]:
    """The first place at which two unequal values differ, and what each has there."""
    unequal = (leaf for leaf in leaves(path, one, other) if leaf[1][0] != leaf[1][1])
    path, (one, other) = next(unequal, (path, (one, other)))
    return path, brief(one), brief(other)


def _parts(value: Any) -> dict[str, Any]:
    if isinstance(value, list | tuple):
        return {f"[{index}]": item for index, item in enumerate(value)}
    if isinstance(value, dict):
        return {f"[{key!r}]": item for key, item in value.items()}
    names: list[str] = []
    if attrs.has(type(value)):
        names = list(attrs.fields_dict(type(value)))
    elif isinstance(value, msgspec.Struct):
        names = list(value.__struct_fields__)
    elif is_dataclass(value):
        names = [field.name for field in fields(value)]
    return {f".{name}": getattr(value, name) for name in names}
