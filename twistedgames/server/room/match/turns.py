"""A match while its rules ask: who may answer, and the bots that answer for seats."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

from attrs import Factory, define
from twisted.internet.defer import Deferred

from twistedgames.api import Illegal
from twistedgames.engine.bot_choice import MAX_BOT_COMMANDS, is_command
from twistedgames.engine.match import AnyMatch
from twistedgames.server.boundary import OverLimit
from twistedgames.server.limits import Limits
from twistedgames.server.ports.bots import BotRunner
from twistedgames.server.room.match.ask_clock import AskClock
from twistedgames.server.room.seating import Seat
from twistedgames.server.room.time_share import TimedBoundary
from twistedgames.wire import codec
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.requests import Act


@define(eq=False)
class Turns:
    _match: AnyMatch
    _seats: Sequence[Seat]
    _clock: AskClock
    _boundary: TimedBoundary
    _bots: BotRunner
    _limits: Limits
    _log: Callable[..., None]
    _catch_up: Callable[[], None]
    _on_bot_choice: Callable[[int, object], None]
    _on_absent: Callable[[int], None]
    stopped: bool = False
    _hooks: int = 0
    """How many have been called. One may overtake a bot's thought."""
    _lapsed: bool = False
    _thinking: bool = False
    _bot_commands: Counter[int] = Factory(Counter)

    def run(self) -> None:
        self._clock.run()
        self._prompt_bot()

    def halt(self) -> None:
        self._lapsed = False
        self._bot_commands.clear()
        self._clock.halt()

    def hook_called(self, waited_for: Collection[int]) -> None:
        """If it has passed the turn to others, they do not pay for the time that these took."""
        self._hooks += 1
        if waited_for and set(waited_for).isdisjoint(self._match.waiting):
            self._lapsed = False
            self._clock.renew_turn()

    def read(self, seat: int, request: Act) -> object:
        """The action, if this seat may answer this ask."""
        match = self._match
        if match.ticking:
            raise Refusal(Code.NOT_ASKED, "This match runs in real time: send input, not act.")
        require_open(match, request.ask)
        if seat in match.sealed:
            raise Refusal(Code.REPEATED, f"You have already answered ask {request.ask}.")
        if seat not in match.waiting:
            raise Refusal(Code.NOT_ASKED, "It is not your turn.")
        return codec.decode_action(request.action, match.game.action)

    def lapse(self) -> None:
        if self._match.deadline_ms is not None:
            return  # A hook has just given the clock to the game.
        self._lapsed = True
        for index in self._match.waiting:
            seat = self._seats[index]
            if seat.automatic:
                continue
            self._log("turn.timed_out", **seat.log_fields, seat=index)
            seat.lapses += 1
            if not seat.connected or seat.lapses >= self._limits.lapses:
                self._on_absent(index)
        self._prompt_bot()

    def _due(self) -> list[int]:
        """The seats for which a bot should answer now."""
        match = self._match
        if not self._clock.running:
            return []
        if match.deadline_ms is not None:
            bots = (seat for seat in match.waiting if self._seats[seat].member is None)
            return [seat for seat in bots if self._bot_commands[seat] <= MAX_BOT_COMMANDS]
        return [seat for seat in match.waiting if self._lapsed or self._seats[seat].automatic]

    def _prompt_bot(self) -> None:
        # One thought at a time, so that a room full of bots cannot crowd out other rooms.
        if not self._thinking and (due := self._due()):
            self._thinking = True
            match, seat = self._match, due[0]
            level = self._seats[seat].level or next(iter(match.game.bots))
            thought = self._bots.think(match.game, level, match.view(seat), seat)
            Deferred.fromCoroutine(self._await_bot(thought, match.ask, self._hooks, seat))

    async def _await_bot(self, thought: Deferred[object], ask: int, hooks: int, seat: int) -> None:
        try:
            choice = await thought
        except GeneratorExit:
            raise
        except BaseException:
            if not self.stopped:
                self._boundary.fail()
            return
        await self._boundary.rested()
        with self._boundary:
            self._catch_up()
            self._thinking = False
            # Meanwhile the player may have answered, or come back.
            if self._match.ask == ask and seat in self._due():
                self._play(seat, choice, overtaken=hooks != self._hooks)
            self._prompt_bot()

    def _play(self, seat: int, choice: object, *, overtaken: bool) -> None:
        if is_command(self._match.game, choice):
            self._bot_commands[seat] += 1
            if self._bot_commands[seat] > MAX_BOT_COMMANDS:
                if self._match.deadline_ms is not None:
                    return  # The deadline will end this ask without its answer.
                raise OverLimit(f"has a bot that made over {MAX_BOT_COMMANDS} commands in one turn")
        try:
            self._on_bot_choice(seat, choice)
        except Illegal:
            if not overtaken:
                raise


def require_open(match: AnyMatch, ask: int) -> None:
    if ask < match.ask:
        raise Refusal(Code.LATE, f"Ask {ask} is closed: that turn has been played.")
    if ask > match.ask:
        raise Refusal(Code.NOT_ASKED, f"Ask {ask} has not been put yet.")
