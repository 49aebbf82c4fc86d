"""Runs a match from its first state to its result.

`Turns` drives it while the rules ask, and `RealTime` while they tick; a game may do both.
`Absences` says whether it may move at all.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from random import Random

from twisted.internet.interfaces import IReactorTime

from twistedgames.api import Illegal, Story
from twistedgames.engine.bot_choice import is_command
from twistedgames.engine.match import AnyMatch
from twistedgames.engine.vetting import secret_options
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.ports.bots import BotRunner
from twistedgames.server.ports.store import LastMatch, Outcome, SavedMatch, SavedRoom, Store
from twistedgames.server.room import last_match
from twistedgames.server.room.match import results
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
from twistedgames.server.room.profiles import Profiles, arrival, take_profile
from twistedgames.server.room.seating import Seating
from twistedgames.server.room.time_share import TimedBoundary
from twistedgames.server.timing.ticker import Ticker
from twistedgames.server.timing.timers import Timers
from twistedgames.wire import codec
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Answered, MatchOver, Notice, Taken

_TOO_LONG = "too long"
_DESERTED = "deserted"


class MatchRunner:
    def __init__(
        self,
        match: AnyMatch,
        code: str,
        seating: Seating,
        timers: Timers,
        boundary: TimedBoundary,
        outbox: Outbox,
        messenger: Messenger,
        *,
        snapshot: Callable[[], SavedRoom],
        on_change: Callable[[], None],
        on_result: Callable[[Outcome, LastMatch], SavedRoom],
        on_absent: Callable[[Member, str], None],
        on_abandon: Callable[[str], None],
        clock: IReactorTime,
        log: EventLog,
        limits: Limits,
        store: Store,
        profiles: Profiles,
        ticker: Ticker,
        bots: BotRunner,
        random: Random,
        epochs: Iterator[int],
    ) -> None:
        """`on_result` returns the room as it is to be stored with the result."""
        self.match = match
        self._code, self._seating, self._timers = code, seating, timers
        self._outbox, self._messenger = outbox, messenger
        self._on_change, self._on_result = on_change, on_result
        self._on_absent, self._on_abandon = on_absent, on_abandon
        self._event_log, self._limits = log, limits
        self._snapshot = snapshot
        self._stopped = False
        self._arriving: set[Member] = set()
        """Those who have yet to hear of their place, and so get no real-time states."""
        self._recorder = Recorder(clock, store, limits, profiles, outbox, match)
        self._absences = Absences(match, seating, timers, limits, self._log, on_change, on_absent)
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
            self._log,
            catch_up=self.catch_up,
            on_bot_choice=self._bot_chose,
            on_absent=self._absences.stand_in,
        )
        self._realtime = RealTime(
            match,
            self._recorder,
            outbox,
            boundary,
            ticker,
            limits,
            random,
            next(epochs),
            self._stepped,
        )
        self._states = States(
            match,
            seating.members,
            messenger,
            clock,
            timers,
            limits,
            self._ask_clock,
            self._realtime.state,
            self._commands.taken,
        )

    @property
    def number(self) -> int:
        return self._recorder.number

    @property
    def paused(self) -> bool:
        return self.match.ticking and not self._absences.running

    @property
    def starts_in(self) -> float | None:
        return self._absences.starts_in

    def open(self, room: SavedRoom, seed: bytes) -> None:
        self._limit_time()
        self._recorder.open(room, seed)
        players = ", ".join(seat.name for seat in room.seats)
        shown = room.options | dict.fromkeys(secret_options(self.match.game.options))
        chosen = (f"{name}={value}" for name, value in shown.items() if value is not None)
        options = ", ".join(chosen) or None
        self._outbox.then(partial(self._log, "match.started", players=players, options=options))
        self._on_change()
        if self.match.result:
            self._finish()
        else:
            self.show_all()

    def carry_on(self, saved: SavedMatch) -> None:
        self._recorder.carry_on(saved)
        self._limit_time()
        self._absences.recovered()
        self._log("match.recovered", step=self.match.step)

    def handle(self, seat: int, request: r.AnyRequest) -> None:
        if isinstance(request, r.Act):
            with _refusing_illegal():
                self._answer(seat, self._turns.read(seat, request))
        elif isinstance(request, r.Command):
            self._take_command(seat, request)
        elif not isinstance(request, r.Input):
            raise Refusal(Code.IN_MATCH, "That has to wait until the match is over.")

    def show(self, member: Member) -> None:
        self._states.show(member)
        if self.match.game.drop_in:
            self._arriving.add(member)
            self._connect()
            self._outbox.then(partial(self._arrived, member))

    def show_all(self) -> None:
        self._states.show_all()

    def catch_up(self) -> None:
        """Tell the match the time, which may end its ask. This comes before any other input."""
        match = self.match
        if not self._stopped and self._ask_clock.running:
            step = match.step
            self._recorder.note(match.elapse(self._ask_clock.ms))
            if match.step > step:
                self._stepped(was_ticking=False)

    def returned(self, seat: int) -> None:
        self._absences.returned(seat)
        self._stand_ins.returned(seat)
        self._realtime.forget_inputs(seat)

    def dropped(self, seat: int) -> None:
        self._absences.dropped(seat)

    def shorten_countdown(self, seconds: float) -> None:
        self._absences.countdown = seconds

    def join(self, index: int) -> None:
        """A newcomer to a drop-in match has been given this seat."""
        seat = self._seating.seats[index]
        assert seat.member is not None and index == self.match.lineup.next_seat
        self._log("match.joined", **seat.log_fields, seat=index)
        self._realtime.reseat(index)
        self._reseated(partial(self.match.join, arrival(self.match.game, seat)), seat.member)

    def keep_profile(self, index: int) -> None:
        """Its player is about to depart."""
        self._recorder.keep([take_profile(self.match, index, self._seating.seats[index])])

    def save_profiles(self) -> None:
        """The match is about to be abandoned."""
        if self.match.game.profile is not None:
            self._keep_profiles()
            self._recorder.save()

    def depart(self, index: int, address: str | None = None) -> None:
        """A drop-in match frees the seat. In any other it forfeits, and a bot may play it on."""
        match, seat = self.match, self._seating.seats[index]
        event = "match.left" if match.game.drop_in else "match.forfeited"
        self._log(event, **{**seat.log_fields, "address": address}, seat=index)
        if not match.game.drop_in:
            seat.stand_in = True
            self._reseated(partial(self._forfeit, index))
        elif self._seating.players:
            self._seating.free(index)
            self._commands.taken.pop(index, None)
            self._absences.freed(index)
            self._stand_ins.freed(index)
            self._realtime.reseat(index)
            self._reseated(partial(match.leave, index))
        else:
            self._on_abandon("its last player left")

    def forfeit_absent(self) -> None:
        """The last to stay is going too. Whoever was replaced by a bot went first, and loses."""
        absent = [seat.member for seat in self._seating.seats if seat.member and seat.stand_in]
        if len(absent) < len(self._seating.players) and self.match.game.rated:
            for member in absent:
                if not self._stopped:
                    self._on_absent(member, "did not come back")

    def review(self) -> None:
        """Someone came or went, or the store's health changed."""
        self._absences.review(saving=not self._outbox.troubled)
        if self._seating.deserted:
            self._timers.start(_DESERTED, self._limits.deserted_seconds, self._give_up)
        else:
            self._timers.cancel(_DESERTED)
        self._proceed()

    def stop(self) -> None:
        self._stopped = self._turns.stopped = True
        self._proceed()
        self._absences.stop()
        self._states.stop()
        self._timers.cancel(_DESERTED)
        self._timers.cancel(_TOO_LONG)

    def suspend(self) -> None:
        self.catch_up()
        if not self._stopped:
            self.stop()
            self._recorder.save()

    def _answer(self, seat: int, action: object) -> None:
        step = self.match.step
        self._recorder.note(self.match.answer(seat, action))
        if self.match.step > step:
            self._stepped(was_ticking=False)
            return
        self._recorder.save()
        if (member := self._seating.seats[seat].member) is not None:
            self._states.show(member)
        self._messenger.broadcast(Answered(step, seat), but=member)

    def _take_command(self, seat: int, request: r.Command) -> None:
        member = self._seating.seats[seat].member
        try:
            if self._commands.take(seat, request.seq):
                with _refusing_illegal():
                    self._command(
                        seat, self._commands.read(request), request.seq or 0, request.seen
                    )
        finally:
            if request.seq and member is not None:
                self._messenger.send(member, Taken(request.seq))

    def _command(self, seat: int, command: object, seq: int = 0, seen: float | None = None) -> None:
        match = self.match
        step, was_ticking = match.step, match.ticking
        self._recorder.note(match.command(seat, command, seq, seen))
        self._turns.hooks += 1
        if match.result or match.step > step or match.ticking != was_ticking:
            self._stepped(was_ticking)
        elif not self._realtime.running:
            # A match that is ticking saves and shows it with its next steps.
            self._recorder.save()
            self._states.show_hook()
            self.review()

    def _bot_chose(self, index: int, choice: object) -> None:
        if is_command(self.match.game, choice):
            self._command(index, choice)
            return
        self.match.rules.check(index, choice)
        seat, news = self._seating.seats[index], self._stand_ins.plays(index, choice)
        self._answer(index, choice)
        if seat.member and seat.connected and (notice := seat.take_news("Your time ran out, so")):
            self._messenger.send(seat.member, notice)
        if news and not self._stopped:
            self._on_change()

    def _forfeit(self, index: int) -> Story:
        story = self.match.forfeit(index)
        if self.match.result is None and not self._seating.players:
            self.match.end_early()
        return story

    def _reseated(self, change: Callable[[], Story], newcomer: Member | None = None) -> None:
        """Tell the match of an arrival or a departure, and then the members."""
        match = self.match
        step, was_ticking = match.step, match.ticking
        self._recorder.note(change())
        self._turns.hooks += 1
        if match.result:
            self._finish()
            return
        if moved_on := match.step > step or match.ticking != was_ticking:
            self._turns.halt()
        self._recorder.save(room=self._snapshot() if match.game.drop_in else None)
        self._on_change()
        if moved_on:
            self.show_all()
        elif not match.ticking and (match.game.drop_in or hasattr(match.rules, "on_leave")):
            self._states.show_hook()
        if newcomer is not None and match.ticking:
            self.show(newcomer)

    def _stepped(self, was_ticking: bool = True) -> None:
        """The rules took a step, or left real time, and that must not be lost or missed."""
        self._turns.halt()
        if self.match.result:
            self._finish()
            return
        self._recorder.save()
        self.show_all()
        if self.match.ticking != was_ticking:
            self._on_change()
        else:
            self.review()

    def _proceed(self) -> None:
        match = self.match
        self._connect()
        running = self._absences.running and not self._stopped
        if not running or not match.ticking:
            self._realtime.halt()
        if not running or match.ticking:
            self._turns.halt()
        if running:
            # No clock runs and no bot moves before the players have seen the position.
            self._outbox.then(partial(self._run, None if match.ticking else match.ask))

    def _run(self, ask: int | None) -> None:
        match, seats = self.match, self._seating.seats
        if self._stopped or not self._absences.running:
            return
        if not match.ticking and ask == match.ask:
            self._turns.run()
        elif match.ticking and ask is None:
            self._realtime.run(seats)
            if [n for n, seat in enumerate(seats) if seat.stand_in and self._stand_ins.plays(n)]:
                self._on_change()

    def _connect(self) -> None:
        members = {} if self._stopped else self._seating.members
        self._realtime.connect({m: seat for m, seat in members.items() if m not in self._arriving})

    def _arrived(self, member: Member) -> None:
        self._arriving.discard(member)
        self._connect()

    def _keep_profiles(self) -> None:
        for index in range(len(self._seating.seats)):
            self.keep_profile(index)

    def _finish(self) -> None:
        match, seats = self.match, self._seating.seats
        outcome = results.outcome_of(match, seats, self._recorder.seconds)
        # Everything that the game can spoil comes before anything is changed.
        states, members = self._states.for_all(), dict(self._seating.members)
        last = last_match.keep(self.number, match, seats, outcome.results)
        self._keep_profiles()
        self.stop()
        self._recorder.close(self._on_result(outcome, last), outcome)
        self._outbox.then(partial(self._log_result, outcome))
        for member, state in states.items():
            self._messenger.send(member, state)
            self._messenger.send_later(member, partial(self._over, outcome, members[member]))
        self._on_change()

    def _over(self, outcome: Outcome, seat: int | None) -> bytes:
        return codec.encode(MatchOver(self.number, outcome.results, seat))

    def _limit_time(self) -> None:
        left = max(0, self._limits.match_seconds - self._recorder.seconds)
        self._timers.start(_TOO_LONG, left, self._time_is_up)

    def _time_is_up(self) -> None:
        self._messenger.broadcast(Notice("The match has reached the server's time limit."))
        self._end_early("it reached the time limit")

    def _give_up(self) -> None:
        """With no result, a leaver would escape their loss, and a spectator lose the room."""
        self.forfeit_absent()
        if self._stopped:
            return
        if self.match.forfeits or (self._seating.spectators and not self.match.game.drop_in):
            self._end_early("none of its players came back")
        else:
            self._on_abandon("none of its players came back")

    def _end_early(self, reason: str) -> None:
        self._log("match.ended_early", reason=reason)
        self.match.end_early()
        self._stepped()

    def _log(self, event: str, **fields: object) -> None:
        about = {"game": self.match.game.name, "room": self._code, "match": self.number}
        self._event_log.info(event, **about, **fields)

    def _log_result(self, outcome: Outcome) -> None:
        places = results.in_words(outcome)
        self._log("match.over", results=places, steps=outcome.steps, seconds=outcome.seconds)


@contextmanager
def _refusing_illegal() -> Iterator[None]:
    try:
        yield
    except Illegal as error:
        raise Refusal(Code.ILLEGAL, str(error)) from None
