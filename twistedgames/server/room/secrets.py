"""Whose a room's secret options are."""

from collections.abc import Container, Mapping

from msgspec import to_builtins

from twistedgames.engine.vetting import secret_options
from twistedgames.server.ports.store import NOBODY


def owners(
    options: object, changed: Container[str], host: int, before: Mapping[str, int]
) -> dict[str, int]:
    """For each that is not the game's own. One from the operator's config is `NOBODY`'s."""
    if not (names := secret_options(type(options))):
        return {}
    values, defaults = to_builtins(options), to_builtins(type(options)())
    return {
        name: host if name in changed else before.get(name, NOBODY)
        for name in names
        if values[name] != defaults[name]
    }


def replay_reader(owners: Mapping[str, int]) -> int | None:
    """The only player who may have a replay with these secrets in it. None means anyone."""
    players = set(owners.values())
    return NOBODY if len(players) > 1 else next(iter(players), None)
