"""A match while its rules ask: answers, the deadline, and the bots that answer for seats."""

from typing import TYPE_CHECKING, Any

from twisted.internet.defer import Deferred

from twistedgames.api import Illegal
from twistedgames.wire import codec
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Answered, Notice
from twistedgames.wire.requests import Act

if TYPE_CHECKING:
    from twistedgames.server.room.runner import Table

_DEADLINE = "deadline"


class Turns:
    __slots__ = ("_lapsed", "_open_ask", "_table", "_thinking")

    def __init__(self, table: "Table") -> None:
        self._table = table
        self._open_ask: int | None = None
        self._lapsed = False
        self._thinking = False

    @property
    def seconds_left(self) -> float:
        room = self._table.room
        if self._open_ask != self._table.match.ask:
            return room.resources.limits.turn_seconds
        return room.scope.remaining(_DEADLINE) or 0

    def run(self) -> None:
        room, ask = self._table.room, self._table.match.ask
        if self._open_ask != ask:
            self.halt()
            self._open_ask = ask
            room.scope.alarm(_DEADLINE, room.resources.limits.turn_seconds, self._lapse)
        self._prompt_bot()

    def halt(self) -> None:
        self._open_ask, self._lapsed = None, False
        self._table.room.scope.cancel(_DEADLINE)

    def act(self, seat: int, request: Act) -> None:
        match = self._table.match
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
            self._answer(seat, codec.decode_action(request.action, match.game.action))
        except Illegal as error:
            raise Refusal(Code.ILLEGAL, str(error)) from None

    def _answer(self, seat: int, action: object) -> None:
        table, match = self._table, self._table.match
        step = match.step
        table.recorder.note(match.answer(seat, action))
        if match.step > step:
            self.halt()
            table.stepped(was_ticking=False)
            return
        table.recorder.save()
        if (session := table.seats[seat].session) is not None:
            table.show(session)
        table.room.broadcast(Answered(step, seat), but=session)

    def _lapse(self) -> None:
        table = self._table
        self._lapsed = True
        for index in table.match.waiting:
            seat = table.seats[index]
            if seat.automatic:
                continue
            table.log("turn.timed_out", **seat.log_fields, seat=index)
            if seat.session is not None and seat.connected:
                notice = Notice("Your time ran out, so a bot takes this turn for you.")
                table.room.send(seat.session, codec.encode(notice))
            else:
                table.presence.stand_in(index)
        self._prompt_bot()

    def _due(self) -> list[int]:
        """The seats for which a bot should answer now."""
        table = self._table
        if self._open_ask != table.match.ask:
            return []
        return [seat for seat in table.match.waiting if self._lapsed or table.seats[seat].automatic]

    def _prompt_bot(self) -> None:
        # One thought at a time, so that a table full of bots cannot crowd out other rooms.
        if not self._thinking and (due := self._due()):
            self._thinking = True
            Deferred.fromCoroutine(self._think(due[0]))

    async def _think(self, seat: int) -> None:
        table, match = self._table, self._table.match
        ask = match.ask
        with table.room.scope:
            level = table.seats[seat].level or next(iter(match.game.bots))
            thinker = table.room.resources.thinker
            try:
                action: Any = await thinker.think(match.game, level, match.view(seat), seat)
            except Exception:
                if table.stopped:
                    return
                raise
            self._thinking = False
            # Meanwhile the player may have answered, or come back.
            if match.ask == ask and seat in self._due():
                self._answer(seat, action)
            self._prompt_bot()
