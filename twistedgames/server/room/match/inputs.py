"""One seat's real-time inputs, from when they arrive until their step."""

from typing import Any

from msgspec import Raw

from twistedgames.api import Illegal
from twistedgames.engine.match import AnyMatch
from twistedgames.server.room.time_share import TimedBoundary
from twistedgames.wire import codec
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.requests import MAX_STEPS_AHEAD


class SeatInputs:
    """An `InputSink`. It bypasses the room, so it applies the failure boundary itself."""

    __slots__ = ("_boundary", "_decode", "_match", "_seat", "epoch", "newest", "queue", "wanted")

    def __init__(self, match: AnyMatch, seat: int, epoch: int, boundary: TimedBoundary) -> None:
        self.epoch = epoch
        self.newest = -1
        self.queue: list[tuple[int, int, Any]] = []
        """Step, seq and action, with steps rising. So `MAX_STEPS_AHEAD` bounds it."""
        self.wanted = match.ticking
        """The match has run in real time, if only for a while."""
        self._match, self._seat, self._boundary = match, seat, boundary
        self._decode = codec.action_decoder(match.game.action)

    def take(self, seq: int, step: int | None, encoded: Raw | bytes, /) -> None:
        match = self._match
        if not self.wanted:
            raise Refusal(Code.NOT_ASKED, "This match is played in turns: send act, not input.")
        if seq <= self.newest:
            return
        if step is None or step < match.step:
            step = match.step
        elif step > match.step + MAX_STEPS_AHEAD:
            ahead = f"more than {MAX_STEPS_AHEAD} ahead of the match, which is at {match.step}"
            raise Refusal(Code.BAD_STEP, f"Step {step} is {ahead}.")
        self._boundary.running[0] = self._boundary.mark
        try:
            action = self._decode(encoded)
            match.rules.check(self._seat, action)
        except Illegal as error:
            raise Refusal(Code.ILLEGAL, str(error)) from None
        except Refusal:
            raise
        except BaseException:
            self._boundary.fail()
            return
        self.newest, queue = seq, self.queue
        while queue and queue[-1][0] >= step:
            queue.pop()
        queue.append((step, seq, action))
