"""One tournament: the way in to it, its saving, and what its followers are told.

It is stored as a room that has no seats, so it has a room's code, recovery and failover. Like a
room it saves, and then sends.
"""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Protocol

from msgspec import convert
from msgspec.structs import replace
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

from twistedgames.api import AnyGame
from twistedgames.server.boundary import FailureBoundary
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.ports.archive import record_of
from twistedgames.server.ports.store import SavedRoom, Store
from twistedgames.server.room.outbox import Outbox
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.session import Session
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.server.timing.timers import Timers
from twistedgames.server.timing.waiters import Waiters
from twistedgames.server.tournament.announcer import Announcer
from twistedgames.server.tournament.description import describe
from twistedgames.server.tournament.match_rooms import MatchRooms
from twistedgames.server.tournament.state import TournamentState
from twistedgames.wire import codec
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.options import public_options
from twistedgames.wire.replies import Error, TournamentInfo, TournamentSummary

# A larger tournament gathers its changes for a moment, since each is worked out in full.
SMALL = 16
GATHER_SECONDS = 0.5
# And so does a small one, once it has had a burst of them.
UPDATES_PER_SECOND, UPDATE_BURST = 4, 100
_UPDATE = "update"
_EXPIRY = "expiry"
_WITHDRAWN = codec.encode(Error(Code.ROOM_CLOSED, "You are no longer in this tournament."))


class TournamentOwner(Protocol):
    def followers(self, tournament: "Tournament") -> list[Session]:
        """Those who are connected."""

    def tournament_changed(self, tournament: "Tournament") -> None: ...

    def tournament_closed(self, tournament: "Tournament") -> None: ...


