"""The rooms in which a tournament's matches are played: opening, filling and closing them."""

from collections.abc import Callable, Sequence
from functools import partial

from attrs import Factory, define
from msgspec.structs import replace
from twisted.internet.defer import Deferred, gatherResults

from twistedgames.api import AnyGame
from twistedgames.server.codes import tournament_of
from twistedgames.server.limits import Limits
from twistedgames.server.lobby.open_rooms import OpenRooms
from twistedgames.server.ports.store import SavedRoom, Store
from twistedgames.server.room.outbox import Outbox
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.sessions.session import Session
from twistedgames.server.timing.timers import Timers
from twistedgames.server.tournament.progress import Progress
from twistedgames.server.tournament.state import TournamentState
from twistedgames.wire.errors import Refusal

# How long a room shows its result before it closes.
RESULT_SECONDS = 15
_NOT_NEEDED = "its tournament no longer needs this match"


@define(eq=False)
class MatchRooms:
    _game: AnyGame
    _template: SavedRoom
    """The tournament's own code, game and options."""
    _state: TournamentState
    _timers: Timers
    _outbox: Outbox
    _limits: Limits
    _store: Store
    _roster: Roster
    _rooms: OpenRooms
    _seat: Callable[[Session, Room], None]
    _log: Callable[..., None]
    _on_change: Callable[[], None]
    open: dict[str, Room] = Factory(dict)

    def wait_of(self, code: str) -> float | None:
        """Seconds until those who have not turned up lose; None once its match has begun."""
        if (room := self.open.get(code)) is not None and (room.match or room.saved.last_match):
            return None
        return self._timers.remaining(code) or self._limits.turn_up_seconds

    def take_over(self) -> None:
        """After a recovery: what became of each room meanwhile?"""
        own = self._template.code
        self.open = {code: room for code, room in self._rooms.items() if tournament_of(code) == own}
        for match in self._state.matches:
            if match.pairing and match.pairing.room and match.pairing.room not in self.open:
                self._state.reopen(match)
        for room in self.open.values():
            self._count_result(room)

    def claim(self, matches: Sequence[Progress]) -> None:
        """These matches have just been given codes, which the store has been told of."""
        rooms = [self._room_for(match) for match in matches]

        def claim_all() -> Deferred[list[bool]]:
            # A code that is taken was taken by an earlier try of this.
            claims = [Deferred.fromCoroutine(self._store.claim_room(room)) for room in rooms]
            return gatherResults(claims, consumeErrors=True)

        if rooms:
            self._outbox.save(claim_all)
            self._outbox.then(partial(self._add, rooms))

    def review(self) -> None:
        """All that the tournament knows is saved. Close the rooms that it no longer needs."""
        wanted = {
            match.pairing.room for match in self._state.matches if match.due and match.pairing
        }
        for code, room in tuple(self.open.items()):
            if code not in wanted and room.saved.last_match:
                close = partial(room.close, "its match has been played")
                self._timers.start((code, "shown"), RESULT_SECONDS, close)
            elif code not in wanted:
                room.close(_NOT_NEEDED)
        for code, room in tuple(self.open.items()):
            if code in wanted and room.phase == "waiting":
                self._timers.start(code, self._limits.turn_up_seconds, partial(self._give_up, room))

    def call(self, session: Session) -> None:
        """Seat this player, if a room is waiting for them."""
        for room in tuple(self.open.values()):
            waits = room.phase == "waiting" and session.player in (room.saved.invited or ())
            if (
                waits
                and self._state.due_in(room.code)
                and not (session.room is room and session.seat is not None)
            ):
                # Only a corrected result calls someone who is playing.
                if session.room is not None and session.playing and session.room.code in self.open:
                    session.room.close(_NOT_NEEDED)
                if not session.playing:
                    self._seat(session, room)

    def room_changed(self, room: Room) -> None:
        if room.closed:
            self._timers.cancel(room.code)
            self.open.pop(room.code, None)
        else:
            self.open[room.code] = room
        if room.closed or room.phase == "over":
            room.flushed().addCallback(
                lambda _: self._timers.start(room, 0, partial(self._ended, room))
            )
        elif room.match is not None and self._timers.remaining(room.code) is not None:
            self._timers.cancel(room.code)
            self._on_change()

    def _room_for(self, match: Progress) -> SavedRoom:
        assert match.pairing is not None and match.pairing.room is not None
        players = [self._state.saved.entrants[seed].player for seed in match.players]
        # So that the same player does not start every replay.
        first = match.pairing.replays % len(players)
        invited = players[first:] + players[:first]
        return replace(self._template, code=match.pairing.room, tournament=None, invited=invited)

    def _add(self, rooms: Sequence[SavedRoom]) -> None:
        if self._timers.closed:
            return
        for saved in rooms:
            self.open[saved.code] = room = self._rooms.add(self._game, saved)
            self._log("tournament.match_due", room=room.code)
        self._on_change()
        for player in [player for saved in rooms for player in saved.invited or ()]:
            if (session := self._roster.find(player)) and session.connection:
                self.call(session)

    def _ended(self, room: Room) -> None:
        self._count_result(room)
        # If it closed with no result, all its players vanished, or its game failed.
        match = self._state.due_in(room.code) if room.closed else None
        if match and not self._state.replay(match, "abandoned", self._limits.tournament_replays):
            self._state.walk_over(match, match.players)
        self._on_change()

    def _count_result(self, room: Room) -> None:
        if (last := room.saved.last_match) is None or (
            match := self._state.due_in(room.code)
        ) is None:
            return
        entrants, by_seat = self._state.saved.entrants, {each.seat: each for each in last.results}
        seats = {seed: last.seats.get(entrants[seed].player) for seed in match.players}
        results = {seed: by_seat[seat] for seed, seat in seats.items() if seat is not None}
        # A stand-in's win is nobody's, so those who played to the end come first.
        order = {seed: (each.seat in last.given_over, each.rank) for seed, each in results.items()}
        ranks = {
            seed: 1 + sum(each < own for each in order.values()) for seed, own in order.items()
        }
        scores = {seed: result.score for seed, result in results.items()}
        self._state.played(match, ranks, scores, last.number, self._limits.tournament_replays)
        self._log("tournament.result", room=room.code, match=last.number)

    def _give_up(self, room: Room) -> None:
        if room.phase != "waiting" or (match := self._state.due_in(room.code)) is None:
            return
        try:
            self._rooms.require_may_start(room)
        except Refusal:
            # They could not have said that they were ready, so the wait begins again.
            self._on_change()
            return
        here = {seat.player for seat in room.seats if seat.ready and seat.connected}
        present = [
            seed for seed in match.players if self._state.saved.entrants[seed].player in here
        ]
        if match.worth_playing(len(present), self._state.least):
            room.start_without_the_rest()
        else:
            self._state.walk_over(match, present)
            self._log("tournament.walkover", room=room.code, present=len(present))
        self._on_change()
