"""A room between matches: options, bots, who is ready, and when to start."""

from collections.abc import Callable
from functools import partial

from attrs import Factory, define

from twistedgames.api import AnyGame
from twistedgames.server.limits import Limits
from twistedgames.server.room import teams
from twistedgames.server.room.group.host import require_host
from twistedgames.server.room.group.queue import SeatQueue
from twistedgames.server.room.member import Member
from twistedgames.server.room.messenger import Messenger
from twistedgames.server.room.seating import Seat, Seating
from twistedgames.server.room.state import RoomState
from twistedgames.server.timing.timers import Timers
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Notice

_COUNTDOWN = "countdown"
_IDLERS = "idlers"
_INHERITED = Notice("The players have left, so this room is now yours.")


@define(eq=False)
class ReadyCheck:
    _state: RoomState
    _seating: Seating
    _timers: Timers
    _messenger: Messenger
    _queue: SeatQueue
    _limits: Limits
    _require_may_start: Callable[[], None]
    _require_may_add_bot: Callable[[], None]
    _find_game: Callable[[str], tuple[AnyGame, object]]
    """With the options that its rooms start with."""
    _on_new_game: Callable[[Member], None]
    _on_change: Callable[[], None]
    _on_start: Callable[[], None]
    _on_absent: Callable[[Member, str], None]
    loading: int = 0
    """How many reads of profiles are under way."""
    _lopsided: bool = False
    _passed_over: set[int | None] = Factory(set)
    """The players who have idled in a seat since the last match."""

    @property
    def starts_in(self) -> float | None:
        if (countdown := self._timers.remaining(_COUNTDOWN)) is not None or not self._enough():
            return countdown
        return self._timers.remaining(_IDLERS)

    def arrange(self, member: Member, request: r.Arrangement) -> None:
        """From a player, or from a host who is in the queue."""
        match request:
            case r.Configure():
                self._configure(member, request)
            case r.Start():
                self._start_now(member)
            case r.AddBot():
                self._add_bot(request.level)
            case r.RemoveBot():
                self._remove_bot(request.seat)

    def handle(self, seat: int, request: r.AnyRequest) -> None:
        match request:
            case r.Ready():
                self._set_ready(seat, request.ready)
            case r.ChooseTeam():
                seats = self._seating.seats
                teams.choose(self._state.game, seats, seats[seat], request.team)
                self._on_change()
            case r.Input() | r.Command(seq=int()):
                # After a match this is no mistake: they were on their way when it ended.
                if not self._state.statistics.matches:
                    raise Refusal(Code.NO_MATCH, "The match has not started.")
            case _:
                why = "The match is over." if self._state.over else "No match is running."
                raise Refusal(Code.NO_MATCH, why)

    def review(self) -> bool:
        """Bring the timers up to date, and say whether the match should start at once."""
        seats, wanted = self._seating.seats, self._state.game.seats
        self._watch_absent()
        self._watch_idlers()
        self._watch_sides()
        ready, enough = self._ready(), self._enough()
        if any(seat.member for seat in ready) and len(seats) < wanted[0]:
            # A rematch is wanted and lacks players, so quick match may bring some.
            self._state.over = False
        if self._state.gathering and enough and len(ready) < wanted[-1]:
            self._timers.start(_COUNTDOWN, self._limits.quick_seconds, self._countdown_over)
            return False
        self._timers.cancel(_COUNTDOWN)
        return enough and len(ready) == len(seats) and not self.loading and self._may_start()

    def loaded(self) -> None:
        self.loading -= 1
        if any(seat.member for seat in self._ready()):
            self._on_change()

    def close(self) -> list[Member]:
        """The match begins, and whoever is not ready watches. Returns those who are away."""
        self._timers.cancel(_COUNTDOWN)
        self._timers.cancel(_IDLERS)
        self._passed_over.clear()
        ready, away = self._ready(), []
        for seat in tuple(self._seating.seats):
            seat.by_quick_match, seat.untold = False, None
            if seat not in ready:
                if seat.member is not None and not seat.connected:
                    away.append(seat.member)
                self._unseat(seat)
        if self._state.statistics.matches and not self._state.game.cooperative:
            self._seating.rotate()
        teams.fill(self._state.game, self._seating.seats)
        self._state.over, self._state.last_match = False, None
        return away

    def seat_a_spectator(self) -> Member | None:
        """The last player has gone, and someone else takes the room over."""
        if (host := self._seating.heir) is not None:
            if len(self._seating.seats) >= self._state.game.seats[-1]:
                self._seating.remove(self._seating.seats[-1])
            self._seating.admit(host, seated=True, ready=False)
            self._messenger.send(host, _INHERITED)
        return host

    def _set_ready(self, seat: int, ready: bool) -> None:
        if ready:
            self._require_may_start()
        self._seating.seats[seat].ready = ready
        self._on_change()

    def _configure(self, host: Member, request: r.Configure) -> None:
        state, seats = self._state, self._seating.seats
        require_host(state, host, "change the options" if request.game is None else "change game")
        game, defaults = (None, None) if request.game is None else self._find_game(request.game)
        if game is not None and game.name != state.game.name:
            state.change_game(game, defaults, request.options, host.player)
            self._reset_for_new_game()
            self._on_new_game(host)
        elif state.configure(request.options, host.player):
            # The others agreed to the old options. A bot plays by any.
            for seat in seats:
                if seat.member is not None and seat.member is not host and not seat.member.bot:
                    seat.ready = False
        self._on_change()

    def _reset_for_new_game(self) -> None:
        """Bots, sides and readiness were for the old game."""
        self._timers.cancel(_IDLERS)
        for seat in tuple(self._seating.seats):
            seat.ready, seat.by_quick_match, seat.team = False, False, None
            if seat.level is not None:
                self._seating.remove(seat)
        self._queue.fit()
        self._messenger.broadcast(Notice(f"{self._state.game.title} is the next game."))

    def _add_bot(self, level: str | None) -> None:
        levels = list(self._state.game.bots)
        level = levels[0] if level is None else level.strip().lower()
        if level not in levels:
            known = f"The levels are: {', '.join(levels)}."
            raise Refusal(Code.UNKNOWN_LEVEL, f"There is no bot of level {level!r}. {known}")
        self._require_may_add_bot()
        self._seating.add_bot(level)
        self._on_change()

    def _remove_bot(self, index: int | None) -> None:
        seats = self._seating.seats
        bots = [seat for n, seat in enumerate(seats) if seat.level and index in (n, None)]
        if not bots:
            where = "this room" if index is None else f"seat {index}"
            raise Refusal(Code.NO_BOT, f"There is no bot of the server's in {where}.")
        self._seating.remove(bots[-1])
        self._on_change()

    def _start_now(self, host: Member) -> None:
        """The host starts with those who are ready."""
        game, own = self._state.game, [each for each in self._seating.seats if each.member is host]
        require_host(self._state, host, "start the match")
        self._require_may_start()
        if self.loading:
            raise Refusal(Code.UNAVAILABLE, "The players' profiles are still being read.")
        if len(ready := {*own, *self._ready()}) < (needed := game.seats[0]):
            raise Refusal(Code.TOO_FEW, f"{game.title} needs {needed} players who are ready.")
        if not teams.can_fill(game, ready):
            raise Refusal(Code.TOO_FEW, teams.EMPTY_SIDE)
        if not any(seat.member for seat in ready):
            raise Refusal(Code.TOO_FEW, "Nobody but bots is ready.")
        for seat in own:
            seat.ready = True
        self._on_start()

    def _watch_absent(self) -> None:
        """A host who is away may be sending the room's link. They have long, unless others wait."""
        unhurried = not self._state.quick and not any(seat.member for seat in self._ready())
        host = self._seating.host if unhurried else None
        for seat in self._seating.seats:
            give_up = partial(self._give_up_on, seat)
            for patient, seconds in (
                (True, self._limits.host_seconds),
                (False, self._limits.seat_seconds),
            ):
                if not seat.connected and patient == (seat.member is host):
                    self._timers.start((seat, patient), seconds, give_up)
                else:
                    self._timers.cancel((seat, patient))

    def _watch_idlers(self) -> None:
        """Friends may dawdle, but not keep a stranger waiting, nor those who cannot start."""
        idlers, host = self._idlers(), self._seating.host
        host_idles = any(seat.member is host for seat in idlers) and self._enough()
        waiting = [seat for seat in self._ready() if seat.member]
        others_wait = any(seat.by_quick_match or self._seating.queue for seat in waiting)
        # The queue cannot say that it is ready, so each in it gets one chance at a seat.
        others_wait |= any(each.player not in self._passed_over for each in self._queue.present())
        if idlers and (host_idles or others_wait):
            self._timers.start(_IDLERS, self._limits.ready_seconds, self._unseat_idlers)
        else:
            self._timers.cancel(_IDLERS)

    def _watch_sides(self) -> None:
        """Say once why a room in which all are ready does not start."""
        game, seats = self._state.game, self._seating.seats
        all_ready = len(seats) in game.seats and len(self._ready()) == len(seats)
        before, self._lopsided = self._lopsided, all_ready and not teams.can_fill(game, seats)
        if self._lopsided and not before:
            self._messenger.broadcast(Notice(teams.EMPTY_SIDE))

    def _unseat_idlers(self) -> None:
        notice = Notice("You were not ready while others waited, so you are watching.")
        for seat in self._idlers():
            assert seat.member is not None
            self._messenger.send(seat.member, notice)
            self._passed_over.add(seat.player)
            self._unseat(seat, for_good=not self._seating.queue)
        self._on_change()

    def _unseat(self, seat: Seat, *, for_good: bool = False) -> None:
        """Where people take turns, they miss only this one."""
        if seat.member and (self._state.group or self._seating.queue) and not for_good:
            self._queue.send_back(seat)
        else:
            self._seating.remove(seat)

    def _countdown_over(self) -> None:
        if self._may_start():
            self._on_start()
        else:
            self._on_change()

    def _may_start(self) -> bool:
        """If not, the players hear why and are no longer ready, so that they can ask again."""
        try:
            self._require_may_start()
        except Refusal as refusal:
            for seat in self._seating.seats:
                if seat.ready and seat.member is not None:
                    seat.ready = False
                    self._messenger.send(seat.member, refusal.reply)
            return False
        return True

    def _ready(self) -> list[Seat]:
        return [seat for seat in self._seating.seats if seat.ready and seat.connected]

    def _enough(self) -> bool:
        ready, game = self._ready(), self._state.game
        anyone = any(seat.member for seat in ready)
        return len(ready) in game.seats and anyone and teams.can_fill(game, ready)

    def _idlers(self) -> list[Seat]:
        return [seat for seat in self._seating.seats if seat.connected and not seat.ready]

    def _give_up_on(self, seat: Seat) -> None:
        if seat.member is not None:
            self._on_absent(seat.member, "did not come back")
