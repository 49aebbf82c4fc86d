"""Who sits where in a room, and who watches."""

from collections.abc import Iterable, Mapping
from itertools import count

from attrs import define

from twistedgames.server.ports.store import SavedSeat
from twistedgames.server.room.member import Member
from twistedgames.wire.replies import SeatInfo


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
    def automatic(self) -> bool:
        """The daemon plays this seat."""
        return self.level is not None or self.stand_in

    @property
    def log_fields(self) -> dict[str, object]:
        address = self.member.address if self.member else None
        return {"player": self.player, "name": self.name, "address": address}

    def describe(self) -> SeatInfo:
        return SeatInfo(
            self.name, self.bot, self.ready, self.connected, self.level, self.stand_in, self.left
        )

    def saved(self) -> SavedSeat:
        return SavedSeat(self.name, self.player, self.level, self.bot, self.ready)


class Seating:
    """Seats are in order of arrival, and close up when one goes. That never happens in a match."""

    __slots__ = ("members", "seats")

    def __init__(self) -> None:
        self.seats: list[Seat] = []
        self.members: dict[Member, int | None] = {}
        """Each one's seat, or None for a spectator."""

    @property
    def players(self) -> list[Member]:
        return [seat.member for seat in self.seats if seat.member is not None]

    @property
    def spectators(self) -> int:
        return len(self.members) - len(self.players)

    @property
    def host(self) -> int | None:
        """The seat of the player who has sat here longest."""
        return next((self.members[member] for member in self.players), None)

    @property
    def deserted(self) -> bool:
        return all(member.connection is None for member in self.players)

    def admit(self, member: Member, *, seated: bool, ready: bool) -> int | None:
        """Returns their seat. One that they had before is removed."""
        if (index := self.members.setdefault(member)) is not None:
            self.remove(self.seats[index])
        if seated:
            self.members[member] = len(self.seats)
            self.seats.append(Seat(member.name, member.player, None, member.bot, ready, member))
            self.seats[-1].by_quick_match = ready
        return self.members[member]

    def restore(
        self, saved: Iterable[SavedSeat], members: Mapping[int, Member], forfeits: list[int] | None
    ) -> list[Seat]:
        """Returns the seats of players who have not forfeited, and are not among `members`."""
        for index, was in enumerate(saved):
            seat = Seat(was.name, was.player, was.level, was.bot, was.ready, members.get(index))
            seat.stand_in = index in (forfeits or ())
            self.seats.append(seat)
        self.members |= {member: index for index, member in members.items()}
        return [seat for seat in self.seats if seat.left and not seat.stand_in]

    def add_bot(self, level: str) -> None:
        taken = {seat.name for seat in self.seats}
        names = (f"{level.capitalize()} bot" + (f" {n}" if n > 1 else "") for n in count(1))
        name = next(name for name in names if name not in taken)
        self.seats.append(Seat(name, level=level, bot=True, ready=True))

    def let_go(self, member: Member) -> None:
        """Their seat stays where it is, empty."""
        if (index := self.members.pop(member)) is not None:
            self.seats[index].member = None

    def remove(self, seat: Seat) -> None:
        """Its player becomes a spectator."""
        if seat.member is not None:
            self.members[seat.member], seat.member = None, None
        self.seats.remove(seat)
        self.members |= {each.member: n for n, each in enumerate(self.seats) if each.member}

    def reset_after_match(self) -> None:
        for seat in tuple(self.seats):
            seat.ready, seat.stand_in = seat.level is not None, False
            if seat.left:
                self.remove(seat)
