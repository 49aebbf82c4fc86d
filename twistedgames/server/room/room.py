"""A room: its members' coming and going, and what they are told.

Between matches its `ReadyCheck` is in charge, and during one its `Table`. Call into a room only
inside `with room.scope:`, so that a game's exception closes this room and nothing else.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Protocol

import msgspec
from twisted.python.failure import Failure

from twistedgames.api import AnyGame
from twistedgames.server.ports.store import SavedRoom
from twistedgames.server.resources import Resources
from twistedgames.server.room import statistics as tally
from twistedgames.server.room.outbox import Outbox
from twistedgames.server.room.ready_check import ReadyCheck
from twistedgames.server.room.seating import Seating
from twistedgames.server.sessions.session import Session
from twistedgames.server.timing.scope import Scope
from twistedgames.wire import codec
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import AnyReply, Error, Notice, Phase, RoomInfo

if TYPE_CHECKING:
    from twistedgames.server.room.runner import Table
    from twistedgames.server.sessions.connection import Connection

_STORE_AWAY = "The server cannot save at the moment. Play goes on as soon as it can."
_STORE_BACK = "The server can save again."


class Landlord(Protocol):
    def room_changed(self, room: "Room") -> None: ...

    def room_closed(self, room: "Room") -> None: ...

    def member_left(self, session: Session) -> None: ...


class Room:
    def __init__(
        self, resources: Resources, landlord: Landlord, game: AnyGame, saved: SavedRoom
    ) -> None:
        self.resources = resources
        self.game = game
        self.code = saved.code
        self.private = saved.private
        self.quick = saved.quick
        self.options: object = msgspec.convert(saved.options, game.options)
        self.tally = saved.tally
        self.over = saved.over
        self.seating = Seating()
        self.warmup = ReadyCheck(self)
        self.table: Table | None = None
        self.scope = Scope(resources.clock, self._fail)
        self.outbox = Outbox(resources.clock, self.scope, self._store_trouble)
        self._landlord = landlord
        self._saved = saved

    @property
    def phase(self) -> Phase:
        if self.table is not None:
            return "paused" if self.table.paused else "playing"
        return "over" if self.over else "waiting"

    @property
    def log_fields(self) -> dict[str, object]:
        number = self.table.recorder.number or None if self.table else None
        return {"game": self.game.name, "room": self.code, "match": number}

    def enter(self, session: Session, *, seated: bool, ready: bool = False) -> None:
        """Admit a player whom the lobby has checked, or move a member to or from a seat."""
        session.room = self
        self.seating.members[session] = None
        if session.seat is not None:
            self.seating.remove(self.seating.seats[session.seat])
        if seated:
            self.seating.sit(session, ready=ready)
        event = "room.joined" if seated else "room.watched"
        self.resources.log.info(event, **self.log_fields, **session.log_fields, seat=session.seat)
        self._welcome(session)

    def returned(self, session: Session) -> None:
        """A member has a new connection."""
        if session.seat is not None and self.table is None:
            self.seating.seats[session.seat].name = session.name
        elif session.seat is not None and self.table is not None:
            self.table.returned(session.seat)
        self._welcome(session)

    def dropped(self, session: Session) -> None:
        """A member's connection is gone. A drop is not a leave: the seat is kept for a while."""
        if session.seat is None:
            self.leave(session, "disconnected")
            return
        if self.table is not None:
            self.table.presence.dropped(session.seat)
        self.changed()

    def leave(self, session: Session, reason: str) -> None:
        """In a match, this is a forfeit."""
        if self.table and [p for p in self.seating.players if p.connection] == [session]:
            self.table.presence.forfeit_absent()
        index = session.seat
        self.dismiss(session, reason)
        if index is not None and not self.scope.closed:
            seat = self.seating.seats[index]
            self.seating.vacate(seat)
            if self.table is None:
                self.seating.remove(seat)
            else:
                self.table.forfeit(index, session.address)
        self.changed()

    def dismiss(self, session: Session, reason: str) -> None:
        fields = {**self.log_fields, **session.log_fields}
        self.resources.log.info("room.left", **fields, seat=session.seat, reason=reason)
        self._let_go(session)

    def changed(self) -> None:
        """Act on what has changed, save it, and tell the members."""
        if self.scope.closed:
            return
        if self.table is None and not self.seating.players:
            self.close("its last player left")
        elif self.table is None and self.warmup.review():
            self.tell_members()
            self.warmup.start_match()
        else:
            if self.table is not None:
                self.table.review()
            self.tell_members()

    def tell_members(self) -> None:
        self._landlord.room_changed(self)
        before, saved = self._saved, self.snapshot()
        if saved != before:
            self.outbox.save(partial(self.resources.store.save_room, saved))
        info = self.describe()
        for_spectators = codec.encode(info)
        for member in self.seating.members:
            if member.seat is None:
                self.send(member, for_spectators)
            else:
                self.send(member, codec.encode(msgspec.structs.replace(info, seat=member.seat)))

    def snapshot(self) -> SavedRoom:
        """The room as it is to be stored. Whoever takes it sees to that."""
        self._saved = msgspec.structs.replace(
            self._saved,
            options=msgspec.to_builtins(self.options),
            seats=[seat.saved() for seat in self.seating.seats],
            over=self.over,
            tally=self.tally,
        )
        return self._saved

    def describe(self) -> RoomInfo:
        return RoomInfo(
            room=self.code,
            game=self.game.name,
            options=self._saved.options,
            phase=self.phase,
            seat=None,
            seats=[seat.describe() for seat in self.seating.seats],
            host=self.seating.host,
            private=self.private,
            spectators=self.seating.spectators,
            stats=tally.describe(self.tally),
            starts_in=(self.table.presence if self.table else self.warmup).starts_in,
        )

    def send(self, member: Session, message: bytes) -> None:
        """Send a message once everything that led up to it is saved."""
        self.send_later(member, lambda: message)

    def send_later(self, member: Session, compose: Callable[[], bytes]) -> None:
        """Like `send`, for a message that needs something from the store."""
        if member.connection is not None:
            self.outbox.then(
                partial(self._deliver, member, member.connection, member.departures, compose)
            )

    def broadcast(self, reply: AnyReply, *, but: Session | None = None) -> None:
        message = codec.encode(reply)
        for member in self.seating.members:
            if member is not but:
                self.send(member, message)

    def close(self, reason: str, code: Code = Code.ROOM_CLOSED) -> None:
        if self.scope.closed:
            return
        log = self.resources.log
        if self.table is not None:
            log.warn("match.abandoned", **self.log_fields, reason=reason)
            self.table.stop()
            self.table = None
        log.info("room.closed", **self.log_fields, reason=reason)
        self.scope.close()
        self.outbox.then(partial(self._evict, Error(code, f"The room has closed: {reason}.")))
        self.outbox.save(partial(self.resources.store.drop_room, self.code), holds=False)
        self._landlord.room_closed(self)

    def suspend(self) -> None:
        """Stop, and save all that the next run needs to carry on."""
        if self.table is not None:
            self.resources.log.info("match.suspended", **self.log_fields)
            self.table.stop()
            self.table.recorder.save()
        self.scope.close()

    def surrender(self) -> None:
        """Stop, and let the members go without a word: the room lives on at another node."""
        if self.table is not None:
            self.table.stop()
        self.scope.close()
        for member in tuple(self.seating.members):
            self._let_go(member)

    def _welcome(self, session: Session) -> None:
        table = self.table
        self.changed()
        if table is not None and table is self.table:
            table.show(session)

    def _deliver(
        self, member: Session, connection: "Connection", stay: int, compose: Callable[[], bytes]
    ) -> None:
        if member.connection is connection and member.departures == stay:
            connection.link.send(compose())

    def _let_go(self, session: Session) -> None:
        del self.seating.members[session]
        session.room = session.seat = None
        session.departures += 1
        self._landlord.member_left(session)

    def _evict(self, farewell: Error) -> None:
        for member in tuple(self.seating.members):
            member.send(farewell)
            self._let_go(member)

    def _fail(self, failure: Failure) -> None:
        self.resources.log.failure("game.failed", failure, **self.log_fields)
        # The exception's own words could give a hidden card away.
        self.close(f"{self.game.title} has a bug, which is in the server's log", Code.GAME_FAILED)

    def _store_trouble(self, cause: str | None) -> None:
        if cause is None:
            self.resources.log.info("store.recovered", **self.log_fields)
        else:
            self.resources.log.error("store.failed", **self.log_fields, cause=cause)
        for member in self.seating.members:
            member.send(Notice(_STORE_BACK if cause is None else _STORE_AWAY))
        if self.table is not None and not self.scope.closed:
            self.changed()
            if cause is None:
                self.table.show_all()
