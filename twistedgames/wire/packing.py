"""A view as MessagePack with no field names, worked out from its type.

Each class becomes an array of its fields. Wherever the type does not say which class to expect,
as in a union of several, the value keeps its names.
"""

from collections.abc import Callable
from functools import cache, partial
from operator import attrgetter
from typing import Any, Generic, TypeAlias, TypeVar

import msgspec
from msgspec import inspect, msgpack

from twistedgames.wire.codec import Garbled

T = TypeVar("T")

# None stands for "as it is", which lets msgspec take whole lists of numbers at its own speed.
_Convert: TypeAlias = Callable[[Any], Any] | None

_encode = msgpack.Encoder().encode


class Packer(Generic[T]):
    def __init__(self, kind: type[T]) -> None:
        shape = inspect.type_info(kind)
        self._kind = kind
        self._strip = _converter(shape, _strip_names, ()) or _same
        self._name = _converter(shape, _restore_names, ()) or _same

    def pack(self, view: T) -> bytes:
        return _encode(self._strip(view))

    def unpack(self, data: bytes) -> T:
        try:
            return msgspec.convert(self._name(msgpack.decode(data)), self._kind)
        except (
            msgspec.DecodeError,
            RecursionError,
            AttributeError,
            TypeError,
            ValueError,
        ) as error:
            raise Garbled(error) from None


packer: Callable[[type], Packer[Any]] = cache(Packer)


def _converter(
    shape: inspect.Type,
    for_class: Callable[[tuple[inspect.Field, ...], list[_Convert]], _Convert],
    within: tuple[type, ...],
) -> _Convert:
    def inner(part: inspect.Type, *also: type) -> _Convert:
        return _converter(part, for_class, (*within, *also))

    match shape:
        case inspect.Metadata(type=part):
            return inner(part)
        case inspect.DataclassType() | inspect.StructType(array_like=False):
            if shape.fields and shape.cls not in within:
                return for_class(shape.fields, [inner(f.type, shape.cls) for f in shape.fields])
        case inspect.ListType(item_type=part) | inspect.VarTupleType(item_type=part):
            return (each := inner(part)) and partial(_items, each)
        case inspect.TupleType(item_types=parts):
            return _by_position([inner(part) for part in parts])
        case inspect.DictType(value_type=part):
            return (each := inner(part)) and partial(_values, each)
        case inspect.UnionType(types=(part, inspect.NoneType()) | (inspect.NoneType(), part)):
            return (each := inner(part)) and partial(_optional, each)
    return None


def _items(each: Callable[[Any], Any], items: Any) -> list[Any]:
    return [each(item) for item in items]


def _values(each: Callable[[Any], Any], mapping: Any) -> dict[Any, Any]:
    return {key: each(value) for key, value in mapping.items()}


def _optional(each: Callable[[Any], Any], value: Any) -> Any:
    return None if value is None else each(value)


def _by_position(converters: list[_Convert]) -> _Convert:
    if not any(converters):
        return None
    each = [convert or _same for convert in converters]
    return lambda values: [convert(value) for convert, value in zip(each, values, strict=True)]


def _strip_names(fields: tuple[inspect.Field, ...], converters: list[_Convert]) -> _Convert:
    getter = attrgetter(*(field.name for field in fields))
    values = getter if len(fields) > 1 else lambda one: (getter(one),)
    if (convert := _by_position(converters)) is None:
        return values
    return lambda instance: convert(values(instance))


def _restore_names(fields: tuple[inspect.Field, ...], converters: list[_Convert]) -> _Convert:
    names = [field.encode_name for field in fields]
    convert = _by_position(converters) or _same
    return lambda values: dict(zip(names, convert(values), strict=True))


def _same(value: T) -> T:
    return value
