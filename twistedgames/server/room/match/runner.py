"""A match's life in a room: its start, who comes and goes, and its end.

`Driver` moves it, and `Absences` says whether it may move at all.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from msgspec.structs import replace
from twisted.internet.interfaces import IReactorTime

from twistedgames.api import Story
from twistedgames.engine.match import AnyMatch
from twistedgames.engine.vetting import secret_options
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.ports.bots import BotRunner
from twistedgames.server.ports.store import LastMatch, Outcome, SavedMatch, SavedRoom, Store
from twistedgames.server.room import last_match
from twistedgames.server.room.match import results
from twistedgames.server.room.match.absences import Absences
from twistedgames.server.room.match.driver import Driver
from twistedgames.server.room.match.recorder import Recorder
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
from twistedgames.wire.replies import MatchOver, Notice, Result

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
        may_pause: Callable[[], bool],
        on_change: Callable[[], None],
        on_result: Callable[[Outcome, LastMatch], SavedRoom],
        on_stored: Callable[[LastMatch, int, list[Result]], None],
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
        self.frozen = False
        """By `Room.freeze`. A player's own pause is `Seating.on_hold`."""
        self._code, self._seating, self._timers = code, seating, timers
        self._outbox, self._messenger = outbox, messenger
        self._on_change, self._on_result, self._on_stored = on_change, on_result, on_stored
        self._on_absent, self._on_abandon = on_absent, on_abandon
        self._event_log, self._limits = log, limits
        self._snapshot, self._may_pause = snapshot, may_pause
        self._recorder = Recorder(clock, store, limits, profiles, outbox, match, seating.seats)
        self._absences = Absences(match, seating, timers, limits, self._log, on_change, on_absent)
        self._driver = Driver(
            match,
            seating,
            timers,
            boundary,
            outbox,
            messenger,
            self._recorder,
            self._absences,
            self._log,
            on_change=on_change,
            on_progress=self.review,
            on_over=self._finish,
            clock=clock,
            limits=limits,
            ticker=ticker,
            bots=bots,
            random=random,
            epoch=next(epochs),
        )
        self.catch_up = self._driver.catch_up
        self.show, self.show_all = self._driver.show, self._driver.states.show_all

    @property
    def number(self) -> int:
        return self._recorder.number

    @property
    def paused(self) -> bool:
        return self._seating.on_hold or (self.match.ticking and not self._absences.running)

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

    def returned(self, seat: int) -> None:
        self._seating.seats[seat].lapses = 0
        self._absences.returned(seat)
        self._driver.returned(seat)

    def heard_from(self, index: int) -> bool:
        """Its player has done something. True if that takes the seat back from a bot."""
        seat = self._seating.seats[index]
        seat.lapses = 0
        if not seat.stand_in or seat.member is None:
            return False
        self.returned(index)
        if news := seat.take_news("While you were away,"):
            self._messenger.send(seat.member, news)
        self._on_change()
        return True

    def handle(self, seat: int, request: r.AnyRequest) -> None:
        if isinstance(request, r.Pause):
            self._pause(seat, request.paused)
        else:
            self._driver.handle(seat, request)

    def dropped(self, seat: int) -> None:
        self._absences.dropped(seat)

    def shorten_countdown(self, seconds: float) -> None:
        self._absences.countdown = seconds

    def join(self, index: int) -> None:
        """A newcomer to a drop-in match has been given this seat."""
        seat = self._seating.seats[index]
        member = seat.member
        assert member is not None and index == self.match.lineup.next_seat
        self._log("match.joined", **seat.log_fields, seat=index)
        self._driver.reseat(index)
        player = arrival(self.match.game, seat)
        self._driver.change_seats(partial(self.match.join, player), self._snapshot())
        if self.match.ticking and not self._driver.stopped:
            self.show(member)

    def keep_profile(self, index: int) -> None:
        """Its player is about to depart."""
        self._recorder.keep([take_profile(self.match, index, self._seating.seats[index])])

    def save_profiles(self) -> None:
        """The match is about to be abandoned."""
        if self.match.game.profile is not None:
            self._keep_profiles()
            self._recorder.save(room=replace(self._snapshot(), closed=True))

    def depart(self, index: int, address: str | None = None) -> None:
        """A drop-in match frees the seat. In any other it forfeits, and a bot may play it on."""
        match, seat = self.match, self._seating.seats[index]
        event = "match.left" if match.game.drop_in else "match.forfeited"
        self._log(event, **{**seat.log_fields, "address": address}, seat=index)
        if not match.game.drop_in:
            seat.stand_in = True
            self._driver.change_seats(partial(self._forfeit, index))
        elif self._seating.players:
            self._seating.free(index)
            self._absences.freed(index)
            self._driver.reseat(index)
            self._driver.change_seats(partial(match.leave, index), self._snapshot())
        else:
            self._on_abandon("its last player left")

    def forfeit_absent(self) -> None:
        """The last to stay is going too. Whoever was replaced by a bot went first, and loses."""
        replaced = [seat for seat in self._seating.seats if seat.stand_in and not seat.connected]
        absent = [seat.member for seat in replaced if seat.member]
        if len(absent) < len(self._seating.players) and self.match.game.rated:
            for member in absent:
                if not self._driver.stopped:
                    self._on_absent(member, "did not come back")

    def review(self) -> None:
        """Someone came or went, or the store's health changed."""
        self._absences.review(may_move=not (self._outbox.troubled or self.frozen))
        if self._seating.deserted:
            self._timers.start(_DESERTED, self._limits.deserted_seconds, self._give_up)
        else:
            self._timers.cancel(_DESERTED)
        self._driver.proceed()

    def stop(self) -> None:
        self._driver.stop()
        self._absences.stop()
        self._timers.cancel(_DESERTED)
        self._timers.cancel(_TOO_LONG)

    def suspend(self) -> None:
        self.catch_up()
        if not self._driver.stopped:
            self.stop()
            self._recorder.save()

    def _pause(self, index: int, paused: bool) -> None:
        if not self._may_pause():
            raise Refusal(Code.NO_PAUSE, "Only someone who plays alone, or with bots, may pause.")
        if (seat := self._seating.seats[index]).paused != paused:
            seat.paused = paused
            self._log("match.paused", **seat.log_fields, paused=paused)
            self._recorder.save()
        self._on_change()
        self.show_all()

    def _forfeit(self, index: int) -> Story:
        story = self.match.forfeit(index)
        if self.match.result is None and not self._seating.players:
            self.match.end_early()
        return story

    def _keep_profiles(self) -> None:
        for index in range(len(self._seating.seats)):
            self.keep_profile(index)

    def _finish(self) -> None:
        match, seats = self.match, self._seating.seats
        outcome = results.outcome_of(match, seats, self._recorder.seconds)
        # Everything that the game can spoil comes before anything is changed.
        states, members = self._driver.states.for_all(), dict(self._seating.members)
        last = last_match.keep(self.number, match, seats, outcome.results)
        self._keep_profiles()
        self.stop()
        self._recorder.close(self._on_result(outcome, last), outcome)
        self._outbox.then(lambda: self._on_stored(last, self.number, self._recorder.results))
        self._outbox.then(partial(self._log_result, outcome))
        for member, state in states.items():
            self._messenger.send(member, state)
            self._messenger.send_later(member, partial(self._over, members[member]))
        self._on_change()

    def _over(self, seat: int | None) -> bytes:
        return codec.encode(MatchOver(self.number, self._recorder.results, seat))

    def _limit_time(self) -> None:
        left = max(0, self._limits.match_seconds - self._recorder.seconds)
        self._timers.start(_TOO_LONG, left, self._time_is_up)

    def _time_is_up(self) -> None:
        self._messenger.broadcast(Notice("The match has reached the server's time limit."))
        self._end_early("it reached the time limit")

    def _give_up(self) -> None:
        """With no result, a leaver would escape their loss, and a spectator lose the room."""
        self.forfeit_absent()
        if self._driver.stopped:
            return
        if self.match.forfeits or (self._seating.spectators and not self.match.game.drop_in):
            self._end_early("none of its players came back")
        else:
            self._on_abandon("none of its players came back")

    def _end_early(self, reason: str) -> None:
        self._log("match.ended_early", reason=reason)
        self.match.end_early()
        self._finish()

    def _log(self, event: str, **fields: object) -> None:
        about = {"game": self.match.game.name, "room": self._code, "match": self.number}
        self._event_log.info(event, **about, **fields)

    def _log_result(self, outcome: Outcome) -> None:
        places = results.in_words(outcome)
        self._log("match.over", results=places, steps=outcome.steps, seconds=outcome.seconds)
