"""The list of public rooms, kept current for those who have asked for it."""

from functools import partial
from itertools import chain, filterfalse, islice

from twisted.internet.interfaces import IReactorTime

from twistedgames.server.limits import Limits
from twistedgames.server.lobby.bulletin import Bulletin
from twistedgames.server.lobby.presence import Presence
from twistedgames.server.sessions.session import Session
from twistedgames.wire.replies import Rooms, RoomSummary, TournamentSummary

GATHER_SECONDS = 0.5


def joinable(room: RoomSummary) -> bool:
    return room.open or (room.phase in ("waiting", "over") and room.players < room.max_seats)


class RoomList:
    def __init__(self, clock: IReactorTime, limits: Limits, presence: Presence) -> None:
        self._limits = limits
        self._open: dict[str, RoomSummary] = {}
        self._busy: dict[str, RoomSummary] = {}
        self._tournaments: dict[str, TournamentSummary] = {}
        self._remote: list[RoomSummary] = []
        self._remote_total = 0
        self._presence = presence
        self._bulletin = Bulletin(clock, partial(self._message, None), GATHER_SECONDS)

    def __len__(self) -> int:
        """This node's own rooms."""
        return len(self._open) + len(self._busy)

    @property
    def watched(self) -> bool:
        return self._bulletin.watched

    def update(self, code: str, summary: RoomSummary | None) -> None:
        """None takes the room off the list."""
        if summary is None:
            if self._open.pop(code, None) or self._busy.pop(code, None):
                self._bulletin.changed()
            return
        here, there = (self._open, self._busy) if joinable(summary) else (self._busy, self._open)
        if here.get(code) != summary:
            there.pop(code, None)
            here[code] = summary
            self._bulletin.changed()

    def update_tournament(self, code: str, summary: TournamentSummary | None) -> None:
        if self._tournaments.get(code) != summary:
            if summary is None:
                del self._tournaments[code]
            else:
                self._tournaments[code] = summary
            self._bulletin.changed()

    def set_remote(self, rooms: list[RoomSummary], total: int) -> None:
        """The first of the other nodes' rooms, and how many they have."""
        if (rooms, total) != (self._remote, self._remote_total):
            self._remote, self._remote_total = rooms, total
            self._bulletin.changed()

    def show(self, session: Session) -> None:
        """Send the list, and keep it current for as long as the player is in no room."""
        if session.room is not None or session.local:
            current = session.room.code if session.room else None
            session.send(self._message(current, local=session.local))
        else:
            self._bulletin.subscribe(session)
        if session.room is None and session.follows_people:
            self._presence.show(session)

    def unsubscribe(self, session: Session) -> None:
        self._bulletin.unsubscribe(session)
        self._presence.unsubscribe(session)

    def stop(self) -> None:
        self._bulletin.stop()
        self._presence.stop()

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
