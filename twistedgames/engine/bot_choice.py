"""A bot returns an action or a command, and only their types tell which."""

from typing import Any

import msgspec

from twistedgames.api import AnyGame

# In one ask, a bot may return this many commands before its action.
MAX_BOT_COMMANDS = 16


def is_command(game: AnyGame, choice: object) -> bool:
    """What would do for both is an action."""
    return (
        game.command is not None and _fits(choice, game.command) and not _fits(choice, game.action)
    )


def _fits(value: object, kind: Any) -> bool:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return False
    return True
