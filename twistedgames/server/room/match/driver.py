"""Gives a room's match its inputs, and saves and shows what comes of each.

`Turns` moves it while the rules ask, and `RealTime` while they tick; a game may do both.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from random import Random

from twisted.internet.interfaces import IReactorTime

from twistedgames.api import Illegal, Story
from twistedgames.engine.bot_choice import is_command
from twistedgames.engine.match import AnyMatch
from twistedgames.server.limits import Limits
from twistedgames.server.ports.bots import BotRunner
from twistedgames.server.ports.store import SavedRoom
from twistedgames.server.room.match.absences import Absences
from twistedgames.server.room.match.ask_clock import AskClock
from twistedgames.server.room.match.commands import Commands
from twistedgames.server.room.match.realtime import RealTime
from twistedgames.server.room.match.recorder import Recorder
from twistedgames.server.room.match.stand_ins import StandIns
from twistedgames.server.room.match.states import States
from twistedgames.server.room.match.turns import Turns
from twistedgames.server.room.member import Member
from twistedgames.server.room.messenger import Messenger
from twistedgames.server.room.outbox import Outbox
from twistedgames.server.room.seating import Seating
from twistedgames.server.room.time_share import TimedBoundary
from twistedgames.server.timing.ticker import Ticker
from twistedgames.server.timing.timers import Timers
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Answered, Notice, Taken

_PAUSED = "You have paused the match."
_LAPSED = Notice("Your time ran out again, so a bot plays for you until you move or chat.")


class Driver:
    def __init__(
        self,
        match: AnyMatch,
        seating: Seating,
        timers: Timers,
        boundary: TimedBoundary,
        outbox: Outbox,
        messenger: Messenger,
        recorder: Recorder,
        absences: Absences,
        log: Callable[..., None],
        *,
        on_change: Callable[[], None],
        on_progress: Callable[[], None],
        on_over: Callable[[], None],
        clock: IReactorTime,
        limits: Limits,
        ticker: Ticker,
        bots: BotRunner,
        random: Random,
        epoch: int,
    ) -> None:
        """`on_change` is for what members must hear in a `room`, and `on_progress` for the rest."""
        self.stopped = False
        self._match, self._seating, self._recorder = match, seating, recorder
        self._outbox, self._messenger, self._absences = outbox, messenger, absences
        self._on_change, self._on_progress, self._on_over = on_change, on_progress, on_over
        self._arriving: set[Member] = set()
        """Those who have yet to hear of their place, and so get no real-time states."""
        self._stand_ins = StandIns(match, seating.seats, self._recorder.note)
        self._commands = Commands(match, limits)
        self._ask_clock = AskClock(
            match, clock, timers, limits, self.catch_up, lambda: self._turns.lapse()
        )
        self._turns: Turns = Turns(
            match,
            seating.seats,
            self._ask_clock,
            boundary,
            bots,
            limits,
            log,
            catch_up=self.catch_up,
            on_bot_choice=self._bot_chose,
            on_absent=self._stand_in,
        )
        self._realtime = RealTime(
            match,
            self._recorder,
            outbox,
            boundary,
            ticker,
            limits,
            random,
            epoch,
            self._stepped,
        )
        self.states = States(
            match,
            seating.members,
            messenger,
            clock,
            timers,
            limits,
            self._ask_clock,
            self._realtime.state,
            self._commands.taken,
            recorder,
        )

    def handle(self, seat: int, request: r.AnyRequest) -> None:
        if self._seating.on_hold and isinstance(request, r.Act):
            raise Refusal(Code.PAUSED, _PAUSED)
        if isinstance(request, r.Act):
            with _refusing_illegal():
                self._answer(seat, self._turns.read(seat, request))
        elif isinstance(request, r.Command):
            self._take_command(seat, request)
        elif not isinstance(request, r.Input):
            raise Refusal(Code.IN_MATCH, "That has to wait until the match is over.")

    def show(self, member: Member) -> None:
        self.states.show(member)
        if self._match.game.drop_in:
            self._arriving.add(member)
            self._connect()
            self._outbox.then(partial(self._arrived, member))

    def catch_up(self) -> None:
        """Tell the match the time, which may end its ask. This comes before any other input."""
        match = self._match
        if self.stopped or not self._ask_clock.running:
            return
        if self._ask_clock.overslept:
            # As after a crash, it goes on from the last time that the match was told.
            self._ask_clock.halt()
            self._ask_clock.run()
            self.states.show_all()
        else:
            step = match.step
            self._recorder.note(match.elapse(self._ask_clock.ms))
            if match.step > step:
                self._stepped(was_ticking=False)

    def returned(self, seat: int) -> None:
        self._stand_ins.returned(seat)
        self._realtime.forget_inputs(seat)

    def reseat(self, seat: int) -> None:
        """A seat of a drop-in match is being taken or freed."""
        self._commands.taken.pop(seat, None)
        self._stand_ins.freed(seat)
        self._realtime.reseat(seat)

    def change_seats(self, change: Callable[[], Story], room: SavedRoom | None = None) -> None:
        """Tell the match of an arrival or a departure, and then the members."""
        match = self._match
        step, was_ticking, waited_for = match.step, match.ticking, match.waiting
        self._recorder.note(change())
        self._turns.hook_called(waited_for)
        if match.result:
            self._on_over()
            return
        if moved_on := match.step > step or match.ticking != was_ticking:
            self._turns.halt()
        self._recorder.save(room=room)
        self._on_change()
        if moved_on:
            self.states.show_all()
        elif not match.ticking and (match.game.drop_in or hasattr(match.rules, "on_leave")):
            self.states.show_hook()

    def proceed(self) -> None:
        """Run or halt, as `Absences` now says."""
        match = self._match
        self._connect()
        running = self._absences.running and not self.stopped
        if not running or not match.ticking:
            self._realtime.halt()
        if not running or match.ticking:
            self._turns.halt()
        if running:
            # No clock runs and no bot moves before the players have seen the position.
            self._outbox.then(partial(self._run, None if match.ticking else match.ask))

    def stop(self) -> None:
        self.stopped = self._turns.stopped = True
        self.proceed()
        self.states.stop()

    def _stepped(self, was_ticking: bool = True) -> None:
        """The rules took a step, or left real time, and that must not be lost or missed."""
        self._turns.halt()
        if self._match.result:
            self._on_over()
            return
        self._recorder.save()
        self.states.show_all()
        if self._match.ticking != was_ticking:
            self._on_change()
        else:
            self._on_progress()

    def _answer(self, seat: int, action: object) -> None:
        step = self._match.step
        self._recorder.note(self._match.answer(seat, action))
        if self._match.step > step:
            self._stepped(was_ticking=False)
            return
        self._recorder.save()
        if (member := self._seating.seats[seat].member) is not None:
            self.states.show(member)
        self._messenger.broadcast(Answered(step, seat), but=member)

    def _take_command(self, seat: int, request: r.Command) -> None:
        member = self._seating.seats[seat].member
        try:
            if self._commands.take(seat, request.seq):
                if self._seating.on_hold:
                    raise Refusal(Code.PAUSED, _PAUSED)
                with _refusing_illegal():
                    self._command(
                        seat, self._commands.read(request), request.seq or 0, request.seen
                    )
        finally:
            if request.seq and member is not None:
                self._messenger.send(member, Taken(request.seq))

    def _command(self, seat: int, command: object, seq: int = 0, seen: float | None = None) -> None:
        match = self._match
        step, was_ticking, waited_for = match.step, match.ticking, match.waiting
        self._recorder.note(match.command(seat, command, seq, seen))
        self._turns.hook_called(waited_for)
        if match.result or match.step > step or match.ticking != was_ticking:
            self._stepped(was_ticking)
        elif not self._realtime.running:
            # A match that is ticking saves and shows it with its next steps.
            self._recorder.save()
            self.states.show_hook()
            self._on_progress()

    def _stand_in(self, index: int) -> None:
        self._absences.stand_in(index)
        if (member := self._seating.seats[index].member) is not None:
            self._messenger.send(member, _LAPSED)

    def _bot_chose(self, index: int, choice: object) -> None:
        if is_command(self._match.game, choice):
            self._command(index, choice)
            return
        self._match.rules.check(index, choice)
        seat, news = self._seating.seats[index], self._stand_ins.plays(index, choice)
        self._answer(index, choice)
        late = seat.connected and not seat.stand_in
        if seat.member and late and (notice := seat.take_news("Your time ran out, so")):
            self._messenger.send(seat.member, notice)
        if news and not self.stopped:
            self._on_change()

    def _run(self, ask: int | None) -> None:
        match, seats = self._match, self._seating.seats
        if self.stopped or not self._absences.running:
            return
        if not match.ticking and ask == match.ask:
            self._turns.run()
        elif match.ticking and ask is None:
            self._realtime.run(seats)
            if [n for n, seat in enumerate(seats) if seat.stand_in and self._stand_ins.plays(n)]:
                self._on_change()

    def _connect(self) -> None:
        members = {} if self.stopped else self._seating.members
        self._realtime.connect({m: seat for m, seat in members.items() if m not in self._arriving})

    def _arrived(self, member: Member) -> None:
        self._arriving.discard(member)
        self._connect()


@contextmanager
def _refusing_illegal() -> Iterator[None]:
    try:
        yield
    except Illegal as error:
        raise Refusal(Code.ILLEGAL, str(error)) from None
