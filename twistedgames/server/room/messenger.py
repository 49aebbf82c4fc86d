"""Sends a room's messages to its members, each once everything that led up to it is saved."""

from collections.abc import Callable, Iterable
from functools import partial

from twistedgames.server.room.member import Channel, Member
from twistedgames.server.room.outbox import Outbox
from twistedgames.wire import codec
from twistedgames.wire.replies import AnyReply


class Messenger:
    """A message is dropped if its member has left, or has a new connection, by then."""

    __slots__ = ("_members", "_outbox", "_stays")

    def __init__(self, outbox: Outbox, members: Iterable[Member]) -> None:
        self._outbox = outbox
        self._members = members
        self._stays: dict[Member, object] = {}

    def send(self, member: Member, reply: AnyReply | bytes) -> None:
        message = reply if isinstance(reply, bytes) else codec.encode(reply)
        self.send_later(member, lambda: message)

    def send_later(self, member: Member, compose: Callable[[], bytes]) -> None:
        """For a message that needs something from the store."""
        if member.connection is not None:
            stay = self._stays.setdefault(member, object())
            self._outbox.then(partial(self._deliver, member, member.connection, stay, compose))

    def broadcast(self, reply: AnyReply, *, but: Member | None = None) -> None:
        message = codec.encode(reply)
        for member in self._members:
            if member is not but:
                self.send(member, message)

    def send_off(self, member: Member, reply: AnyReply) -> None:
        """To someone who has just been put out, unless they have found another room by then."""

        def deliver() -> None:
            if member.connection is not None and member.room is None:
                member.connection.deliver(codec.encode(reply))

        self._outbox.then(deliver)

    def broadcast_now(self, reply: AnyReply) -> None:
        """For news that depends on no write."""
        for member in self._members:
            if member.connection is not None:
                member.connection.deliver(codec.encode(reply))

    def forget(self, member: Member) -> None:
        self._stays.pop(member, None)

    def _deliver(
        self, member: Member, connection: Channel, stay: object, compose: Callable[[], bytes]
    ) -> None:
        if member.connection is connection and self._stays.get(member) is stay:
            connection.deliver(compose())
