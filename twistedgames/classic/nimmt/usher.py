"""Finds each arrival a table.

Quick match would make them ready, and at this door people say so themselves. So the usher reads the
room list and joins or creates, for one arrival at a time: two who come together must meet.
"""

from twistedgames.classic.visit import Visit
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import AnyReply, Error, RoomInfo, Rooms, Welcome
from twistedgames.wire.requests import Create, Join, ListRooms

GAME = "nimmt"

_TOO_LATE = (Code.ROOM_FULL, Code.IN_MATCH, Code.UNKNOWN_ROOM)


class Usher:
    def __init__(self) -> None:
        self._line: dict[Visit, None] = {}
        self._wants_list = False

    def heard(self, visit: Visit, reply: AnyReply) -> bool:
        """True if the reply was only the usher's business."""
        if isinstance(reply, Welcome):
            self._line[visit] = None
            if len(self._line) == 1:
                self._serve_next()
        if visit is not self._first:
            return False
        match reply:
            case Rooms() if self._wants_list:
                self._wants_list = False
                code = _open_table(reply)
                visit.say(Join(code) if code else Create(GAME))
            case Error() if reply.code in _TOO_LATE:
                visit.say(Create(GAME))
                return True
            case RoomInfo():
                self.forget(visit)
        return False

    def forget(self, visit: Visit) -> None:
        was_first = visit is self._first
        self._line.pop(visit, None)
        if was_first:
            self._serve_next()

    @property
    def _first(self) -> Visit | None:
        return next(iter(self._line), None)

    def _serve_next(self) -> None:
        if (visit := self._first) is not None:
            self._wants_list = True
            visit.say(ListRooms())


def _open_table(listed: Rooms) -> str | None:
    for room in listed.rooms:
        if room.game == GAME and room.phase == "waiting" and room.players < room.max_seats:
            return room.room
    return None
