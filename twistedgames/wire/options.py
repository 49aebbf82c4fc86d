"""A game's options: described to clients, and read from them, by their types alone."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from twistedgames.api import AnyGame, Illegal
from twistedgames.engine.vetting import secret_options
from twistedgames.wire.complaints import label_of, refuse
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import GameInfo, OptionInfo
from twistedgames.wire.schemas import Schema, field_orders, field_schemas, schema_of

T = TypeVar("T")

# As JSON. It leaves room in a message for the other options.
MAX_SECRET_BYTES = 48 * 1024


def describe_game(game: AnyGame) -> GameInfo:
    return GameInfo(
        name=game.name,
        version=game.version,
        title=game.title,
        summary=game.summary,
        min_seats=game.seats[0],
        max_seats=game.seats[-1],
        cooperative=game.cooperative,
        levels=list(game.bots),
        options=_describe_options(game.options()),
        action=schema_of(game.action),
        command=None if game.command is None else schema_of(game.command),
        steps_per_second=game.steps_per_second,
        lag_compensation=game.lag_compensation,
        drop_in=game.drop_in,
        teams=game.teams,
        field_orders=field_orders(game.view, game.action, game.options),
        how_to_play=game.how_to_play,
        rated=game.rated,
    )


def _describe_options(options: object) -> list[OptionInfo]:
    if not (fields := getattr(inspect.type_info(type(options)), "fields", ())):
        return []
    values, schemas = public_options(options), field_schemas(type(options))
    return [_describe_option(f, values[f.encode_name], schemas[f.encode_name]) for f in fields]


def public_options(options: object) -> dict[str, Any]:
    """As plain data, with an empty text for each secret."""
    values: dict[str, Any] = msgspec.to_builtins(options)
    return values | dict.fromkeys(secret_options(type(options)), "")


def _describe_option(field: inspect.Field, default: object, schema: Schema) -> OptionInfo:
    facts = {"title": label_of(field.name), **_facts(field.type)}
    return OptionInfo(name=field.encode_name, default=default, schema=schema, **facts)


def _facts(kind: inspect.Type) -> dict[str, Any]:
    match kind:
        case inspect.Metadata(type=inner, extra_json_schema=schema, extra=extra):
            given = {"title": (schema or {}).get("title"), "secret": (extra or {}).get("secret")}
            return _facts(inner) | {name: fact for name, fact in given.items() if fact}
        case inspect.UnionType(types=members):
            return {key: fact for member in members for key, fact in _facts(member).items()}
        case inspect.NoneType():
            return {"nullable": True}
        case inspect.IntType(ge=low, le=high):
            return {"minimum": low, "maximum": high}
        case inspect.BoolType():
            return {"choices": [False, True]}
        case inspect.LiteralType(values=values):
            return {"choices": list(values)}
        case inspect.EnumType(cls=members):
            return {"choices": [member.value for member in members]}
    return {}


def change_options(options: T, changes: Mapping[str, object]) -> T:
    """A copy of the options with a client's changes, or a `Refusal` that names the bad one."""
    values = msgspec.to_builtins(options)
    for name in changes:
        if name not in values:
            known = f"The options are: {', '.join(values)}." if values else "This game has none."
            raise Refusal(Code.UNKNOWN_OPTION, f"There is no option {name[:40]!r}. {known}")
    values |= changes
    for name in changes.keys() & secret_options(type(options)):
        if (size := len(msgspec.json.encode(changes[name]))) > MAX_SECRET_BYTES + len('""'):
            limit = f"{size:,} bytes as sent, and the limit is {MAX_SECRET_BYTES:,}"
            raise Refusal(Code.BAD_OPTION, f"That text is too long: it takes {limit}.", field=name)
        if changes[name] == "":
            del values[name]  # Messages give its default as an empty text.
    try:
        return msgspec.convert(values, type(options))
    except Illegal as error:
        field = next(iter(changes)) if len(changes) == 1 else None
        raise Refusal(Code.BAD_OPTION, str(error), field=field) from None
    except msgspec.ValidationError as error:
        labels = {each.name: each.title for each in _describe_options(options)}
        raise refuse(Code.BAD_OPTION, error, "The options", labels) from None
