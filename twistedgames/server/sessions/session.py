"""A player, for as long as they are connected or hold a seat."""

from attrs import Factory, define, field

from twistedgames.server.room.room import Room
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import AnyReply

IN_MATCH = "You are in a match. Finish it, or leave it, first."


@define(eq=False)
class Session:
    """To a room it is a `Member`."""

    player: int
    name: str
    name_fixed: bool = False
    """By the operator."""
    bot: bool = False
    local: bool = False
    """They cannot follow a redirect."""
    screen: bool = False
    """A guest that watches rooms, unseen."""
    follows_people: bool = False
    """This connection has asked who is here."""
    key_hash: bytes | None = field(default=None, repr=False)
    """None for a player of a recovered room who has not come back yet."""
    connection: Connection | None = None
    address: str | None = None
    """Where they last connected from."""
    since: float = 0
    """When they last connected, by the server's clock."""
    room: Room | None = None
    has_left_a_room: bool = False
    profiles: dict[str, bytes | None] = field(factory=dict, repr=False)
    commanding: bool = False
    """Their last request was a command, whose answer may still wait for the store."""
    arrival_rate: RateLimit = Factory(RateLimit)
    chat_rate: RateLimit = Factory(RateLimit)
    record_rate: RateLimit = Factory(RateLimit)

    @property
    def guest(self) -> bool:
        """The store does not know them, so they may only read the records."""
        return self.player < 0

    @property
    def seat(self) -> int | None:
        return self.room.members.get(self) if self.room else None

    @property
    def playing(self) -> bool:
        return self.seat is not None and self.room is not None and self.room.match is not None

    @property
    def log_fields(self) -> dict[str, object]:
        return {"player": self.player, "name": self.name, "address": self.address}

    def send(self, reply: AnyReply) -> None:
        if self.connection is not None:
            self.connection.send(reply)

    def require_no_match(self) -> None:
        if self.playing:
            raise Refusal(Code.IN_MATCH, IN_MATCH)

    def leave_room(self, reason: str) -> None:
        if self.room is not None:
            self.room.leave(self, reason)