class Tournament:
    def __init__(
        self,
        owner: TournamentOwner,
        game: AnyGame,
        saved: SavedRoom,
        *,
        clock: IReactorTime,
        log: EventLog,
        limits: Limits,
        store: Store,
        new_match_rooms: Callable[..., MatchRooms],
    ) -> None:
        assert saved.tournament is not None
        self.game, self.code, self.private = game, saved.code, saved.private
        self._owner, self._saved = owner, saved
        self._clock, self._rate = clock, RateLimit()
        self._event_log, self._limits, self._store = log, limits, store
        self._options = public_options(convert(saved.options, game.options))
        self._boundary = FailureBoundary(self._fail)
        self._timers = Timers(clock, self._boundary)
        self._outbox = Outbox(clock, self._boundary, self._store_trouble)
        self._state = TournamentState(saved.tournament, game.seats[0])
        self._match_rooms = new_match_rooms(
            game,
            saved,
            self._state,
            self._timers,
            self._outbox,
            log=self._log,
            on_change=self._changed,
        )
        self._askers: list[Session] = []
        self._announcer = Announcer(self._timers, partial(owner.followers, self))
        self._next_update = Waiters()
        # What a cluster needs in order to move it, as it does a room.
        self.flushed, self.stall = self._outbox.flushed, self._outbox.stall
        self.discard_writes = self._outbox.abandon

    @property
    def closed(self) -> bool:
        return self._timers.closed

    @property
    def saving(self) -> bool:
        return self._outbox.holding > 0

    @property
    def log_fields(self) -> dict[str, object]:
        return {"game": self.game.name, "tournament": self.code}

    @property
    def rooms(self) -> list[Room]:
        return list(self._match_rooms.open.values())

    @property
    def still_in(self) -> set[int]:
        return self._state.still_in

    @property
    def awaited_rooms(self) -> list[str]:
        """The codes of those whose results it lacks."""
        return [each.room for each in self._state.saved.pairings.values() if each.room]

    @property
    def people(self) -> list[int]:
        """The organiser, and the entrants who have not withdrawn."""
        saved = self._state.saved
        return [saved.organiser, *(each.player for each in saved.entrants if not each.withdrawn)]

    @property
    def summary(self) -> TournamentSummary:
        saved = self._state.saved
        about = (saved.format, self._state.phase, saved.organiser_name, len(saved.entrants))
        return TournamentSummary(self.code, self.game.name, *about)

    def save(self, write: Callable[[], Awaitable[object]]) -> None:
        self._outbox.save(write)

    def told(self) -> Deferred[None]:
        """Fires once those who asked have heard of every change so far."""
        if self._timers.remaining(_UPDATE) is None:
            return self._outbox.told()
        return self._next_update.wait().addCallback(lambda _: self._outbox.told())

    async def resume(
        self, wait_for_room: Callable[[str], Awaitable[object]], gone: Iterable[int] = ()
    ) -> None:
        """It has been recovered. Carry on once each of its rooms is back, or known to be lost.

        Entrants who have `gone` to another node are withdrawn.
        """
        for code in self.awaited_rooms:
            await wait_for_room(code)
        if not self.closed:
            with self._boundary:
                self._log("tournament.recovered", entrants=len(self._state.saved.entrants))
                self._match_rooms.take_over()
                for player in sorted(self.still_in.intersection(gone)):
                    self._withdraw(str(player), by=player)
                self._update()

    def show(self, session: Session) -> None:
        """To a follower who has just come, or asked. An entrant whose match is due is seated."""
        self._askers.append(session)
        self._changed()

    def rename(self, player: int, name: str) -> None:
        before = self._state.saved
        self._state.rename(player, name)
        if self._state.saved is not before:
            self._changed()

    def follower_left(self) -> None:
        self._watch_expiry()

    def room_changed(self, room: Room) -> None:
        with self._boundary:
            self._match_rooms.room_changed(room)

    def enter(self, session: Session, rating: int) -> None:
        if self._state.seed_of(session.player) is None:
            self._state.enter(session.player, session.name, rating, self._limits.entrants)
            self._log("tournament.entered", **session.log_fields)
            self._changed()

    def handle(self, session: Session, request: r.AnyRequest) -> None:
        state = self._state
        own = isinstance(request, r.Withdraw) and request.member in (None, str(session.player))
        if not own and session.player != state.saved.organiser:
            raise Refusal(Code.NOT_HOST, "Only the tournament's organiser may do that.")
        match request:
            case r.Start():
                state.start()
                self._log("tournament.started", entrants=len(state.saved.entrants))
            case r.Withdraw():
                self._withdraw(request.member or str(session.player), by=session.player)
            case r.Correct():
                state.correct(state.find(request.match), request.order, drawn=request.draw)
                self._log(
                    "tournament.corrected", number=request.match, order=" ".join(request.order)
                )
            case r.ReplayMatch():
                state.reopen(state.find(request.match))
                self._log("tournament.replayed", number=request.match)
            case r.Cancel():
                self.close("its organiser cancelled it")
        self.show(session)

    def close(self, reason: str) -> None:
        if self.closed:
            return
        self._log("tournament.closed", reason=reason)
        farewell = self.farewell(reason)
        rooms, followers = self.rooms, self._owner.followers(self)
        self.suspend()
        for room in rooms:
            room.close("its tournament has closed")
        # Its rooms go first: in a cluster they are found through it.
        self._outbox.save(lambda: gatherResults([room.flushed() for room in rooms]))
        self._outbox.save(partial(self._store.drop_room, self.code))
        for session in followers:
            self._outbox.then(partial(session.send, farewell))
        self._owner.tournament_closed(self)

    def suspend(self) -> None:
        """Stop, and save what has changed."""
        if not self.closed:
            self._save()
            self._timers.close()
            self._next_update.wake()

    def surrender(self) -> None:
        """Stop without a word: it lives on at another node."""
        self._timers.close()
        self._next_update.wake()

    def farewell(self, reason: str) -> TournamentInfo:
        return replace(self._describe(), closed=True, reason=reason)

    def _withdraw(self, member: str, by: int) -> None:
        if (seed := self._state.seed_of(member)) is None:
            raise Refusal(Code.NO_SEAT, "That player is not in this tournament.")
        entrant = self._state.saved.entrants[seed]
        self._state.withdraw(seed)
        self._log("tournament.withdrew", player=entrant.player, name=entrant.name, by=by)
        for room in self.rooms:
            for player in [each for each in room.players if each.player == entrant.player]:
                if room.match is not None:
                    room.leave(player, "withdrew from the tournament")
                    if player.connection is not None:
                        player.connection.deliver(_WITHDRAWN)
        for match in self._state.matches:
            waits = (
                match.pairing
                and match.pairing.room
                and self._match_rooms.wait_of(match.pairing.room)
            )
            if waits and match.ranks is None and seed in match.entrants:
                self._state.reopen(match)

    def _changed(self) -> None:
        if self._timers.remaining(_UPDATE) is None:
            gather = GATHER_SECONDS * (len(self._state.saved.entrants) > SMALL)
            wait = self._rate.spend(self._clock.seconds(), UPDATES_PER_SECOND, UPDATE_BURST, 1)
            self._timers.start(_UPDATE, max(gather, wait), self._update)

    def _update(self) -> None:
        due = self._state.name_rooms(self.code)
        askers, self._askers = self._askers, []
        self._owner.tournament_changed(self)
        self._save()
        self._outbox.then(partial(self._tell, codec.encode(self._describe()), askers))
        self._match_rooms.claim(due)
        self._outbox.then(self._review)
        self._next_update.wake()

    def _save(self) -> None:
        if self._saved.tournament is self._state.saved:
            return
        self._saved = replace(self._saved, tournament=self._state.saved)
        if self._state.phase == "over":
            result = self._describe()
            # First, so that a crash between the two leaves this to be done again.
            self._outbox.save(partial(self._store.keep_tournament, self._state.saved.token, result))
            winner = record_of(0, 0, result).winner
            self._outbox.then(partial(self._log, "tournament.over", winner=winner))
        self._outbox.save(partial(self._store.save_room, self._saved))

    def _tell(self, message: bytes, askers: list[Session]) -> None:
        self._announcer.publish(message, askers, self._state.saved.organiser)
        for session in askers:
            if session.connection is not None and not self.closed:
                self._match_rooms.call(session)

    def _review(self) -> None:
        if not self.closed and self._saved.tournament is self._state.saved:
            self._match_rooms.review()
            self._watch_expiry()

    def _watch_expiry(self) -> None:
        """Once begun it runs to its end, since those who stay away lose."""
        phase = self._state.phase
        attended = any(not each.screen for each in self._owner.followers(self))
        if phase == "over" or (phase == "waiting" and not attended):
            reason = "it is over" if phase == "over" else "nobody came back to it"
            self._timers.start(
                _EXPIRY, self._limits.tournament_seconds, partial(self.close, reason)
            )
        else:
            self._timers.cancel(_EXPIRY)

    def _describe(self) -> TournamentInfo:
        state = self._state
        return describe(
            self._saved, state.saved, state.matches, self._options, self._match_rooms.wait_of
        )

    def _log(self, event: str, **fields: object) -> None:
        self._event_log.info(event, **self.log_fields, **fields)

    def _fail(self, failure: Failure) -> None:
        self._event_log.failure("tournament.failed", failure, **self.log_fields)
        self.close("the server has a bug, which is in its log")

    def _store_trouble(self, cause: str | None) -> None:
        if cause is not None:
            self._event_log.error("store.failed", **self.log_fields, cause=cause)
