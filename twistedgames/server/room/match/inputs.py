"""One seat's real-time inputs, from when they arrive until their step."""

from collections.abc import Callable
from typing import Any

from msgspec import Raw

from twistedgames.api import Illegal
from twistedgames.engine.match import AnyMatch
from twistedgames.server.room.time_share import TimedBoundary
from twistedgames.wire import codec, updates
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.requests import MAX_STEPS_AHEAD


class Inputs:
    """All the seats' inputs. Those that are not held as they arrive wait here for their step."""

    __slots__ = ("acks", "boundary", "epoch", "flowing", "match", "prompt", "waiting", "wanted")

    def __init__(self, match: AnyMatch, epoch: int, boundary: TimedBoundary) -> None:
        self.match, self.epoch, self.boundary = match, epoch, boundary
        self.acks = [0] * match.seats
        self.waiting: dict[int, list[tuple[int, int, Any]]] = {}
        """By seat: step, seq and action, with steps rising. So `MAX_STEPS_AHEAD` bounds each."""
        self.wanted = match.ticking
        """The match has run in real time, if only for a while."""
        self.flowing = False
        """It is running in real time now."""
        self.prompt = False
        """And its `check` has lately been quick, so an input may be held without timing that."""

    def hold_due(self) -> None:
        match, waiting = self.match, self.waiting
        step = match.step
        for seat, queue in tuple(waiting.items()):
            while queue and queue[0][0] <= step:
                _, self.acks[seat], action = queue.pop(0)
                try:  # noqa: SIM105 (suppress would cost as much as the rest of this method)
                    match.hold(seat, action)
                except Illegal:
                    pass  # It was legal when it came, and the player has done no wrong since.
            if not queue:
                del waiting[seat]


class SeatInputs:
    """An `InputSink`. It bypasses the room, so it applies the failure boundary itself."""

    __slots__ = ("_decode_list", "_held_at", "_inputs", "_seat", "epoch", "newest")

    def __init__(self, inputs: Inputs, seat: int) -> None:
        self.epoch = inputs.epoch
        self.newest = self._held_at = -1
        self._inputs, self._seat = inputs, seat
        self._decode_list = updates.input_list_decoder(inputs.match.game.action)

    def forget(self) -> None:
        self.newest, self._inputs.acks[self._seat] = -1, 0
        self._inputs.waiting.pop(self._seat, None)

    def take(self, seq: int, step: int | None, encoded: Raw | bytes, /) -> None:
        self._require_wanted()
        if seq <= self.newest:
            return
        boundary = self._inputs.boundary
        boundary.running[0] = boundary.mark
        try:
            self._queue(seq, step, codec.decode_action(encoded, self._inputs.match.game.action))
        except Illegal as error:
            raise Refusal(Code.ILLEGAL, str(error)) from None
        except Refusal:
            raise
        except BaseException:
            boundary.fail()

    def take_each(self, inputs: updates.InputList, refuse: Callable[[Refusal], None], /) -> None:
        for seq, step, encoded in inputs:
            try:
                self.take(seq, step, encoded)
            except Refusal as refusal:
                # The client repeats an input until a later one is taken. One error will do.
                if seq > self.newest:
                    self.newest = seq
                    refuse(refusal)

    def take_list(self, data: bytes, refuse: Callable[[Refusal], None], /) -> bool:
        inputs, seat = self._inputs, self._seat
        match, boundary = inputs.match, inputs.boundary
        boundary.running[0] = boundary.mark
        try:
            for seq, step, action in self._decode_list(data):
                if seq <= self.newest:
                    continue
                # Only the first in a step skips the queue, so a flood cannot fill the journal.
                if self._held_at < match.step >= (step or 0) and inputs.prompt:
                    match.hold(seat, action)
                    self.newest = inputs.acks[seat] = seq
                    self._held_at = match.step
                    if inputs.waiting:
                        inputs.waiting.pop(seat, None)
                else:
                    self._require_wanted()
                    self._queue(seq, step, action)
        except (Illegal, Refusal, *updates.UNREADABLE):
            # The long way finds which of them is wrong, and why.
            if (undecoded := updates.decode_input_list(data)) is None:
                return False
            self.take_each(undecoded, refuse)
        except BaseException:
            boundary.fail()
        return True

    def _queue(self, seq: int, step: int | None, action: object) -> None:
        inputs, seat = self._inputs, self._seat
        match = inputs.match
        if step is None or step < match.step:
            step = match.step
        elif step > match.step + MAX_STEPS_AHEAD:
            ahead = f"more than {MAX_STEPS_AHEAD} ahead of the match, which is at {match.step}"
            raise Refusal(Code.BAD_STEP, f"Step {step} is {ahead}.")
        inputs.prompt = False
        inputs.prompt = inputs.boundary.time_check(match.rules.check, seat, action) & inputs.flowing
        self.newest, queue = seq, inputs.waiting.setdefault(seat, [])
        while queue and queue[-1][0] >= step:
            queue.pop()
        queue.append((step, seq, action))

    def _require_wanted(self) -> None:
        if not self._inputs.wanted:
            raise Refusal(Code.NOT_ASKED, "This match is played in turns: send act, not input.")
