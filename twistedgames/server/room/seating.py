"""Who sits where in a room, and who watches."""

from collections.abc import Container, Iterable, Mapping
from itertools import chain, count
from unicodedata import normalize

from attrs import define

from twistedgames.server.ports.store import SavedSeat
from twistedgames.server.room.member import Member
from twistedgames.wire.replies import Notice, SeatInfo
from twistedgames.wire.text import MAX_NAME

MAX_MOVES_TOLD = 10


@define(eq=False)
class Seat:
    name: str
    player: int | None = None
    level: str | None = None
    """Set for the daemon's own bots."""
    bot: bool = False
    ready: bool = False
    member: Member | None = None
    stand_in: bool = False
    by_quick_match: bool = False
    """Its player asked for a match at once, and has not had one here yet."""
    arrival: int = 0
    helped: bool = False
    own_score: int | None = None
    """These two are as in a `Result`."""
    team: int | None = None
    removed: bool = False
    """The host put its player out of this match."""
    paused: bool = False
    lapses: int = 0
    """How many turns running its player has let pass."""
    untold: list[str] | None = None
    """Set if a bot has played for its player, who has yet to hear of it: with its last moves."""

    @property
    def connected(self) -> bool:
        if self.member is None:
            return self.level is not None
        return self.member.connection is not None

    @property
    def left(self) -> bool:
        """Its player forfeited. The seat itself goes when the match ends."""
        return self.member is None and self.level is None

    @property
    def free(self) -> bool:
        """In a drop-in match, it waits for a newcomer."""
        return self.player is None and self.level is None

    @property
    def automatic(self) -> bool:
        """The daemon plays this seat."""
        return self.level is not None or self.stand_in

    @property
    def given_over(self) -> bool:
        """A bot has played for its player, who has not taken it back."""
        return self.stand_in and self.helped

    @property
    def log_fields(self) -> dict[str, object]:
        address = self.member.address if self.member else None
        return {"player": self.player, "name": self.name, "address": address}

    def note_bot_move(self, move: str | None) -> None:
        self.untold = [*(self.untold or ()), *filter(None, [move])][-MAX_MOVES_TOLD:]

    def take_news(self, why: str) -> Notice | None:
        """What a bot has played for its player since they last heard."""
        moves, self.untold = self.untold, None
        if moves is None:
            return None
        listed = f": {'; then '.join(moves)}" if moves else ""
        return Notice(f"{why} a bot played for you{listed}.")

    def describe(self) -> SeatInfo:
        member = None if self.player is None else str(self.player)
        status = (self.bot, self.ready, self.connected, self.level, self.stand_in, self.left)
        return SeatInfo(self.name, *status, member, self.helped, self.team)

    def saved(self) -> SavedSeat:
        who = (self.name, self.player, self.level, self.bot)
        # A stand-in that has yet to play is not worth a write.
        help_had = (self.given_over, self.helped, self.own_score)
        return SavedSeat(
            *who, self.ready, self.arrival, *help_had, self.team, self.removed, self.paused
        )


