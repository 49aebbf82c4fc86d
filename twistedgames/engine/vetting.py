"""Whether a `Game` meets the API, as far as the daemon needs to know."""

import re
from collections.abc import Iterator, Mapping

import msgspec
from msgspec import inspect

from twistedgames.api import AnyGame, Ask, Game, Over, Tick

MAX_SEATS = 64
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
_NAME_RULE = "1 to 32 lower-case letters, digits, _ and -, starting with a letter"
_PLAIN_DATA = "Use numbers, text, None, enums, lists, tuples, dicts and attrs classes of those"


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
    return game


def vet_pending(pending: object, seats: int) -> Ask | Tick | Over:
    """What `Rules.pending` returned, or else `Unfit`: a room would wait for ever on nonsense."""
    match pending:
        case Tick():
            return pending
        case Ask(asked):
            if _whole(asked) and 0 < len(asked) == len(set(asked) & set(range(seats))):
                return pending
            advice = f"Ask takes a tuple of different seats from 0 to {seats - 1}: Ask((seat,))."
        case Over(won=won) if won is not None and not isinstance(won, bool):
            advice = "won is True, False or None."
        case Over(ranks, scores):
            if _whole(ranks) and _whole(scores) and len(ranks) == len(scores) == seats:
                return pending
            advice = f"Give each of the {seats} seats a whole-number score: Over.by_score(scores)."
        case _:
            advice = "Return Ask(seats), TICK or Over(ranks, scores), on every path."
    raise Unfit(f"pending returned {pending!r}.\n{advice}")


def _whole(numbers: object) -> bool:
    return isinstance(numbers, tuple | list) and all(type(each) is int for each in numbers)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Unfit(otherwise)


def _is_name(name: object) -> bool:
    return isinstance(name, str) and _NAME.fullmatch(name) is not None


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
    for field in shape.fields:
        _require(not field.required, f"the option {field.name} needs a default")
    try:
        msgspec.convert(msgspec.to_builtins(kind()), kind)
    except msgspec.ValidationError as error:
        raise Unfit(f"the default of an option breaks its own type: {error}") from None


def _vet_action(kind: type) -> None:
    try:
        msgspec.json.schema(kind)
    except TypeError as error:
        raise Unfit(f"action has no JSON Schema: {error}") from None
    try:
        msgspec.json.decode(b"null", type=kind)
    except msgspec.ValidationError:
        return
    raise Unfit("action must not allow None, which in a journal means a forfeit")
