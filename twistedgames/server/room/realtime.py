"""A match while its rules tick: inputs in, steps, states out. This is the daemon's hot path."""

from typing import TYPE_CHECKING, Any

from msgspec import Raw

from twistedgames.api import STEPS_PER_SECOND, TICK, Illegal
from twistedgames.server.timing.scope import BUG
from twistedgames.wire import codec
from twistedgames.wire.datagrams import EPOCHS, MAX_DATAGRAM, encode_state
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.packing import packer
from twistedgames.wire.replies import State
from twistedgames.wire.requests import MAX_STEPS_AHEAD

if TYPE_CHECKING:
    from twistedgames.server.room.runner import Table
    from twistedgames.server.sessions.connection import Connection
    from twistedgames.server.sessions.lanes import Lane

STEPS_PER_STATE = 2
STEPS_PER_SAVE = STEPS_PER_SECOND // 2
# The match stands still rather than get further than this ahead of the store.
MAX_UNSAVED_STEPS = STEPS_PER_SECOND


class RealTime:
    """Between ticks the caches go cold, so it keeps what it needs within one reference."""

    __slots__ = (
        "_audience",
        "_bots",
        "_decode",
        "_has_ticked",
        "_match",
        "_outbox",
        "_pack",
        "_queues",
        "_recorder",
        "_running",
        "_shared",
        "_shown_step",
        "_table",
        "_ticker",
        "acks",
        "epoch",
        "newest",
    )

    def __init__(self, table: "Table") -> None:
        self.acks = [0] * len(table.seats)
        self.epoch = next(table.room.resources.epochs) % EPOCHS
        self._table = table
        self._pack = packer(table.match.game.view).pack
        self._decode = codec.action_decoder(table.match.game.action)
        self._match = table.match
        self._recorder = table.recorder
        self._outbox = table.room.outbox
        self._shared = table.match.game.shared_view
        self._audience: list[tuple[Connection, Lane | None, int | None]] = []
        self._ticker = table.room.resources.ticker
        self._running = False
        self._has_ticked = table.match.ticking
        self._shown_step = table.match.step
        self.newest = [-1] * len(table.seats)
        self._queues: list[list[tuple[int, int, Any]]] = [[] for _ in table.seats]
        """By seat: step, seq and action, with steps rising. So `MAX_STEPS_AHEAD` bounds each."""
        self._bots: list[tuple[int, Any]] = []

    def run(self) -> None:
        bots = self._match.game.bots
        self._bots = [
            (index, bots[seat.level or next(iter(bots))])
            for index, seat in enumerate(self._table.seats)
            if seat.automatic
        ]
        self._running = self._has_ticked = True
        self._ticker.add(self)

    def regroup(self) -> None:
        """Note who is connected now, and give the players' inputs a short cut."""
        for connection, _, _ in self._audience:
            if connection.realtime is self:
                connection.realtime = None
        members = () if self._table.stopped else self._table.room.seating.members
        self._audience = [
            (m.connection, m.connection.lane, m.seat) for m in members if m.connection
        ]
        for connection, _, seat in self._audience:
            if seat is not None:
                connection.realtime, connection.seat = self, seat

    def halt(self) -> None:
        if self._running:
            self._running = False
            self._ticker.discard(self)

    def forget_inputs(self, seat: int) -> None:
        """A new connection numbers its inputs afresh."""
        self.newest[seat], self.acks[seat] = -1, 0
        self._queues[seat].clear()

    def input(self, seat: int, seq: int, step: int | None, encoded: Raw | bytes) -> None:
        match = self._match
        if not self._has_ticked:
            raise Refusal(Code.NOT_ASKED, "This match is played in turns: send act, not input.")
        if seq <= self.newest[seat]:
            return
        if step is None or step < match.step:
            step = match.step
        elif step > match.step + MAX_STEPS_AHEAD:
            ahead = f"more than {MAX_STEPS_AHEAD} ahead of the match, which is at {match.step}"
            raise Refusal(Code.BAD_STEP, f"Step {step} is {ahead}.")
        try:
            action = self._decode(encoded)
            match.rules.check(seat, action)
        except Illegal as error:
            raise Refusal(Code.ILLEGAL, str(error)) from None
        except Refusal:
            raise
        except BUG:
            self._table.room.scope.fail()
            return
        self.newest[seat] = seq
        queue = self._queues[seat]
        while queue and queue[-1][0] >= step:
            queue.pop()
        queue.append((step, seq, action))

    def advance(self, steps: int) -> None:
        if not self._running:
            return
        match, recorder = self._match, self._recorder
        try:
            while steps and match.step < recorder.saved_step + MAX_UNSAVED_STEPS:
                steps -= 1
                self._take_inputs()
                if story := match.tick():
                    recorder.note(story)
                if match.pending is not TICK and not match.ticking:
                    self._table.stepped(was_ticking=True)
                    return
            if match.step - self._shown_step >= STEPS_PER_STATE and not self._outbox.holding:
                self._shown_step = match.step
                self._show()
            if match.step - recorder.written_step >= STEPS_PER_SAVE:
                recorder.save(holds=False)
        except BUG:
            self._table.room.scope.fail()

    def _take_inputs(self) -> None:
        match = self._match
        step = match.step
        for seat, queue in enumerate(self._queues):
            while queue and queue[0][0] <= step:
                _, self.acks[seat], action = queue.pop(0)
                try:  # noqa: SIM105 (suppress would cost as much as the rest of this method)
                    match.hold(seat, action)
                except Illegal:
                    pass  # It was legal when it came, and the player has done no wrong since.
        if self._bots and step % STEPS_PER_STATE == 0:
            whim = self._table.room.resources.whim
            for seat, bot in self._bots:
                match.hold(seat, bot(match.view(seat), seat, whim))

    def _show(self) -> None:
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
            line = line or self._line(seat)
            connection.link.offer(line)

    def _datagram(self, seat: int | None) -> bytes:
        match = self._match
        return encode_state(self.epoch, match.step, self.acks, self._pack(match.view(seat)))

    def _line(self, seat: int | None) -> bytes:
        view = codec.embed(self._match.view(seat))
        return codec.encode(State(self._match.step, view, None, acks=self.acks, epoch=self.epoch))
