"""The classic pong door.

Its client draws only what it is sent, and takes a close for a victory. So each state is followed by
a predicted one, which makes 60 records a second, and the socket outlives the match.
"""

from collections.abc import Sequence
from functools import partial

from twistedgames.api import STEPS_PER_SECOND
from twistedgames.classic.codecs import pong as records
from twistedgames.classic.quick import QuickMatch
from twistedgames.classic.tcp import TcpDoor
from twistedgames.games.court import CENTRE
from twistedgames.games.pong import PongView, Steer, predict
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.transports.stream import Acceptor
from twistedgames.wire import codec
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import AnyReply, Error, MatchOver, State
from twistedgames.wire.requests import Input, Leave

INPUTS_PER_SECOND = 90
_INPUT_BURST = 5
_BETWEEN = "between states"


class PongDoor(TcpDoor):
    door = "pong"

    def __init__(self, server: Acceptor, number: int) -> None:
        super().__init__(server)
        self._name = f"Classic pong {number}"
        self._reader = records.PaddleReader()
        self._rate = RateLimit()
        self._paddle = self._steered = CENTRE[0]
        self._seq = 0
        self._view: PongView | None = None
        self._finished = False

    def opened(self) -> None:
        self._quick = QuickMatch(self.link, "pong")
        self.link.hello(self._name)

    def received(self, data: bytes) -> None:
        if (paddle := self._reader.feed(data)) is not None:
            self._paddle = paddle
            self._steer()

    def heard(self, reply: AnyReply) -> None:
        if self._finished:
            return
        self._quick.heard(reply)
        if (seat := self._quick.seat) is None:
            return
        match reply:
            case State():
                self._show(codec.decode_view(reply.view, PongView), seat)
            case MatchOver():
                scores = [result.score for result in reply.results]
                self._finish(scores, seat, won=reply.results[seat].rank == 1)
            case Error(code=Code.KICKED | Code.BANNED) if self._view is not None:
                self._finish(self._view.score, seat, won=False)
            case Error(code=Code.ROOM_CLOSED):
                # Nobody won, which the client cannot be told. But it can start again from 0-0.
                self._stop_play(records.parked())
                self._quick.ask()

    def _steer(self) -> None:
        """A move that the rate holds back goes with the next record or state."""
        if self._view is None or self._paddle == self._steered:
            return
        if not self._rate.take(self.clock.seconds(), INPUTS_PER_SECOND, _INPUT_BURST):
            self._seq, self._steered = self._seq + 1, self._paddle
            self.link.say(Input(self._seq, codec.embed(Steer(self._paddle))))

    def _show(self, view: PongView, seat: int) -> None:
        self._view = view
        self.transport.write(records.in_play(view, seat))
        self.link.timers.cancel(_BETWEEN)
        self.link.timers.start(_BETWEEN, 1 / STEPS_PER_SECOND, partial(self._guess, view, seat))
        self._steer()

    def _guess(self, view: PongView, seat: int) -> None:
        self.transport.write(records.in_play(predict(view, None, None), seat))

    def _finish(self, scores: Sequence[int], seat: int, *, won: bool) -> None:
        opponent = self._view.paddles[1 - seat] if self._view else CENTRE[0]
        self._stop_play(records.final(opponent, scores, seat, won=won))
        self._finished = True
        # It cannot play a rematch, and its opponent should not wait for one.
        self.link.say(Leave())

    def _stop_play(self, record: bytes) -> None:
        self.link.timers.cancel(_BETWEEN)
        self._view, self._steered = None, CENTRE[0]
        self.transport.write(record)