class Seating:
    """Seats close up when one goes, and move round at a rematch. Neither happens in a match."""

    __slots__ = ("appointed", "members", "names", "queue", "seats")

    def __init__(self) -> None:
        self.seats: list[Seat] = []
        self.members: dict[Member, int | None] = {}
        """Each one's seat, or None for a spectator."""
        self.names: dict[Member, str] = {}
        """As this room shows them: no two are alike, nor like a seat's."""
        self.queue: list[Member] = []
        """Spectators who wait for a turn."""
        self.appointed: Member | None = None
        """The host, unless that is whoever has sat longest."""

    @property
    def people(self) -> list[Member]:
        """The members, without the screens."""
        return [member for member in self.members if not member.screen]

    @property
    def participants(self) -> list[Member]:
        return [*self.players, *self.queue]

    @property
    def players(self) -> list[Member]:
        return [seat.member for seat in self.seats if seat.member is not None]

    @property
    def taken(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.free]

    @property
    def last_bot(self) -> int | None:
        return max((n for n, seat in enumerate(self.seats) if seat.level), default=None)

    @property
    def spectators(self) -> int:
        return len(self.people) - len(self.players)

    @property
    def host(self) -> Member | None:
        seated = (seat for seat in self.seats if seat.member)
        longest = min(seated, key=lambda seat: seat.arrival, default=None)
        return self.appointed or (longest.member if longest else None)

    @property
    def heir(self) -> Member | None:
        """Who gets the room from its last player: the next in line, or the longest to watch."""
        unseated = (each for each in self.people if self.members[each] is None and not each.bot)
        return next(chain(self.queue, unseated), None)

    @property
    def solo(self) -> bool:
        return len(self.players) == 1

    @property
    def on_hold(self) -> bool:
        return any(seat.paused for seat in self.seats)

    @property
    def deserted(self) -> bool:
        return all(member.connection is None for member in self.players)

    def admit(self, member: Member, *, seated: bool, ready: bool) -> int | None:
        """Returns their seat. One that they had before is removed."""
        if (index := self.members.setdefault(member)) is not None:
            self.remove(self.seats[index])
        if not seated:
            self._step_down(member)
        elif member in self.queue:
            self.queue.remove(member)
        self.rename(member)
        if seated:
            seat = Seat(self.names[member], member.player, None, member.bot, ready, member)
            seat.by_quick_match = ready
            self._add(seat)
        return self.members[member]

    def enqueue(self, member: Member) -> None:
        """At the back, from a seat or from outside. The host stays host."""
        host = self.host
        self.admit(member, seated=False, ready=False)
        self.queue.append(member)
        self.appointed = host

    def rename(self, member: Member) -> None:
        """Show them under their own name, with a number if another has it."""
        others = [name for other, name in self.names.items() if other is not member]
        others += [seat.name for seat in self.seats if seat.member is not member]
        self.names[member] = name = "" if member.screen else distinct_name(member.name, others)
        if (index := self.members[member]) is not None:
            self.seats[index].name = name

    def restore(
        self, saved: Iterable[SavedSeat], members: Mapping[int, Member], forfeits: Container[int]
    ) -> list[Seat]:
        """Returns the seats of players who have not forfeited, and are not among `members`."""
        for index, was in enumerate(saved):
            seat = Seat(was.name, was.player, was.level, was.bot, was.ready, members.get(index))
            seat.arrival, seat.helped, seat.own_score = was.arrival, was.helped, was.own_score
            seat.stand_in = was.stand_in or index in forfeits
            seat.team, seat.removed, seat.paused = was.team, was.removed, was.paused
            seat.untold = [] if was.stand_in else None
            self.seats.append(seat)
        self.names |= {member: self.seats[index].name for index, member in members.items()}
        self._number()
        return [
            seat
            for n, seat in enumerate(self.seats)
            if seat.left and not seat.free and n not in forfeits
        ]

    def add_bot(self, level: str) -> None:
        names = (f"{level.capitalize()} bot" + (f" {n}" if n > 1 else "") for n in count(1))
        name = _first_unlike(names, [*self.names.values(), *(seat.name for seat in self.seats)])
        self._add(Seat(name, level=level, bot=True, ready=True))

    def let_go(self, member: Member) -> None:
        """Their seat stays where it is, empty."""
        del self.names[member]
        self._step_down(member)
        if (index := self.members.pop(member)) is not None:
            self.seats[index].member, self.seats[index].paused = None, False

    def remove(self, seat: Seat) -> None:
        """Its player becomes a spectator."""
        if seat.member is not None:
            self._step_down(seat.member)
            self.members[seat.member], seat.member = None, None
        self.seats.remove(seat)
        self._number()

    def free(self, index: int) -> None:
        """In a drop-in match, where the other seats keep their numbers."""
        self.seats[index] = Seat("")
        while self.seats and self.seats[-1].free:
            self.seats.pop()

    def rotate(self) -> None:
        self.seats.append(self.seats.pop(0))
        self._number()

    def reset_after_match(self) -> None:
        for seat in tuple(self.seats):
            seat.ready, seat.own_score = seat.level is not None, None
            seat.stand_in = seat.helped = seat.paused = False
            seat.lapses = 0
            if seat.left:
                self.remove(seat)

    def _step_down(self, member: Member) -> None:
        if member in self.queue:
            self.queue.remove(member)
        if member is self.appointed:
            self.appointed = None

    def _add(self, seat: Seat) -> None:
        for each in self.seats:
            each.paused = False
        seat.arrival = 1 + max((each.arrival for each in self.seats), default=0)
        index = next((n for n, each in enumerate(self.seats) if each.free), len(self.seats))
        self.seats[index : index + 1] = [seat]
        self._number()

    def _number(self) -> None:
        self.members |= {seat.member: n for n, seat in enumerate(self.seats) if seat.member}


def distinct_name(name: str, others: Iterable[str]) -> str:
    marks = (f" ({n})" if n > 1 else "" for n in count(1))
    return _first_unlike((name[: MAX_NAME - len(mark)] + mark for mark in marks), others)


def _first_unlike(names: Iterable[str], others: Iterable[str]) -> str:
    taken = set(map(_as_seen, others))
    return next(name for name in names if _as_seen(name) not in taken)


def _as_seen(name: str) -> str:
    return "".join(filter(str.isprintable, normalize("NFKC", name).casefold()))
