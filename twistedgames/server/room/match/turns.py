"""A match while its rules ask: answers, the deadline, and the bots that answer for seats."""

from collections.abc import Callable, Sequence

from attrs import define
from twisted.internet.defer import Deferred

from twistedgames.api import Illegal
from twistedgames.engine.match import AnyMatch
from twistedgames.server.limits import Limits
from twistedgames.server.ports.bots import BotRunner
from twistedgames.server.room.seating import Seat
from twistedgames.server.room.time_share import TimedBoundary
from twistedgames.server.timing.timers import Timers
from twistedgames.wire import codec
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.requests import Act

_DEADLINE = "deadline"


@define(eq=False)
class Turns:
    _match: AnyMatch
    _seats: Sequence[Seat]
    _timers: Timers
    _boundary: TimedBoundary
    _limits: Limits
    _bots: BotRunner
    _log: Callable[..., None]
    _on_answer: Callable[[int, object], None]
    _on_bot_answer: Callable[[int, object], None]
    _on_absent: Callable[[int], None]
    stopped: bool = False
    _open_ask: int | None = None
    _lapsed: bool = False
    _thinking: bool = False

    @property
    def seconds_left(self) -> float:
        if self._open_ask != self._match.ask:
            return self._limits.turn_seconds
        return self._timers.remaining(_DEADLINE) or 0

    def run(self) -> None:
        if self._open_ask != self._match.ask:
            self.halt()
            self._open_ask = self._match.ask
            self._timers.start(_DEADLINE, self._limits.turn_seconds, self._lapse)
        self._prompt_bot()

    def halt(self) -> None:
        self._open_ask, self._lapsed = None, False
        self._timers.cancel(_DEADLINE)

    def act(self, seat: int, request: Act) -> None:
        match = self._match
        if match.ticking:
            raise Refusal(Code.NOT_ASKED, "This match runs in real time: send input, not act.")
        if request.ask < match.ask:
            raise Refusal(Code.LATE, f"Ask {request.ask} is closed: that turn has been played.")
        if request.ask > match.ask:
            raise Refusal(Code.NOT_ASKED, f"Ask {request.ask} has not been put yet.")
        if seat in match.sealed:
            raise Refusal(Code.REPEATED, f"You have already answered ask {request.ask}.")
        if seat not in match.waiting:
            raise Refusal(Code.NOT_ASKED, "It is not your turn.")
        try:
            self._on_answer(seat, codec.decode_action(request.action, match.game.action))
        except Illegal as error:
            raise Refusal(Code.ILLEGAL, str(error)) from None

    def _lapse(self) -> None:
        self._lapsed = True
        for index in self._match.waiting:
            seat = self._seats[index]
            if seat.automatic:
                continue
            self._log("turn.timed_out", **seat.log_fields, seat=index)
            if not seat.connected:
                self._on_absent(index)
        self._prompt_bot()

    def _due(self) -> list[int]:
        """The seats for which a bot should answer now."""
        if self._open_ask != self._match.ask:
            return []
        return [seat for seat in self._match.waiting if self._lapsed or self._seats[seat].automatic]

    def _prompt_bot(self) -> None:
        # One thought at a time, so that a room full of bots cannot crowd out other rooms.
        if not self._thinking and (due := self._due()):
            self._thinking = True
            match, seat = self._match, due[0]
            level = self._seats[seat].level or next(iter(match.game.bots))
            thought = self._bots.think(match.game, level, match.view(seat), seat)
            Deferred.fromCoroutine(self._await_bot(thought, match.ask, seat))

    async def _await_bot(self, thought: Deferred[object], ask: int, seat: int) -> None:
        try:
            action = await thought
        except GeneratorExit:
            raise
        except BaseException:
            if not self.stopped:
                self._boundary.fail()
            return
        await self._boundary.rested()
        with self._boundary:
            self._thinking = False
            # Meanwhile the player may have answered, or come back.
            if self._match.ask == ask and seat in self._due():
                self._on_bot_answer(seat, action)
            self._prompt_bot()
