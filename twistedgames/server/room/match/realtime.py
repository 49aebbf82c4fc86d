"""A match while its rules tick: inputs in, steps, states out. This is the daemon's hot path."""

from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any

from twistedgames.api import STEPS_PER_SECOND, TICK, Illegal
from twistedgames.engine.bot_choice import is_command
from twistedgames.engine.match import AnyMatch
from twistedgames.server.limits import Limits
from twistedgames.server.room.match.inputs import SeatInputs
from twistedgames.server.room.match.recorder import Recorder
from twistedgames.server.room.match.sizes import encode_view
from twistedgames.server.room.member import Channel, DatagramLane, Member
from twistedgames.server.room.outbox import Outbox
from twistedgames.server.room.seating import Seat
from twistedgames.server.room.time_share import TimedBoundary
from twistedgames.server.timing.ticker import Ticker
from twistedgames.wire import codec
from twistedgames.wire.datagrams import (
    EPOCHS,
    MAX_DATAGRAM,
    encode_counted_state,
    encode_state,
    steps_per_state,
)
from twistedgames.wire.packing import packer
from twistedgames.wire.replies import State

# The match stands still rather than get further than this ahead of the store.
MAX_UNSAVED_SECONDS = 1


class RealTime:
    """Between ticks the caches go cold, so it keeps what it needs within one reference."""

    def __init__(
        self,
        match: AnyMatch,
        recorder: Recorder,
        outbox: Outbox,
        boundary: TimedBoundary,
        ticker: Ticker,
        limits: Limits,
        random: Random,
        epoch: int,
        on_last_tick: Callable[[], None],
    ) -> None:
        self._match, self._recorder, self._outbox = match, recorder, outbox
        self._boundary, self._ticker, self._random = boundary, ticker, random
        self._limits, self._on_last_tick = limits, on_last_tick
        self._epoch = epoch % EPOCHS
        self._inputs = [SeatInputs(match, n, self._epoch, boundary) for n in range(match.seats)]
        self._queues = [inputs.queue for inputs in self._inputs]
        self._acks = [0] * match.seats
        self._bots: list[tuple[int, Any]] = []
        self._audience: list[tuple[Channel, DatagramLane | None, int | None]] = []
        self._pack = packer(match.game.view).pack
        self._shared = match.game.shared_view
        self._shown_step = match.step
        self.running = False
        game, rate = match.game, match.game.steps_per_second
        self._ticks_per_step, self._spare_ticks = STEPS_PER_SECOND // rate, 0
        self._steps_per_state, self._steps_per_save = steps_per_state(rate), max(1, rate // 2)
        self._max_unsaved_steps = MAX_UNSAVED_SECONDS * rate
        # Where people come and go, the others' states must not wait for each of those writes.
        self._drop_in = game.drop_in
        self._encode_state = encode_counted_state if game.drop_in else encode_state

    def run(self, seats: Iterable[Seat]) -> None:
        bots = self._match.game.bots
        self._bots = [
            (index, bots[seat.level or next(iter(bots))])
            for index, seat in enumerate(seats)
            if seat.automatic
        ]
        for inputs in self._inputs:
            inputs.wanted = True
        self.running = True
        self._ticker.add(self)

    def halt(self) -> None:
        if self.running:
            self.running = False
            self._ticker.discard(self)

    def connect(self, members: Mapping[Member, int | None]) -> None:
        """Send states to these members from now on, and take the inputs of those with a seat."""
        for connection, _, seat in self._audience:
            if seat is not None and connection.inputs is self._inputs[seat]:
                connection.inputs = None
        self._audience = [
            (each.connection, each.connection.lane, seat)
            for each, seat in members.items()
            if each.connection
        ]
        for connection, _, seat in self._audience:
            if seat is not None:
                connection.inputs = self._inputs[seat]

    def forget_inputs(self, seat: int) -> None:
        """A new connection numbers its inputs afresh."""
        self._inputs[seat].newest, self._acks[seat] = -1, 0
        self._queues[seat].clear()

    def reseat(self, seat: int) -> None:
        """A seat of a drop-in match has been taken or freed."""
        if seat == len(self._inputs):
            self._inputs.append(SeatInputs(self._match, seat, self._epoch, self._boundary))
            self._queues.append(self._inputs[seat].queue)
            self._acks.append(0)
        self.forget_inputs(seat)
        self._bots = [each for each in self._bots if each[0] != seat]

    def state(self, seat: int | None) -> State:
        view = encode_view(self._match, seat, self._limits)
        return State(self._match.step, view, None, acks=self._acks, epoch=self._epoch)

    def advance_timed(self, steps: int) -> None:
        """A match that is over its share misses ticks, and does not make up for them."""
        if (rested := self._ticker.now - self._boundary.rests_until) >= 0:
            with self._boundary:
                self.advance(1 if rested < 1 else steps)

    def advance(self, steps: int) -> None:
        if not self.running:
            return
        match, recorder, boundary = self._match, self._recorder, self._boundary
        boundary.running[0] = boundary.mark
        if self._ticks_per_step > 1:
            steps, self._spare_ticks = divmod(self._spare_ticks + steps, self._ticks_per_step)
        try:
            while steps and match.step < recorder.saved_step + self._max_unsaved_steps:
                steps -= 1
                if self._take_inputs() and (story := match.tick()):
                    recorder.note(story)
                if match.pending is not TICK and not match.ticking:
                    self._on_last_tick()
                    return
            if match.step - self._shown_step >= self._steps_per_state and (
                not self._outbox.holding or self._drop_in
            ):
                self._shown_step = match.step
                self._send_states()
            if match.step - recorder.written_step >= self._steps_per_save:
                recorder.save(holds=False)
        except BaseException:
            boundary.fail()

    def _take_inputs(self) -> bool:
        """False if a bot's command has ended real time."""
        match = self._match
        step = match.step
        for seat, queue in enumerate(self._queues):
            while queue and queue[0][0] <= step:
                _, self._acks[seat], action = queue.pop(0)
                try:  # noqa: SIM105 (suppress would cost as much as the rest of this method)
                    match.hold(seat, action)
                except Illegal:
                    pass  # It was legal when it came, and the player has done no wrong since.
        if self._bots and step % self._steps_per_state == 0:
            for seat, bot in self._bots:
                choice = bot(match.view(seat), seat, self._random)
                if not is_command(match.game, choice):
                    match.hold(seat, choice)
                    continue
                self._recorder.note(match.command(seat, choice))
                if not match.ticking:
                    return False
        return True

    def _send_states(self) -> None:
        """Each form of a state is made only if someone needs it, and once for all who share it."""
        shared, now = self._shared, self._ticker.now
        datagram = line = None
        for connection, lane, seat in self._audience:
            if not shared:
                datagram = line = None
            if lane is not None and now < lane.open_until:
                datagram = datagram or self._datagram(seat)
                if len(datagram) <= MAX_DATAGRAM:
                    lane.send(datagram)
                    continue
            line = line or codec.encode(self.state(seat))
            connection.offer(line)

    def _datagram(self, seat: int | None) -> bytes:
        match = self._match
        return self._encode_state(self._epoch, match.step, self._acks, self._pack(match.view(seat)))
