"""Finds the `Coordinate`s in a view by its type, to read them or to put others in their place.

A path names the same thing in every view: a dict's value by its key, a list's record by its `id`,
and anything else by its place.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

from msgspec import inspect

Path: TypeAlias = tuple[object, ...]
_Visit: TypeAlias = Callable[[Path, float], float]
_Walk: TypeAlias = Callable[[Any, Path, _Visit], Any]


class Coordinates:
    def __init__(self, kind: type) -> None:
        self._walk = _walker(inspect.type_info(kind), ())

    def read(self, view: object) -> dict[Path, float]:
        found: dict[Path, float] = {}
        if self._walk is not None:
            self._walk(view, (), found.setdefault)
        return found

    def write(self, view: Any, values: dict[Path, float]) -> Any:
        """A copy of the view, with these values, rounded where it holds integers."""
        if self._walk is None:
            return view
        return self._walk(view, (), values.get)

    def between(self, before: Any, after: object, fraction: float) -> Any:
        """A copy of `before`, with its coordinates this far towards those of `after`."""
        start, end = self.read(before), self.read(after)
        moved = {path: at + fraction * (end.get(path, at) - at) for path, at in start.items()}
        return self.write(before, moved)


coordinates: Callable[[type], Coordinates] = cache(Coordinates)


def _walker(shape: inspect.Type, within: tuple[type, ...]) -> _Walk | None:
    """None for a part that holds no coordinate."""
    match shape:
        case inspect.Metadata(extra={"smooth": True}, type=part):
            return _fraction if isinstance(part, inspect.FloatType) else _whole
        case inspect.Metadata(type=part):
            return _walker(part, within)
        case inspect.DataclassType() | inspect.StructType() if shape.cls not in within:
            inside = (*within, shape.cls)
            return _fields(shape.cls, {f.name: _walker(f.type, inside) for f in shape.fields})
        case inspect.ListType(item_type=part) | inspect.VarTupleType(item_type=part):
            return (each := _walker(part, within)) and (
                _records(each) if _has_id(part) else _items(lambda _: each)
            )
        case inspect.TupleType(item_types=parts):
            walkers = [_walker(part, within) for part in parts]
            return _items(walkers.__getitem__) if any(walkers) else None
        case inspect.DictType(value_type=part):
            return (each := _walker(part, within)) and _values(each)
        case inspect.UnionType(types=(part, inspect.NoneType()) | (inspect.NoneType(), part)):
            return (each := _walker(part, within)) and _optional(each)
    return None


def _has_id(shape: inspect.Type) -> bool:
    fields: tuple[inspect.Field, ...] = getattr(shape, "fields", ())
    return any(field.name == "id" for field in fields)


def _whole(value: int, path: Path, visit: _Visit) -> int:
    return round(visit(path, value))


def _fraction(value: float, path: Path, visit: _Visit) -> float:
    return visit(path, value)


def _fields(kind: type, walkers: dict[str, _Walk | None]) -> _Walk | None:
    def walk(value: Any, path: Path, visit: _Visit) -> Any:
        fields = {name: getattr(value, name) for name in walkers}
        for name, each in walkers.items():
            if each is not None:
                fields[name] = each(fields[name], (*path, name), visit)
        return kind(**fields)

    return walk if any(walkers.values()) else None


def _items(walker_at: Callable[[int], _Walk | None]) -> _Walk:
    return lambda items, path, visit: type(items)(
        each(item, (*path, index), visit) if (each := walker_at(index)) else item
        for index, item in enumerate(items)
    )


def _records(each: _Walk) -> _Walk:
    """Several with one `id` are told apart by their order."""

    def walk(items: Any, path: Path, visit: _Visit) -> Any:
        walked, seen = [], Counter[str]()
        for item in items:
            seen[key := str(item.id)] += 1
            walked.append(each(item, (*path, key, seen[key]), visit))
        return type(items)(walked)

    return walk


def _values(each: _Walk) -> _Walk:
    return lambda mapping, path, visit: {
        key: each(value, (*path, key), visit) for key, value in mapping.items()
    }


def _optional(each: _Walk) -> _Walk:
    return lambda value, path, visit: None if value is None else each(value, path, visit)
