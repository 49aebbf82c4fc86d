"""A match while its rules tick: inputs in, steps, states out. This is the daemon's hot path."""

from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any

from msgspec import Raw

from twistedgames.api import STEPS_PER_SECOND, TICK
from twistedgames.engine.bot_choice import is_command
from twistedgames.engine.match import AnyMatch
from twistedgames.server.limits import Limits
from twistedgames.server.room.match.audience import Audience
from twistedgames.server.room.match.inputs import Inputs, SeatInputs
from twistedgames.server.room.match.recorder import Recorder
from twistedgames.server.room.member import Channel, Member
from twistedgames.server.room.outbox import Outbox
from twistedgames.server.room.seating import Seat
from twistedgames.server.room.time_share import TimedBoundary
from twistedgames.server.timing.ticker import Ticker
from twistedgames.wire.datagrams import EPOCHS, steps_per_state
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
        self._on_last_tick = on_last_tick
        self._inputs = Inputs(match, epoch % EPOCHS, boundary)
        self._seats = [SeatInputs(self._inputs, seat) for seat in range(match.seats)]
        self._audience = Audience(match, epoch % EPOCHS, self._inputs.acks, limits)
        self._connected: dict[Channel, int | None] = {}
        self._bots: list[tuple[int, Any]] = []
        self._shown_step = match.step
        self.running = False
        game, rate = match.game, match.game.steps_per_second
        self._ticks_per_step, self._spare_ticks = STEPS_PER_SECOND // rate, 0
        self._steps_per_state, self._steps_per_save = steps_per_state(rate), max(1, rate // 2)
        self._max_unsaved_steps = MAX_UNSAVED_SECONDS * rate
        # Where people come and go, the others' states must not wait for each of those writes.
        self._drop_in = game.drop_in

    def run(self, seats: Iterable[Seat]) -> None:
        bots = self._match.game.bots
        self._bots = [
            (index, bots[seat.level or next(iter(bots))])
            for index, seat in enumerate(seats)
            if seat.automatic
        ]
        self.running = self._inputs.wanted = self._inputs.flowing = self._inputs.prompt = True
        self._ticker.add(self)

    def halt(self) -> None:
        if self.running:
            self.running = self._inputs.flowing = self._inputs.prompt = False
            self._ticker.discard(self)

    def connect(self, members: Mapping[Member, int | None]) -> None:
        """Send states to these members from now on, and take the inputs of those with a seat."""
        for connection, seat in self._connected.items():
            if seat is not None and connection.inputs is self._seats[seat]:
                connection.inputs = None
        self._connected = {
            each.connection: seat for each, seat in members.items() if each.connection
        }
        self._audience.connect(self._connected)
        for connection, seat in self._connected.items():
            if seat is not None:
                connection.inputs = self._seats[seat]

    def forget_inputs(self, seat: int) -> None:
        """A new connection numbers its inputs afresh."""
        self._seats[seat].forget()

    def reseat(self, seat: int) -> None:
        """A seat of a drop-in match has been taken or freed."""
        if seat == len(self._seats):
            self._seats.append(SeatInputs(self._inputs, seat))
            self._inputs.acks.append(0)
        self.forget_inputs(seat)
        self._bots = [each for each in self._bots if each[0] != seat]

    def state(self, view: Raw) -> State:
        return self._audience.state(view)

    def advance_timed(self, steps: int, began: float) -> float:
        """A match that is over its share misses ticks, and does not make up for them."""
        if (rested := self._ticker.now - self._boundary.rests_until) < 0:
            return began
        return self._boundary.time_tick(self.advance, 1 if rested < 1 else steps, began)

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
                if self._inputs.waiting:
                    self._inputs.hold_due()
                if (not self._bots or self._play_bots()) and (story := match.tick()):
                    recorder.note(story)
                if match.pending is not TICK and not match.ticking:
                    self._on_last_tick()
                    return
            if match.step - self._shown_step >= self._steps_per_state and (
                not self._outbox.holding or self._drop_in
            ):
                self._shown_step = match.step
                self._audience.send(self._ticker.now)
            if match.step - recorder.written_step >= self._steps_per_save:
                recorder.save(holds=False)
                self._inputs.prompt = False
        except BaseException:
            boundary.fail()

    def _play_bots(self) -> bool:
        """False if a bot's command has ended real time."""
        match = self._match
        for seat, bot in self._bots if match.step % self._steps_per_state == 0 else ():
            choice = bot(match.view(seat), seat, self._random)
            if not is_command(match.game, choice):
                match.hold(seat, choice)
                continue
            self._recorder.note(match.command(seat, choice))
            if not match.ticking:
                return False
        return True
