"""Taking turns, when a room has more people than its game has seats."""

from collections.abc import Callable, Sequence
from functools import partial

from attrs import Factory, define

from twistedgames.server.limits import Limits
from twistedgames.server.room.member import Member
from twistedgames.server.room.seating import Seat, Seating
from twistedgames.server.room.state import RoomState
from twistedgames.server.timing.timers import Timers


@define(eq=False)
class SeatQueue:
    """Whoever has waited longest sits down next, and whoever has sat longest gets up."""

    _state: RoomState
    _seating: Seating
    _timers: Timers
    _limits: Limits
    _log: Callable[..., None]
    _on_absent: Callable[[Member, str], None]
    _away: set[Member] = Factory(set)

    def fill(self) -> None:
        """Between matches: the free seats, and those of the daemon's bots."""
        seating, most = self._seating, self._state.game.seats[-1]
        for member in self.present()[: most - len(seating.players)]:
            if len(seating.seats) >= most and (bot := seating.last_bot) is not None:
                seating.remove(seating.seats[bot])
            seat = seating.admit(member, seated=True, ready=False)
            self._log("room.joined", member, seat=seat)

    def next_turn(self) -> None:
        """A match has ended."""
        seats = [seat for seat in self._longest_first() if seat.member]
        self.fill()
        for seat in seats[: len(self.present())]:
            self.send_back(seat)
        self.fill()

    def fit(self) -> None:
        """The game has changed. Before the first match, the first to come are the first to play."""
        seats, most = self._longest_first(), self._state.game.seats[-1]
        extra = max(0, len(seats) - most)
        for seat in seats[:extra] if self._state.statistics.matches else seats[most:]:
            self.send_back(seat)

    def send_back(self, seat: Seat) -> None:
        assert seat.member is not None
        self.add(seat.member)

    def add(self, member: Member) -> None:
        self._seating.enqueue(member)
        self._log("room.queued", member, place=len(self._seating.queue))

    def restore(self, members: Sequence[Member]) -> None:
        seating = self._seating
        for member in members:
            seating.enqueue(member)
        hosts = (each for each in seating.participants if each.player == self._state.saved.host)
        seating.appointed = next(hosts, None)

    def watch_absent(self) -> None:
        """A dropped player keeps their place as long as they would a seat."""
        away = {member for member in self._seating.queue if member.connection is None}
        for member in self._away - away:
            self._timers.cancel((self, member.player))
        for member in self._seating.queue:
            if member in away:
                give_up = partial(self._on_absent, member, "did not come back")
                self._timers.start((self, member.player), self._limits.seat_seconds, give_up)
        self._away = away

    def present(self) -> list[Member]:
        return [member for member in self._seating.queue if member.connection is not None]

    def _longest_first(self) -> list[Seat]:
        return sorted(self._seating.seats, key=lambda seat: seat.arrival)
