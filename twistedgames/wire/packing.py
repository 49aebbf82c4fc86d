"""A view as MessagePack with no field names, worked out from its type.

Each class becomes an array of its fields. Wherever the type does not say which class to expect,
as in a union of several, the value keeps its names. A view's layout says where names were taken
out, so that a client can put them back without having the game.
"""

from collections.abc import Callable
from functools import cache, partial
from operator import attrgetter
from typing import Any, Final, Generic, TypeAlias, TypeVar

import attrs
import msgspec
from msgspec import inspect, msgpack
from msgspec.structs import astuple

from twistedgames.wire.codec import Garbled
from twistedgames.wire.replies import Shape

T = TypeVar("T")

UNPACKABLE: Final = (OverflowError, AttributeError, TypeError, ValueError, IndexError)
"""What `pack` raises for a view that may still do as JSON: a huge number, or a dict for a class."""

# None stands for "as it is", which lets msgspec take whole lists of numbers at its own speed.
_Convert: TypeAlias = Callable[[Any], Any] | None
_DAMAGED: Final = (msgspec.DecodeError, RecursionError, *UNPACKABLE)
_SCALARS: Final = (inspect.IntType, inspect.FloatType, inspect.BoolType, inspect.StrType)

_encode = msgpack.Encoder().encode


class Packer(Generic[T]):
    def __init__(self, kind: type[T]) -> None:
        shape = inspect.type_info(kind)
        self.layout, strip = _survey(shape, ())
        self._kind = kind
        self._strip = strip or _same
        self._remembers = any(_is_scenery(field.type) for field in getattr(shape, "fields", ()))

    def for_one_viewer(self) -> "Packer[T]":
        """A packer whose memory of the last view is not disturbed by anyone else's."""
        return Packer(self._kind) if self._remembers else self

    def pack(self, view: T) -> bytes:
        return _encode(self._strip(view))

    def unpack(self, data: bytes) -> T:
        try:
            return msgspec.convert(_named(msgpack.decode(data), self.layout), self._kind)
        except _DAMAGED as error:
            raise Garbled(error) from None


packer: Callable[[type], Packer[Any]] = cache(Packer)


def as_json(data: bytes, layout: Shape | None) -> msgspec.Raw:
    """A packed view, as it would be in a `state`."""
    try:
        return msgspec.Raw(msgspec.json.encode(_named(msgpack.decode(data), layout)))
    except _DAMAGED as error:
        raise Garbled(error) from None


def _survey(kind: inspect.Type, within: tuple[type, ...]) -> tuple[Shape | None, _Convert]:
    """A type's layout, and what takes the names out of a value of that type."""
    match kind:
        case inspect.Metadata(type=part):
            return _survey(part, within)
        case inspect.DataclassType() | inspect.StructType(array_like=False):
            if kind.fields and kind.cls not in within and not _has_private_fields(kind):
                return _survey_class(kind, (*within, kind.cls))
        case inspect.VarTupleType() if len(within) == 1 and _is_scenery(kind):
            return None, _remembering()
        case inspect.ListType(item_type=part) | inspect.VarTupleType(item_type=part):
            shape, each = _survey(part, within)
            return shape and Shape(each=shape), each and partial(_items, each)
        case inspect.DictType(value_type=part):
            shape, each = _survey(part, within)
            return shape and Shape(each=shape), each and partial(_values, each)
        case inspect.TupleType(item_types=parts) if parts:
            shapes, converters = zip(*(_survey(part, within) for part in parts), strict=True)
            return Shape(parts=shapes) if any(shapes) else None, _by_position(converters)
        case inspect.UnionType(types=(part, inspect.NoneType()) | (inspect.NoneType(), part)):
            shape, each = _survey(part, within)
            return shape, each and partial(_optional, each)
    return None, None


def _survey_class(
    kind: inspect.DataclassType | inspect.StructType, within: tuple[type, ...]
) -> tuple[Shape, _Convert]:
    fields, tag = kind.fields, None
    if isinstance(kind, inspect.StructType) and kind.tag_field is not None:
        tag = {kind.tag_field: kind.tag}
    shapes, converters = zip(*(_survey(field.type, within) for field in fields), strict=True)
    shape = Shape(parts=shapes, names=tuple(field.encode_name for field in fields), tag=tag)
    values = _getter(kind)
    return shape, _by_position(converters, values) or values


def _getter(kind: inspect.DataclassType | inspect.StructType) -> Callable[[Any], Any]:
    """`astuple` is the quickest, but would also give the fields that a subclass adds."""
    if isinstance(kind, inspect.StructType) and not kind.cls.__subclasses__():
        return astuple
    getter = attrgetter(*(field.name for field in kind.fields))
    return getter if len(kind.fields) > 1 else lambda one: (getter(one),)


def _has_private_fields(kind: inspect.DataclassType | inspect.StructType) -> bool:
    """msgspec leaves those of an attrs class out of JSON, so they must not get out this way."""
    return attrs.has(kind.cls) and any(field.name.startswith("_") for field in kind.fields)


def _is_scenery(kind: inspect.Type) -> bool:
    """A tuple of points, or of a grid's rows."""
    match kind:
        case inspect.VarTupleType(item_type=inspect.TupleType(item_types=parts)):
            return all(isinstance(part, _SCALARS) for part in parts)
        case inspect.VarTupleType(item_type=inspect.VarTupleType(item_type=part)):
            return isinstance(part, _SCALARS)
    return False


def _remembering() -> _Convert:
    """Scenery is often the very same tuple as last time, and then it is not encoded again."""
    last: object = ()
    encoded = msgspec.Raw(_encode(last))

    def convert(rows: Any) -> Any:
        nonlocal last, encoded
        if rows is not last:
            try:
                hash(rows)
            except TypeError:
                return rows  # Whatever its type says, it has a list in it, which may change.
            last, encoded = rows, msgspec.Raw(_encode(rows))
        return encoded

    return convert


def _items(each: Callable[[Any], Any], items: Any) -> list[Any]:
    return list(map(each, items))


def _values(each: Callable[[Any], Any], mapping: Any) -> dict[Any, Any]:
    return {key: each(value) for key, value in mapping.items()}


def _optional(each: Callable[[Any], Any], value: Any) -> Any:
    return None if value is None else each(value)


def _by_position(converters: tuple[_Convert, ...], parts: Callable[[Any], Any] = iter) -> _Convert:
    needed = [(index, each) for index, each in enumerate(converters) if each]

    def convert(whole: Any) -> list[Any]:
        converted = [*parts(whole)]
        for index, each in needed:
            converted[index] = each(converted[index])
        return converted

    return convert if needed else None


def _named(value: Any, shape: Shape | None) -> Any:
    if shape is None or value is None:
        return value
    if shape.each is None:
        pairs = zip(value, shape.parts, strict=True)
        parts = [item if part is None else _named(item, part) for item, part in pairs]
        if shape.names is None:
            return parts
        return {**(shape.tag or {}), **dict(zip(shape.names, parts, strict=True))}
    if isinstance(value, dict):
        return {key: _named(item, shape.each) for key, item in value.items()}
    return [_named(item, shape.each) for item in value]


def _same(value: T) -> T:
    return value
