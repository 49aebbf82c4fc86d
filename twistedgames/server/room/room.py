"""A room: the one way in to its members, its ready check and its match.

Every method that changes it is an `@entrance`, so a game's exception closes this room and nothing
else. The parts are given what they use, and report back through callbacks.
"""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from functools import partial, wraps
from typing import Concatenate, ParamSpec, Protocol

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

from twistedgames.api import AnyGame
from twistedgames.engine.match import AnyMatch, Match
from twistedgames.server.boundary import OverLimit, Stuck
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.ports.store import LastMatch, Outcome, SavedMatch, SavedRoom, Store
from twistedgames.server.room import last_match, statistics, teams
from twistedgames.server.room.group.chat import RoomChat
from twistedgames.server.room.group.host import Moderator, refusal_to_enter
from twistedgames.server.room.group.queue import SeatQueue
from twistedgames.server.room.invited import InvitedCheck
from twistedgames.server.room.match.runner import MatchRunner
from twistedgames.server.room.member import Member
from twistedgames.server.room.messenger import Messenger
from twistedgames.server.room.news import RoomNews
from twistedgames.server.room.outbox import Outbox
from twistedgames.server.room.profiles import Profiles, arrival
from twistedgames.server.room.ready_check import ReadyCheck
from twistedgames.server.room.seating import Seat, Seating
from twistedgames.server.room.state import RoomState
from twistedgames.server.room.time_share import Processor, TimedBoundary
from twistedgames.server.timing.timers import Timers
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Error, Notice, Phase, RoomInfo, RoomSummary

P = ParamSpec("P")

_STORE_AWAY = "The server cannot save at the moment. Play goes on as soon as it can."
_STORE_BACK = "The server can save again."
_WATCHING = "You are watching. Join the room to play."
_QUEUING = "You are waiting for your turn to play."


class RoomOwner(Protocol):
    def room_changed(self, room: "Room") -> None: ...

    def room_closed(self, room: "Room") -> None: ...

    def member_left(self, member: Member) -> None: ...

    def find_game(self, name: str) -> tuple[AnyGame, object]: ...

    def require_may_start(self, room: "Room") -> None: ...

    def require_may_add_bot(self, room: "Room") -> None: ...


def entrance(
    method: Callable[Concatenate["Room", P], None],
) -> Callable[Concatenate["Room", P], None]:
    @wraps(method)
    def enter(room: "Room", /, *args: P.args, **kwargs: P.kwargs) -> None:
        with room._boundary:
            method(room, *args, **kwargs)

    return enter


