"""A match in a room, from its first state to its result.

`Turns` drives it while the rules ask, and `RealTime` while they tick; a game may do both.
`Presence` says whether it may move at all.
"""

from functools import partial
from typing import TYPE_CHECKING

from twistedgames.api import Over
from twistedgames.engine.match import AnyMatch, Match
from twistedgames.server.ports.store import Outcome, SavedMatch
from twistedgames.server.room import statistics as tally
from twistedgames.server.room.absences import Presence
from twistedgames.server.room.realtime import RealTime
from twistedgames.server.room.recorder import Recorder
from twistedgames.server.room.turns import Turns
from twistedgames.server.sessions.session import Session
from twistedgames.wire import codec
from twistedgames.wire.replies import MatchOver, Result, State

if TYPE_CHECKING:
    from twistedgames.server.room.room import Room

SEED_BYTES = 16
_TOO_LONG = "too long"


class Table:
    def __init__(self, room: "Room", match: AnyMatch) -> None:
        self.room = room
        self.match = match
        self.seats = room.seating.seats
        self.stopped = False
        self.recorder = Recorder(room.resources, room.outbox, match)
        self.presence = Presence(self)
        self.turns = Turns(self)
        self.realtime = RealTime(self)
        room.table = self

    @classmethod
    def open(cls, room: "Room") -> None:
        """Start a match for the room's seats."""
        seed = room.resources.entropy.randbytes(SEED_BYTES)
        table = cls(room, Match(room.game, len(room.seating.seats), room.options, seed))
        table._limit_time()
        table.recorder.open(saved := room.snapshot(), seed)
        players = ", ".join(seat.name for seat in table.seats)
        options = ", ".join(f"{name}={value}" for name, value in saved.options.items()) or None
        room.outbox.then(partial(table.log, "match.started", players=players, options=options))
        room.changed()
        if result := table.match.result:
            table._finish(result)
        else:
            table.show_all()

    @classmethod
    def recover(cls, room: "Room", match: AnyMatch, stored: SavedMatch) -> None:
        table = cls(room, match)
        table.recorder.carry_on(stored)
        table._limit_time()
        table.presence.recovered()
        table.log("match.recovered", step=match.step)

    @property
    def paused(self) -> bool:
        return self.match.ticking and not self.presence.running

    def log(self, event: str, **fields: object) -> None:
        room = self.room
        about = {**room.log_fields, "match": self.recorder.number}
        room.resources.log.info(event, **about, **fields)

    def show(self, member: Session) -> None:
        self.room.send(member, codec.encode(self._state(member.seat)))

    def show_all(self) -> None:
        for_spectators = codec.encode(self._state(None)) if self.room.seating.spectators else b""
        for member in self.room.seating.members:
            if member.seat is None:
                self.room.send(member, for_spectators)
            else:
                self.show(member)

    def stepped(self, *, was_ticking: bool) -> None:
        """The rules took a step that must not be lost or missed."""
        if result := self.match.result:
            self._finish(result)
            return
        self.recorder.save()
        self.show_all()
        if self.match.ticking != was_ticking:
            self.room.changed()
        else:
            self._proceed()

    def returned(self, seat: int) -> None:
        self.presence.returned(seat)
        self.realtime.forget_inputs(seat)

    def forfeit(self, seat: int, address: str | None = None) -> None:
        """A bot plays the seat on, if enough others remain and one of them is a player."""
        about = {**self.seats[seat].log_fields, "address": address}
        self.log("match.forfeited", **about, seat=seat)
        self.seats[seat].stand_in = True
        self.match.forfeit(seat)
        if not self.room.seating.players:
            for other in range(len(self.seats)):
                if other not in self.match.forfeits and self.match.result is None:
                    self.match.forfeit(other)
        if result := self.match.result:
            self._finish(result, tell_room=False)
        else:
            self.recorder.save()

    def review(self) -> None:
        """Someone came or went, or the store's health changed."""
        self.presence.review()
        self._proceed()

    def stop(self) -> None:
        self.stopped = True
        self._proceed()
        self.presence.stop()
        self.room.scope.cancel(_TOO_LONG)

    def _limit_time(self) -> None:
        room = self.room
        left = max(0, room.resources.limits.match_seconds - self.recorder.seconds)
        room.scope.alarm(_TOO_LONG, left, partial(room.close, "the match ran past the time limit"))

    def _proceed(self) -> None:
        self.realtime.regroup()
        running = self.presence.running and not self.stopped
        if not running or not self.match.ticking:
            self.realtime.halt()
        if not running or self.match.ticking:
            self.turns.halt()
        if not running:
            return
        if self.room.outbox.holding:
            # No clock runs and no bot moves before the players have seen the position.
            self.room.outbox.then(self._proceed)
        elif self.match.ticking:
            self.realtime.run()
        else:
            self.turns.run()

    def _state(self, seat: int | None) -> State:
        match = self.match
        view = codec.embed(match.view(seat))
        if match.result is not None:
            return State(match.step, view, None)
        if match.ticking:
            return State(match.step, view, None, acks=self.realtime.acks, epoch=self.realtime.epoch)
        waiting = match.waiting
        ask = match.ask if seat in waiting else None
        answer = None if seat is None else match.sealed.get(seat)
        return State(match.step, view, ask, waiting, self.turns.seconds_left, answer)

    def _finish(self, over: Over, *, tell_room: bool = True) -> None:
        room = self.room
        results = [
            Result(index, seat.name, over.ranks[index], over.scores[index], seat.left)
            for index, seat in enumerate(self.seats)
        ]
        outcome = Outcome(results, self.match.step, self.recorder.seconds)
        # Everything that the game can spoil comes before anything is changed.
        farewells = {
            member: (member.seat, codec.encode(self._state(member.seat)))
            for member in room.seating.members
        }
        self.stop()
        room.table, room.over = None, True
        room.tally = tally.add_match(room.tally, self.seats, outcome)
        for seat in tuple(self.seats):
            seat.ready, seat.stand_in = seat.level is not None, False
            if seat.left:
                room.seating.remove(seat)
        self.recorder.close(room.snapshot(), outcome)
        room.outbox.then(partial(self._log_result, outcome))
        for member, (index, state) in farewells.items():
            member.missed_result = member.connection is None
            room.send(member, state)
            room.send_later(member, partial(self._over, results, index))
        if tell_room:
            room.changed()

    def _over(self, results: list[Result], seat: int | None) -> bytes:
        return codec.encode(MatchOver(self.recorder.number, results, seat))

    def _log_result(self, outcome: Outcome) -> None:
        places = (
            f"{result.rank}. {result.name} ({result.score}{', forfeit' * result.forfeit})"
            for result in sorted(outcome.results, key=lambda result: result.rank)
        )
        self.log(
            "match.over", results="; ".join(places), steps=outcome.steps, seconds=outcome.seconds
        )
