"""The list of public rooms, kept current for those who have asked for it."""

from itertools import chain, filterfalse, islice

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from twistedgames.server.limits import Limits
from twistedgames.server.sessions.session import Session
from twistedgames.wire import codec
from twistedgames.wire.replies import Rooms, RoomSummary, TournamentSummary

# Changes are gathered for half a second, and then sent to a few readers at a time. So the list
# costs the same however busy the server is: a bigger crowd just hears of changes later.
GATHER_SECONDS = 0.5
READERS_PER_BATCH = 50
BATCH_SECONDS = 0.1


def joinable(room: RoomSummary) -> bool:
    return room.open or (room.phase in ("waiting", "over") and room.players < room.max_seats)


class RoomList:
    def __init__(self, clock: IReactorTime, limits: Limits) -> None:
        self._clock, self._limits = clock, limits
        self._open: dict[str, RoomSummary] = {}
        self._busy: dict[str, RoomSummary] = {}
        self._tournaments: dict[str, TournamentSummary] = {}
        self._remote: list[RoomSummary] = []
        self._remote_total = 0
        self._version = 0
        self._encoded: bytes | None = None
        self._readers: dict[Session, int] = {}
        """The version that each has seen, with the stalest first."""
        self._call: IDelayedCall | None = None

    def __len__(self) -> int:
        """This node's own rooms."""
        return len(self._open) + len(self._busy)

    @property
    def watched(self) -> bool:
        return bool(self._readers)

    def update(self, code: str, summary: RoomSummary | None) -> None:
        """None takes the room off the list."""
        if summary is None:
            if self._open.pop(code, None) or self._busy.pop(code, None):
                self._changed()
            return
        here, there = (self._open, self._busy) if joinable(summary) else (self._busy, self._open)
        if here.get(code) != summary:
            there.pop(code, None)
            here[code] = summary
            self._changed()

    def update_tournament(self, code: str, summary: TournamentSummary | None) -> None:
        if self._tournaments.get(code) != summary:
            if summary is None:
                del self._tournaments[code]
            else:
                self._tournaments[code] = summary
            self._changed()

    def set_remote(self, rooms: list[RoomSummary], total: int) -> None:
        """The first of the other nodes' rooms, and how many they have."""
        if (rooms, total) != (self._remote, self._remote_total):
            self._remote, self._remote_total = rooms, total
            self._changed()

    def show(self, session: Session) -> None:
        """Send the list, and keep it current for as long as the player is in no room."""
        if session.room is not None or session.local:
            current = session.room.code if session.room else None
            session.send(self._message(current, local=session.local))
        elif session.connection is not None:
            self._encoded = self._encoded or codec.encode(self._message(None))
            self.unsubscribe(session)
            self._readers[session] = self._version
            session.connection.deliver(self._encoded)

    def unsubscribe(self, session: Session) -> None:
        self._readers.pop(session, None)

    def stop(self) -> None:
        self._readers.clear()
        if self._call is not None:
            self._call.cancel()
            self._call = None

    def _message(self, current: str | None, *, local: bool = False) -> Rooms:
        """Rooms with a free seat come first, so that the cap cuts the others."""
        remote = [] if local else [room for room in self._remote if not self._has(room.room)]
        rooms = chain(self._open.values(), filter(joinable, remote), self._busy.values())
        rooms = chain(rooms, filterfalse(joinable, remote))
        listed = list(islice(rooms, self._limits.listed_rooms))
        return Rooms(
            listed,
            len(self) + (0 if local else self._remote_total),
            current,
            list(self._tournaments.values()),
        )

    def _has(self, code: str) -> bool:
        return code in self._open or code in self._busy

    def _changed(self) -> None:
        self._version += 1
        self._encoded = None
        if self._call is None and self._readers:
            self._call = self._clock.callLater(GATHER_SECONDS, self._push)

    def _push(self) -> None:
        self._call = None
        for session, seen in list(islice(self._readers.items(), READERS_PER_BATCH)):
            if seen != self._version:
                self.show(session)
        if next(iter(self._readers.values()), self._version) != self._version:
            self._call = self._clock.callLater(BATCH_SECONDS, self._push)