class Room:
    def __init__(
        self,
        owner: RoomOwner,
        game: AnyGame,
        saved: SavedRoom,
        *,
        clock: IReactorTime,
        log: EventLog,
        limits: Limits,
        store: Store,
        profiles: Profiles,
        processor: Processor,
        log_chat: bool,
        new_seed: Callable[[], bytes],
        new_runner: Callable[..., MatchRunner],
    ) -> None:
        self.code, self.private = saved.code, saved.private
        self._owner, self._new_seed, self._new_runner = owner, new_seed, new_runner
        self._log, self._limits, self._store, self._profiles = log, limits, store, profiles
        self._boundary = TimedBoundary(
            self.code, clock, limits, processor, self._fail, self._slowed
        )
        self._timers = Timers(clock, self._boundary)
        self._outbox = Outbox(clock, self._boundary, self._store_trouble)
        self._seating = Seating()
        self._state = RoomState(game, saved, self._seating)
        self._messenger = Messenger(self._outbox, self._seating.members)
        self._news = RoomNews(clock, self._timers, self.members, self._messenger, self._describe)
        self._runner: MatchRunner | None = None
        parts = (self._state, self._seating, self._messenger)
        self._chat = RoomChat(clock, limits, *parts, self._member_log if log_chat else None)
        self._moderator = Moderator(
            *parts, self._member_log, lambda: bool(self._runner), self._changed, self._leave
        )
        self._queue = SeatQueue(
            self._state, self._seating, self._timers, limits, self._member_log, self._leave
        )
        self._ready_check = (InvitedCheck if saved.invited else ReadyCheck)(
            self._state,
            self._seating,
            self._timers,
            self._messenger,
            self._queue,
            limits,
            require_may_start=partial(owner.require_may_start, self),
            require_may_add_bot=partial(owner.require_may_add_bot, self),
            find_game=owner.find_game,
            on_new_game=self._game_changed,
            on_change=self._changed,
            on_start=self._start_match,
            on_absent=self._leave,
        )

    # What others may read.

    @property
    def game(self) -> AnyGame:
        return self._state.game

    @property
    def closed(self) -> bool:
        return self._timers.closed

    @property
    def match(self) -> AnyMatch | None:
        return self._runner.match if self._runner else None

    @property
    def phase(self) -> Phase:
        if self._runner is not None:
            return "paused" if self._runner.paused else "playing"
        return "over" if self._state.over else "waiting"

    @property
    def members(self) -> Mapping[Member, int | None]:
        """Each one's seat, or None for a spectator."""
        return self._seating.members

    @property
    def seats(self) -> Sequence[Seat]:
        return self._seating.seats

    @property
    def players(self) -> Sequence[Member]:
        return self._seating.players

    @property
    def queue(self) -> Sequence[Member]:
        return self._seating.queue

    @property
    def spectators(self) -> int:
        return self._seating.spectators

    @property
    def saved(self) -> SavedRoom:
        return self._state.saved

    @property
    def gathering(self) -> bool:
        return self._state.gathering

    @property
    def summary(self) -> RoomSummary | None:
        return self._state.summarise(self.phase)

    @property
    def log_fields(self) -> dict[str, object]:
        number = self._runner.number or None if self._runner else None
        return {"game": self.game.name, "room": self.code, "match": number}

    def refusal(self, member: Member) -> Refusal | None:
        """Why the host keeps them out, if so."""
        return refusal_to_enter(self._state, member)

    # Waiting for its writes, and adding to them.

    @property
    def saving(self) -> bool:
        """Its members are waiting to hear of something."""
        return self._outbox.holding > 0

    def told(self) -> Deferred[None]:
        """Fires once its members have been told, and it has rested if it is over its share."""
        return self._outbox.told().addCallback(lambda _: self._boundary.rested())

    def rested(self) -> Deferred[None]:
        return self._boundary.rested()

    def flushed(self) -> Deferred[None]:
        return self._outbox.flushed()

    def save(self, write: Callable[[], Awaitable[object]], *, holds: bool = True) -> None:
        self._outbox.save(write, holds=holds)

    def load_profiles(self, members: Collection[Member]) -> None:
        """No match starts until they are here."""
        if self.game.profile is not None:
            self._ready_check.loading += 1
            self.save(partial(self._profiles.load_each, members, self.game))
            self._outbox.then(self._ready_check.loaded)

    def stall(self, cause: str, until: Callable[[], Awaitable[object]]) -> None:
        self._outbox.stall(cause, until)

    def discard_writes(self) -> None:
        self._outbox.abandon()

    # Members.

    @entrance
    def make_room(self) -> None:
        """In a full room of a drop-in game, a bot gives up its seat."""
        if self._runner is not None:
            self._runner.catch_up()
        bot = self._seating.last_bot
        if bot is None or len(self._seating.taken) < self.game.seats[-1]:
            return
        if self._runner is None:
            self._seating.remove(self.seats[bot])
        else:
            self._runner.depart(bot)

    @entrance
    def enter(self, member: Member, *, seated: bool, ready: bool = False) -> None:
        """Admit a player whom the lobby has checked, or move a member to or from a seat."""
        newcomer = member not in self.members
        seat = self._seating.admit(member, seated=seated, ready=ready)
        event = "room.joined" if seated else "room.watched"
        self._member_log(event, member, seat=seat)
        if self._runner is not None and seat is not None:
            teams.fill(self.game, self.seats)
            self._runner.join(seat)
        else:
            self._welcome(member)
        if newcomer:
            self._greet(member)

    @entrance
    def enqueue(self, member: Member) -> None:
        """Admit someone for whom there is no seat now."""
        newcomer = member not in self.members
        self._queue.add(member)
        self._welcome(member)
        if newcomer:
            self._greet(member)

    @entrance
    def remind(self, member: Member) -> None:
        """Answer a member who asks for the place that they already have."""
        self._news.tell(member)
        if self._runner is not None:
            self._runner.show(member)

    @entrance
    def returned(self, member: Member) -> None:
        """A member has a new connection."""
        index = self.members[member]
        seat = None if index is None else self.seats[index]
        if self._runner is None or index is None:
            self._seating.rename(member)
        else:
            self._runner.returned(index)
        self._welcome(member)
        if self._state.over or (seat and not seat.ready and self._played_last(member)):
            self._retell(member)
        if seat and (news := seat.take_news("While you were away,")):
            self._messenger.send(member, news)
        self._fill_running_match()

    @entrance
    def rename(self, member: Member) -> None:
        self._seating.rename(member)
        self._changed()

    @entrance
    def dropped(self, member: Member) -> None:
        """A member's connection is gone. A drop is not a leave: the seat is kept for a while."""
        if (seat := self.members[member]) is None and member not in self.queue:
            self._leave(member, "disconnected")
            return
        if self._runner is not None and seat is not None:
            self._runner.dropped(seat)
        self._changed(member if seat is None else None)

    @entrance
    def leave(self, member: Member, reason: str) -> None:
        """In a match this is a forfeit, unless it is a drop-in match."""
        self._leave(member, reason)

    @entrance
    def handle(self, member: Member, request: r.AnyRequest) -> None:
        """Carry out a member's request, or raise the `Refusal` for it."""
        if self._runner is not None:
            self._runner.catch_up()
        seat = self.members[member]
        if self._outbox.troubled and self._outbox.full:
            raise Refusal(Code.UNAVAILABLE, "The server cannot save at the moment.")
        back = self._runner is not None and seat is not None and self._runner.heard_from(seat)
        if isinstance(request, r.Say):
            self._chat.say(member, request.text)
        elif isinstance(request, r.Moderation):
            self._moderator.handle(member, request)
        elif isinstance(request, r.Arrangement) and (
            seat is not None or member is self._state.host
        ):
            if self._runner is not None:
                raise Refusal(Code.IN_MATCH, "That has to wait until the match is over.")
            self._ready_check.arrange(member, request)
        elif seat is None:
            raise Refusal(Code.NO_SEAT, _QUEUING if member in self.queue else _WATCHING)
        elif self._runner is None:
            self._ready_check.handle(seat, request)
        elif not (back and isinstance(request, r.Ready)):
            self._runner.handle(seat, request)

    # Its life.

    @entrance
    def recover(
        self,
        members: Mapping[int, Member],
        queue: Sequence[Member],
        running: tuple[AnyMatch, SavedMatch] | None,
    ) -> None:
        """`members` are by seat. A stored player who is not among them has moved elsewhere."""
        gone = self._seating.restore(
            self.saved.seats, members, running[0].forfeits if running else ()
        )
        self._queue.restore(queue)
        self._log.info("room.recovered", **self.log_fields, seats=len(self.seats))
        if running is not None:
            self._run(running[0]).carry_on(running[1])
        for seat in gone:
            if self._runner is not None:
                self._runner.depart(self.seats.index(seat))
            elif seat in self.seats:
                self._seating.remove(seat)
        self._changed()

    @entrance
    def start_without_the_rest(self) -> None:
        self._start_match()

    @entrance
    def shorten_countdown(self, seconds: float) -> None:
        if self._runner is not None:
            self._runner.shorten_countdown(seconds)

    @entrance
    def freeze(self, frozen: bool) -> None:
        """Stop its match's clocks and bots, or let them go on. For `twistedgames dev`."""
        if (runner := self._runner) is not None:
            runner.catch_up()
            runner.frozen = frozen
            self._changed()
            if runner is self._runner:
                runner.show_all()

    @entrance
    def close(self, reason: str, code: Code = Code.ROOM_CLOSED) -> None:
        if self.closed:
            return
        # Nothing else records that the last player of a drop-in match has left.
        holds = self._runner is not None and self.game.drop_in
        if self._runner is not None:
            if code is not Code.GAME_FAILED:
                self._runner.save_profiles()
            self._log.warn("match.abandoned", **self.log_fields, reason=reason)
            # If stopping raises, the boundary closes the room again, and that must get further.
            runner, self._runner = self._runner, None
            runner.stop()
        self._log.info("room.closed", **self.log_fields, reason=reason)
        self._timers.close()
        self._outbox.then(partial(self._evict, Error(code, f"The room has closed: {reason}.")))
        self._outbox.save(partial(self._store.drop_room, self.code), holds=holds)
        self._owner.room_closed(self)

    @entrance
    def suspend(self) -> None:
        """Stop, and save all that the next run needs to carry on."""
        if self._runner is not None:
            self._log.info("match.suspended", **self.log_fields)
            self._runner.suspend()
        self._timers.close()

    @entrance
    def surrender(self) -> None:
        """Stop, and let the members go without a word: the room lives on at another node."""
        if self._runner is not None:
            self._runner.stop()
        self._timers.close()
        self._let_go(tuple(self.members))

    def _changed(self, onlooker: Member | None = None) -> None:
        """Act on what has changed, save it, and tell the members. An `onlooker` came or went."""
        if self.closed:
            return
        if self._runner is None:
            self._queue.fill()
        self._queue.watch_absent()
        if self._runner is not None:
            self._runner.review()
            self._tell_members(onlooker)
        elif not self.players and not self.saved.invited and not self._pass_on():
            self.close("its last player left")
        else:
            start = self._ready_check.review()
            self._tell_members(onlooker)
            if start:
                self._start_match()

    def _pass_on(self) -> bool:
        if (host := self._ready_check.seat_a_spectator()) is not None:
            self._member_log("room.joined", host, seat=self.members[host])
            self._queue.watch_absent()
        return host is not None

    def _game_changed(self, host: Member) -> None:
        self._member_log("room.game_changed", host)
        self.load_profiles(self._seating.people)

    def _member_log(self, event: str, member: Member, **fields: object) -> None:
        self._log.info(event, **self.log_fields, **member.log_fields, **fields)

    def _greet(self, newcomer: Member) -> None:
        if self._state.over and newcomer in self.members and self.members[newcomer] is None:
            self._retell(newcomer)
        self._chat.greet(newcomer)

    def _played_last(self, member: Member) -> bool:
        return self._state.last_match is not None and member.player in self._state.last_match.seats

    def _retell(self, member: Member) -> None:
        if (last := self._state.last_match) is not None and last.number:
            for message in last_match.retell(last, member.player):
                self._messenger.send(member, message)

    def _tell_members(self, onlooker: Member | None) -> None:
        self._owner.room_changed(self)
        if (before := self.saved) != (saved := self._state.snapshot()):
            self._outbox.save(partial(self._store.save_room, saved))
        if onlooker is not None and (before.seats, before.host) == (saved.seats, saved.host):
            self._news.tell_soon(onlooker)
        else:
            self._news.tell_all()

    def _describe(self) -> RoomInfo:
        return self._state.describe(self.phase, (self._runner or self._ready_check).starts_in)

    def _welcome(self, member: Member) -> None:
        runner = self._runner
        self._changed(member if self.members[member] is None else None)
        if runner is not None and runner is self._runner:
            runner.show(member)

    def _start_match(self) -> None:
        self._dismiss(self._ready_check.close(), "was away when the match began")
        seed, players = self._new_seed(), [arrival(self.game, seat) for seat in self.seats]
        runner = self._run(Match(self.game, len(players), self._state.options, seed, players))
        runner.open(self._state.snapshot(), seed)

    def _run(self, match: AnyMatch) -> MatchRunner:
        self._runner = self._new_runner(
            match,
            self.code,
            self._seating,
            self._timers,
            self._boundary,
            self._outbox,
            self._messenger,
            snapshot=self._state.snapshot,
            may_pause=self._state.may_pause,
            on_change=self._changed,
            on_result=self._match_over,
            on_stored=self._state.complete_last_match,
            on_absent=self._leave,
            on_abandon=self.close,
        )
        return self._runner

    def _match_over(self, outcome: Outcome, last: LastMatch) -> SavedRoom:
        state = self._state
        self._runner, state.over, state.last_match = None, True, last
        state.statistics = statistics.add_match(state.statistics, self.seats, outcome)
        self._seating.reset_after_match()
        self._queue.next_turn()
        return state.snapshot()

    def _leave(self, member: Member, reason: str) -> None:
        if self._runner is not None:
            self._runner.catch_up()
        if self._runner and [each for each in self.players if each.connection] == [member]:
            self._runner.forfeit_absent()
        index, runner = self.members[member], None if self.closed else self._runner
        if index is not None and runner is not None:
            runner.keep_profile(index)
        self._dismiss([member], reason)
        if index is not None and runner is not None:
            runner.depart(index, member.address)
            self._fill_running_match()
            return
        if index is not None and not self.closed:
            self._seating.remove(self.seats[index])
        self._changed(member if index is None else None)

    @property
    def _open_seats(self) -> bool:
        """A drop-in match is running, and has room for another person."""
        running = self._runner is not None and self.game.drop_in and not self.closed
        return running and len(self.players) < self.game.seats[-1]

    def _fill_running_match(self) -> None:
        while self._open_seats and (waiting := self._queue.present()):
            self._drop_in(waiting[0])

    def _drop_in(self, member: Member) -> None:
        self.make_room()
        if self._open_seats:
            self.enter(member, seated=True)

    def _dismiss(self, members: Collection[Member], reason: str) -> None:
        for member in members:
            self._member_log("room.left", member, seat=self.members[member], reason=reason)
        self._let_go(members)

    def _let_go(self, members: Collection[Member]) -> None:
        for member in members:
            self._seating.let_go(member)
            self._messenger.forget(member)
            self._owner.member_left(member)

    def _evict(self, farewell: Error) -> None:
        self._messenger.broadcast_now(farewell)
        self._let_go(tuple(self.members))

    def _fail(self, failure: Failure) -> None:
        self._log.failure("game.failed", failure, **self.log_fields)
        # Any other exception's words could give a hidden card away.
        cause = (
            failure.value
            if isinstance(failure.value, OverLimit | Stuck)
            else "has a bug, which is in the server's log"
        )
        self.close(f"{self.game.title} {cause}", Code.GAME_FAILED)

    def _slowed(self) -> None:
        self._log.warn("room.slowed", **self.log_fields, limit=self._limits.room_load)
        self._messenger.broadcast(
            Notice(f"{self.game.title} needs more than its share of the server, so it runs slowly.")
        )

    def _store_trouble(self, cause: str | None) -> None:
        if cause is None:
            self._log.info("store.recovered", **self.log_fields)
        else:
            self._log.error("store.failed", **self.log_fields, cause=cause)
        self._messenger.broadcast_now(Notice(_STORE_BACK if cause is None else _STORE_AWAY))
        if (runner := self._runner) is not None and not self.closed:
            self._changed()
            if cause is None:
                runner.show_all()
