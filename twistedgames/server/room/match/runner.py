"""Runs a match from its first state to its result.

`Turns` drives it while the rules ask, and `RealTime` while they tick; a game may do both.
`Absences` says whether it may move at all.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from twisted.internet.interfaces import IReactorTime

from twistedgames.api import Over
from twistedgames.engine.match import AnyMatch
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.ports.bots import BotRunner
from twistedgames.server.ports.store import LastMatch, Outcome, SavedMatch, SavedRoom, Store
from twistedgames.server.room import last_match
from twistedgames.server.room.match.absences import Absences
from twistedgames.server.room.match.realtime import RealTime
from twistedgames.server.room.match.recorder import Recorder
from twistedgames.server.room.match.sizes import encode_view
from twistedgames.server.room.match.stand_ins import StandIns
from twistedgames.server.room.match.turns import Turns
from twistedgames.server.room.member import Member
from twistedgames.server.room.messenger import Messenger
from twistedgames.server.room.outbox import Outbox
from twistedgames.server.room.seating import Seating
from twistedgames.server.room.time_share import TimedBoundary
from twistedgames.server.timing.ticker import Ticker
from twistedgames.server.timing.timers import Timers
from twistedgames.wire import codec
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Answered, MatchOver, Notice, Result, State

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
        on_change: Callable[[], None],
        on_result: Callable[[Outcome, LastMatch], SavedRoom],
        on_absent: Callable[[Member, str], None],
        on_abandon: Callable[[str], None],
        clock: IReactorTime,
        log: EventLog,
        limits: Limits,
        store: Store,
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
        self._stopped = False
        self._recorder = Recorder(clock, store, limits, outbox, match)
        self._absences = Absences(match, seating, timers, limits, self._log, on_change)
        self._stand_ins = StandIns(match, seating.seats, self._recorder.note)
        self._turns = Turns(
            match,
            seating.seats,
            timers,
            boundary,
            limits,
            bots,
            self._log,
            on_answer=self._answered,
            on_bot_answer=self._bot_answered,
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
        chosen = (f"{name}={value}" for name, value in room.options.items() if value is not None)
        options = ", ".join(chosen) or None
        self._outbox.then(partial(self._log, "match.started", players=players, options=options))
        self._on_change()
        if result := self.match.result:
            self._finish(result)
            self._on_change()
        else:
            self.show_all()

    def carry_on(self, saved: SavedMatch) -> None:
        self._recorder.carry_on(saved)
        self._limit_time()
        self._absences.recovered()
        self._log("match.recovered", step=self.match.step)

    def handle(self, seat: int, request: r.AnyRequest) -> None:
        if isinstance(request, r.Act):
            self._turns.act(seat, request)
        elif not isinstance(request, r.Input):
            raise Refusal(Code.IN_MATCH, "That has to wait until the match is over.")

    def show(self, member: Member) -> None:
        self._messenger.send(member, self._state(self._seating.members[member]))

    def show_all(self) -> None:
        for member, state in self._states().items():
            self._messenger.send(member, state)

    def returned(self, seat: int) -> None:
        self._absences.returned(seat)
        self._stand_ins.returned(seat)
        self._realtime.forget_inputs(seat)

    def dropped(self, seat: int) -> None:
        self._absences.dropped(seat)

    def shorten_countdown(self, seconds: float) -> None:
        self._absences.countdown = seconds

    def forfeit(self, index: int, address: str | None = None) -> None:
        """A bot plays the seat on, if enough others remain and one of them is a player."""
        match, seat = self.match, self._seating.seats[index]
        self._log("match.forfeited", **{**seat.log_fields, "address": address}, seat=index)
        seat.stand_in = True
        match.forfeit(index)
        if match.result is None and not self._seating.players:
            match.end_early()
        if result := match.result:
            self._finish(result)
        else:
            self._recorder.save()

    def forfeit_absent(self) -> None:
        """The last to stay is going too. Whoever was replaced by a bot went first, and loses."""
        absent = [seat.member for seat in self._seating.seats if seat.member and seat.stand_in]
        if len(absent) < len(self._seating.players) and not self.match.game.cooperative:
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
        self._timers.cancel(_DESERTED)
        self._timers.cancel(_TOO_LONG)

    def suspend(self) -> None:
        self.stop()
        self._recorder.save()

    def _answered(self, seat: int, action: object) -> None:
        step = self.match.step
        self._recorder.note(self.match.answer(seat, action))
        if self.match.step > step:
            self._turns.halt()
            self._stepped(was_ticking=False)
            return
        self._recorder.save()
        if (member := self._seating.seats[seat].member) is not None:
            self.show(member)
        self._messenger.broadcast(Answered(step, seat), but=member)

    def _bot_answered(self, index: int, action: object) -> None:
        seat, news = self._seating.seats[index], self._stand_ins.plays(index, action)
        self._answered(index, action)
        if seat.member and seat.connected and (notice := seat.take_news("Your time ran out, so")):
            self._messenger.send(seat.member, notice)
        if news and not self._stopped:
            self._on_change()

    def _stepped(self, was_ticking: bool = True) -> None:
        """The rules took a step that must not be lost or missed."""
        if result := self.match.result:
            self._finish(result)
            self._on_change()
            return
        self._recorder.save()
        self.show_all()
        if self.match.ticking != was_ticking:
            self._on_change()
        else:
            self._proceed()

    def _proceed(self) -> None:
        self._realtime.connect({} if self._stopped else self._seating.members)
        running = self._absences.running and not self._stopped
        if not running or not self.match.ticking:
            self._realtime.halt()
        if not running or self.match.ticking:
            self._turns.halt()
        if not running:
            return
        if self._outbox.holding:
            # No clock runs and no bot moves before the players have seen the position.
            self._outbox.then(self._proceed)
        elif self.match.ticking:
            seats = self._seating.seats
            self._realtime.run(seats)
            if [n for n, seat in enumerate(seats) if seat.stand_in and self._stand_ins.plays(n)]:
                self._on_change()
        else:
            self._turns.run()

    def _states(self) -> dict[Member, bytes]:
        members = self._seating.members
        by_seat = {
            seat: codec.encode(self._state(seat)) for seat in dict.fromkeys(members.values())
        }
        return {member: by_seat[seat] for member, seat in members.items()}

    def _state(self, seat: int | None) -> State:
        match = self.match
        if match.ticking:
            return self._realtime.state(seat)
        view = encode_view(match, seat, self._limits)
        if match.result is not None:
            return State(match.step, view, None)
        waiting = match.waiting
        ask = match.ask if seat in waiting else None
        answer = None if seat is None else match.sealed.get(seat)
        return State(match.step, view, ask, waiting, self._turns.seconds_left, answer)

    def _finish(self, over: Over) -> None:
        results = [
            Result(
                index,
                seat.name,
                over.ranks[index],
                over.scores[index],
                seat.left,
                seat.helped,
                over.won and not seat.left,
                seat.own_score,
            )
            for index, seat in enumerate(self._seating.seats)
        ]
        outcome = Outcome(results, self.match.step, self._recorder.seconds)
        # Everything that the game can spoil comes before anything is changed.
        states, seats = self._states(), dict(self._seating.members)
        last = last_match.keep(self.number, self.match, self._seating.seats, results)
        self.stop()
        self._recorder.close(self._on_result(outcome, last), outcome)
        self._outbox.then(partial(self._log_result, outcome))
        for member, state in states.items():
            self._messenger.send(member, state)
            self._messenger.send_later(member, partial(self._over, results, seats[member]))

    def _over(self, results: list[Result], seat: int | None) -> bytes:
        return codec.encode(MatchOver(self.number, results, seat))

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
        if self.match.forfeits or self._seating.spectators:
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
        places = "; ".join(
            f"{result.rank}. {result.name} ({result.score}{', forfeit' * result.forfeit})"
            for result in sorted(outcome.results, key=lambda result: result.rank)
        )
        self._log("match.over", results=places, steps=outcome.steps, seconds=outcome.seconds)
