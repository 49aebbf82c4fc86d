"""A room between matches: options, bots, who is ready, and when to start."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from twistedgames.server.room.runner import Table
from twistedgames.server.room.seating import Seat
from twistedgames.wire import codec
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.options import change_options
from twistedgames.wire.replies import Notice

if TYPE_CHECKING:
    from twistedgames.server.room.room import Room

_COUNTDOWN = "countdown"
_IDLERS = "idlers"


class ReadyCheck:
    __slots__ = ("_room",)

    def __init__(self, room: "Room") -> None:
        self._room = room

    @property
    def starts_in(self) -> float | None:
        return self._room.scope.remaining(_COUNTDOWN)

    @property
    def gathering(self) -> bool:
        """A quick room before its first match, which waits a little for more players."""
        return self._room.quick and not self._room.tally.matches

    def require_free_seat(self) -> None:
        room = self._room
        if len(room.seating.seats) >= room.game.seats[-1]:
            raise Refusal(Code.ROOM_FULL, f"Every seat in room {room.code} is taken.")

    def set_ready(self, seat: int, ready: bool) -> None:
        if ready:
            self._room.resources.intake.require_open(self._room)
        self._room.seating.seats[seat].ready = ready
        self._room.changed()

    def configure(self, seat: int, changes: Mapping[str, object]) -> None:
        room = self._room
        self._require_host(seat, "change the options")
        options = change_options(room.options, changes)
        if options != room.options:
            room.options = options
            # The others agreed to the old options. A bot plays by any.
            for player in room.seating.players:
                if player.seat is not None and player.seat != seat and not player.bot:
                    room.seating.seats[player.seat].ready = False
        room.changed()

    def add_bot(self, level: str | None) -> None:
        room = self._room
        levels = list(room.game.bots)
        level = levels[0] if level is None else level.strip().lower()
        if level not in levels:
            known = f"The levels are: {', '.join(levels)}."
            raise Refusal(Code.UNKNOWN_LEVEL, f"There is no bot of level {level!r}. {known}")
        self.require_free_seat()
        if room.resources.counts.bots >= (limit := room.resources.limits.bots):
            raise Refusal(Code.SERVER_FULL, f"This server has its limit of {limit} bots.")
        room.seating.add_bot(level)
        room.changed()

    def remove_bot(self, index: int | None) -> None:
        seating = self._room.seating
        bots = [seat for n, seat in enumerate(seating.seats) if seat.level and index in (n, None)]
        if not bots:
            where = "this room" if index is None else f"seat {index}"
            raise Refusal(Code.NO_BOT, f"There is no bot of the server's in {where}.")
        seating.remove(bots[-1])
        self._room.changed()

    def start_now(self, seat: int) -> None:
        """The host starts with those who are ready."""
        room = self._room
        self._require_host(seat, "start the match")
        room.resources.intake.require_open(room)
        host = room.seating.seats[seat]
        if len({host, *self._ready()}) < (needed := room.game.seats[0]):
            raise Refusal(Code.TOO_FEW, f"{room.game.title} needs {needed} players who are ready.")
        host.ready = True
        self.start_match()

    def review(self) -> bool:
        """Bring the alarms up to date, and say whether the match should start at once."""
        room = self._room
        seats, wanted, limits = room.seating.seats, room.game.seats, room.resources.limits
        for seat in seats:
            if seat.connected:
                room.scope.cancel(seat)
            else:
                room.scope.alarm(seat, limits.seat_seconds, partial(self._give_up_on, seat))
        self._watch_idlers()
        ready = self._ready()
        anyone = any(seat.session for seat in ready)
        if anyone and len(seats) < wanted[0]:
            # A rematch is wanted and lacks players, so quick match may bring some.
            room.over = False
        enough = anyone and len(ready) in wanted
        if self.gathering and enough and len(ready) < wanted[-1]:
            room.scope.alarm(_COUNTDOWN, limits.quick_seconds, self._countdown_over)
            return False
        room.scope.cancel(_COUNTDOWN)
        return enough and len(ready) == len(seats) and self._may_start()

    def start_match(self) -> None:
        """Whoever is not ready watches instead."""
        room = self._room
        room.scope.cancel(_COUNTDOWN)
        room.scope.cancel(_IDLERS)
        ready = self._ready()
        for seat in ready:
            seat.hurried = False
        for seat in [seat for seat in room.seating.seats if seat not in ready]:
            session = seat.session
            room.scope.cancel(seat)
            room.seating.remove(seat)
            if session is not None and session.connection is None:
                room.dismiss(session, "was away when the match began")
        room.over = False
        Table.open(room)

    def _watch_idlers(self) -> None:
        """Friends may dawdle, but not while they keep a stranger from quick match waiting."""
        room = self._room
        if not (self._idlers() and any(seat.hurried for seat in self._ready())):
            room.scope.cancel(_IDLERS)
        else:
            room.scope.alarm(_IDLERS, room.resources.limits.ready_seconds, self._bench_idlers)

    def _bench_idlers(self) -> None:
        room = self._room
        notice = Notice("You were not ready while another player waited, so you are watching.")
        for seat in self._idlers():
            assert seat.session is not None
            room.send(seat.session, codec.encode(notice))
            room.seating.remove(seat)
        room.changed()

    def _idlers(self) -> list[Seat]:
        return [seat for seat in self._room.seating.seats if seat.connected and not seat.ready]

    def _countdown_over(self) -> None:
        if self._may_start():
            self.start_match()
        else:
            self._room.changed()

    def _may_start(self) -> bool:
        """If not, the players hear why and are no longer ready, so that they can ask again."""
        room = self._room
        if (refusal := room.resources.intake.objection(room)) is None:
            return True
        for seat in room.seating.seats:
            if seat.ready and seat.session is not None:
                seat.ready = False
                room.send(seat.session, codec.encode(refusal.reply))
        return False

    def _ready(self) -> list[Seat]:
        return [seat for seat in self._room.seating.seats if seat.ready and seat.connected]

    def _give_up_on(self, seat: Seat) -> None:
        if seat.session is not None:
            self._room.leave(seat.session, "did not come back")

    def _require_host(self, seat: int, deed: str) -> None:
        if seat != self._room.seating.host:
            raise Refusal(Code.NOT_HOST, f"Only the room's host may {deed}.")
