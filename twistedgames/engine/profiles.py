"""A player's profile as it is stored: JSON, so that the game's type may gain fields."""

from typing import Any

import msgspec

from twistedgames.api import AnyGame
from twistedgames.engine.vetting import Unfit

MAX_PROFILE_BYTES = 64 * 1024


class StaleProfile(Exception):
    """What was stored no longer fits the game's type."""


def read_profile(game: AnyGame, stored: bytes | None) -> Any:
    """The default if nothing is stored, and None in a game without profiles."""
    if game.profile is None:
        return None
    try:
        return game.profile() if stored is None else msgspec.json.decode(stored, type=game.profile)
    # The type's own validators may raise anything.
    except Exception as error:
        raise StaleProfile(str(error)) from None


def write_profile(game: AnyGame, profile: object) -> bytes:
    """Raises `Unfit` for one that could not be read back."""
    try:
        stored = msgspec.json.encode(profile)
        read_profile(game, stored)
    except (TypeError, StaleProfile) as error:
        advice = "Return an instance of the game's profile type, with each field as annotated."
        raise Unfit(f"profile returned what does not fit its type: {error}\n{advice}") from None
    if len(stored) > MAX_PROFILE_BYTES:
        size = f"{len(stored):,} bytes, and the limit is {MAX_PROFILE_BYTES:,}"
        raise Unfit(f"A profile takes {size}.\nKeep totals in it, and no history.")
    return stored
