"""Players' commands as they arrive: each is taken once, whether it is applied or refused."""

from twistedgames.engine.match import AnyMatch
from twistedgames.server.limits import Limits
from twistedgames.server.room.match.turns import require_open
from twistedgames.wire import codec
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.requests import Command


class Commands:
    def __init__(self, match: AnyMatch, limits: Limits) -> None:
        self._match, self._limits = match, limits
        self.taken = dict(match.commanded)
        """By seat, the highest `seq`. The journal has only those that were applied."""

    def take(self, seat: int, seq: int | None) -> bool:
        """False for a repeat."""
        if not seq:
            return True
        fresh = seq > self.taken.get(seat, 0)
        if fresh:
            self.taken[seat] = seq
        return fresh

    def read(self, request: Command) -> object:
        game, size, limit = self._match.game, len(request.command), self._limits.command_bytes
        if game.command is None:
            raise Refusal(Code.BAD_ACTION, f"{game.title} has no commands.")
        if size > limit:
            raise Refusal(Code.BAD_ACTION, f"A command has at most {limit:,} bytes, not {size:,}.")
        if request.ask is not None:
            require_open(self._match, request.ask)
        return codec.decode_command(request.command, game.command)
