"""Who sits where in a room, and who watches."""

from itertools import count

from attrs import define

from twistedgames.server.ports.store import SavedSeat
from twistedgames.server.sessions.session import Session
from twistedgames.wire.replies import SeatInfo


@define(eq=False)
class Seat:
    name: str
    player: int | None = None
    level: str | None = None
    """Set for the daemon's own bots."""
    bot: bool = False
    ready: bool = False
    session: Session | None = None
    stand_in: bool = False
    hurried: bool = False
    """Its player asked for a match at once, and has not had one here yet."""

    @property
    def connected(self) -> bool:
        if self.session is None:
            return self.level is not None
        return self.session.connection is not None

    @property
    def left(self) -> bool:
        """Its player forfeited. The seat itself goes when the match ends."""
        return self.session is None and self.level is None

    @property
    def automatic(self) -> bool:
        """The daemon plays this seat."""
        return self.level is not None or self.stand_in

    @property
    def log_fields(self) -> dict[str, object]:
        address = self.session.address if self.session else None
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
        self.members: dict[Session, None] = {}
        """Seated players and spectators."""

    @property
    def players(self) -> list[Session]:
        return [seat.session for seat in self.seats if seat.session is not None]

    @property
    def spectators(self) -> int:
        return len(self.members) - len(self.players)

    @property
    def host(self) -> int | None:
        """The seat of the player who has sat here longest."""
        return next((session.seat for session in self.players), None)

    @property
    def deserted(self) -> bool:
        return all(session.connection is None for session in self.players)

    def sit(self, session: Session, *, ready: bool) -> None:
        self.members[session] = None
        session.seat = len(self.seats)
        self.seats.append(Seat(session.name, session.player, None, session.bot, ready, session))
        self.seats[-1].hurried = ready

    def add_bot(self, level: str) -> None:
        taken = {seat.name for seat in self.seats}
        names = (f"{level.capitalize()} bot" + (f" {n}" if n > 1 else "") for n in count(1))
        name = next(name for name in names if name not in taken)
        self.seats.append(Seat(name, level=level, bot=True, ready=True))

    def vacate(self, seat: Seat) -> None:
        """Get the player up, and leave the seat where it is."""
        if seat.session is not None:
            seat.session.seat = None
            seat.session = None

    def remove(self, seat: Seat) -> None:
        self.vacate(seat)
        self.seats.remove(seat)
        for index, other in enumerate(self.seats):
            if other.session is not None:
                other.session.seat = index
