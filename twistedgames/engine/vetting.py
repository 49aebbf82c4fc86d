"""Whether a `Game` meets the API, as far as the daemon needs to know."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from math import isfinite

import msgspec
from msgspec import inspect

from twistedgames.api import STEPS_PER_SECOND, AnyGame, Ask, Game, Illegal, Over, Tick

MAX_SEATS = 64
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
_NAME_RULE = "1 to 32 lower-case letters, digits, _ and -, starting with a letter"
_PLAIN_DATA = "Use numbers, text, None, enums, lists, tuples, dicts and attrs classes of those"
_NOT_KEYS = (
    inspect.BoolType,
    inspect.CollectionType,
    inspect.DataclassType,
    inspect.NamedTupleType,
    inspect.StructType,
    inspect.TupleType,
)
_HOOKS = {
    "on_command": "on_command(self, seat, command, ms)",
    "on_join": "on_join(self, seat, player)",
    "on_leave": "on_leave(self, seat)",
    "profile": "profile(self, seat)",
}


class Unfit(Exception):
    """The message says what to change."""


def vet(game: object) -> AnyGame:
    """The game, or else `Unfit`."""
    if not isinstance(game, Game):
        raise Unfit(f"expected a twistedgames.api.Game, got {type(game).__name__}")
    _vet_labels(game)
    _vet_functions(game)
    for role in ("options", "action", "view"):
        _vet_type(role, getattr(game, role))
    _vet_options(game.options)
    _vet_action(game.action)
    _vet_extras(game)
    _vet_sharing(game)
    return game


def vet_hooks(game: AnyGame, rules: object) -> set[str]:
    """The optional hooks that the rules have, or `Unfit` if one that the game needs is missing."""
    hooks = {name for name in _HOOKS if callable(getattr(rules, name, None))}
    for field, hook in (("command", "on_command"), ("profile", "profile"), ("profile", "on_join")):
        if getattr(game, field) is not None and hook not in hooks:
            raise Unfit(
                f"The game has a {field} type, and its rules no {hook}.\nAdd {_HOOKS[hook]}."
            )
    return hooks


def vet_pending(pending: object, occupied: Sequence[int], lengths: range) -> Ask | Tick | Over:
    """What `Rules.pending` returned, or else `Unfit`: a room would wait for ever on nonsense.

    A result's tuples may have any of these `lengths`.
    """
    match pending:
        case Tick():
            return pending
        case Ask(_, seconds) if seconds is not None and not _is_duration(seconds):
            advice = "seconds is a finite number, or None."
        case Ask(asked, seconds):
            there = _whole(asked) and len(asked) == len(set(asked) & set(range(lengths[-1])))
            if there and (seconds is not None or not set(asked).isdisjoint(occupied)):
                return pending
            advice = (
                f"Ask takes a tuple of different seats out of {list(occupied)}: Ask((seat,)). "
                "An ask of nobody needs seconds."
            )
        case Over(won=won) if won is not None and not isinstance(won, bool):
            advice = "won is True, False or None."
        case Over(unranked=unranked) if not _whole(unranked):
            advice = "unranked is a tuple of seats."
        case Over(ranks, scores):
            if _whole(ranks) and _whole(scores) and len(ranks) == len(scores) in lengths:
                return pending
            seats = lengths[0] or len(occupied)
            advice = f"Give each of the {seats} seats a whole-number score: Over.by_score(scores)."
        case _:
            advice = "Return Ask(seats), TICK or Over(ranks, scores), on every path."
    raise Unfit(f"pending returned {pending!r}.\n{advice}")


def _secret_options(kind: type) -> tuple[str, ...]:
    """The names of the options that are marked `Secret`."""
    fields = getattr(inspect.type_info(kind), "fields", ())
    return tuple(field.encode_name for field in fields if _is_secret(field.type))


secret_options: Callable[[type], tuple[str, ...]] = cache(_secret_options)


def _is_secret(shape: inspect.Type) -> bool:
    return isinstance(shape, inspect.Metadata) and bool((shape.extra or {}).get("secret"))


def _is_duration(seconds: object) -> bool:
    """One below zero, as a clock that has run out may give, counts as zero."""
    return isinstance(seconds, int | float) and isfinite(seconds * 1000)


def _whole(numbers: object) -> bool:
    return isinstance(numbers, tuple | list) and all(type(each) is int for each in numbers)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Unfit(otherwise)


def _is_name(name: object) -> bool:
    return isinstance(name, str) and _NAME.fullmatch(name) is not None


def _vet_sharing(game: AnyGame) -> None:
    _require(isinstance(game.share_source, bool), "share_source must be True or False")
    for field in ("shared_files", "shared_packages"):
        names = getattr(game, field)
        _require(
            isinstance(names, tuple | list) and all(isinstance(name, str) for name in names),
            f"{field} must be a tuple of names, with a comma even after one, not {names!r}",
        )


def _vet_labels(game: AnyGame) -> None:
    version, seats = game.version, game.seats
    _require(_is_name(game.name), f"name must be {_NAME_RULE}, not {game.name!r}")
    _require(
        type(version) is int and 0 < version < 2**31,
        f"version must be a whole number from 1, not {version!r}",
    )
    _require(isinstance(game.title, str) and game.title.strip(), "title must be text, not blank")
    _require(isinstance(game.summary, str), "summary must be text")
    _require(
        isinstance(seats, range)
        and seats.step == 1
        and 1 <= seats.start < seats.stop <= MAX_SEATS + 1,
        f"seats must be a range of 1 to {MAX_SEATS} players, such as range(2, 3) for exactly two, "
        f"not {seats!r}",
    )


def _vet_functions(game: AnyGame) -> None:
    _require(callable(game.start), "start must be a function: start(seat_count, options, rng)")
    _require(
        isinstance(game.bots, Mapping) and game.bots,
        'bots needs a level, such as {"easy": my_bot}: a bot stands in for absent players',
    )
    for level, bot in game.bots.items():
        _require(_is_name(level), f"a bot's level must be {_NAME_RULE}, not {level!r}")
        _require(callable(bot), f"the {level} bot must be a function: bot(view, seat, random)")
    for name in ("predict", "scores", "disguise"):
        hook = getattr(game, name)
        _require(hook is None or callable(hook), f"{name} must be a function, or None")


def _vet_type(role: str, kind: type) -> None:
    try:
        shape = inspect.type_info(kind)
        msgspec.json.Decoder(kind)
    except Exception as error:
        raise Unfit(f"{role} cannot travel as JSON: {error}") from None
    for path, part in _parts(role, shape, ()):
        if isinstance(part, inspect.CustomType) and part.cls is not object:
            name = getattr(part.cls, "__name__", repr(part.cls))
            raise Unfit(f"{path} is a {name}, which cannot travel as JSON. {_PLAIN_DATA}")
        if isinstance(part, inspect.DictType) and isinstance(part.key_type, _NOT_KEYS):
            advice = "Key it by numbers, text or enums, such as y * width + x, or list the pairs"
            raise Unfit(f"{path} is a dict whose keys cannot travel as JSON. {advice}")


def _parts(
    path: str, shape: inspect.Type, within: tuple[type, ...]
) -> Iterator[tuple[str, inspect.Type]]:
    yield path, shape
    if (cls := getattr(shape, "cls", None)) is not None and cls not in within:
        for field in getattr(shape, "fields", ()):
            yield from _parts(f"{path}.{field.name}", field.type, (*within, cls))
    for name in ("type", "types", "item_type", "item_types", "key_type", "value_type"):
        inner = getattr(shape, name, ())
        for part in inner if isinstance(inner, tuple) else (inner,):
            yield from _parts(path, part, within)


def _vet_options(kind: type) -> None:
    shape = inspect.type_info(kind)
    if not isinstance(shape, inspect.DataclassType | inspect.StructType):
        raise Unfit("options must be an attrs class. NoOptions is one, for a game that has none")
    _vet_defaults(kind, shape.fields, "option")
    for field in shape.fields:
        if any(_is_secret(part) for _, part in _parts("", field.type, ())):
            text = _is_secret(field.type) and isinstance(
                getattr(field.type, "type", 0), inspect.StrType
            )
            _require(text, f"the secret option {field.name} must be text: Annotated[str, Secret]")


def _vet_defaults(kind: type, fields: Sequence[inspect.Field], noun: str) -> None:
    for field in fields:
        _require(not field.required, f"the {noun} {field.name} needs a default")
    try:
        msgspec.convert(msgspec.to_builtins(kind()), kind)
    except (msgspec.ValidationError, Illegal) as error:
        raise Unfit(f"the default of some {noun} breaks its own type: {error}") from None


def _vet_extras(game: AnyGame) -> None:
    rate, teams = game.steps_per_second, game.teams
    _require(
        type(rate) is int and rate > 0 and STEPS_PER_SECOND % rate == 0,
        f"steps_per_second must be a divisor of {STEPS_PER_SECOND}, such as 20, not {rate!r}",
    )
    _require(
        teams is None or (type(teams) is int and 2 <= teams <= game.seats[-1]),
        f"teams must be None, or a number from 2 to the most seats, not {teams!r}",
    )
    _require(game.command or not game.lag_compensation, "lag_compensation needs a command type")
    if game.command is not None:
        _vet_type("command", game.command)
        _vet_schema("command", game.command)
    if game.profile is not None:
        _vet_type("profile", game.profile)
        shape = inspect.type_info(game.profile)
        if not isinstance(shape, inspect.DataclassType | inspect.StructType):
            raise Unfit("profile must be an attrs class")
        _vet_defaults(game.profile, shape.fields, "profile field")


def _vet_schema(role: str, kind: type) -> None:
    try:
        msgspec.json.schema(kind)
    except TypeError as error:
        raise Unfit(f"{role} has no JSON Schema: {error}") from None


def _vet_action(kind: type) -> None:
    _vet_schema("action", kind)
    try:
        msgspec.json.decode(b"null", type=kind)
    except msgspec.ValidationError:
        return
    raise Unfit("action must not allow None, which in a journal means a forfeit")
