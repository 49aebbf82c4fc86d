"""Finds each arrival a table.

Quick match would make them ready, and at this door people say so themselves. So the queue reads the
room list and joins or creates, for one arrival at a time: two who come together must meet.
"""

from twistedgames.classic.link import ClassicLink
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import AnyReply, Error, RoomInfo, Rooms, Welcome
from twistedgames.wire.requests import Create, Join, ListRooms

GAME = "nimmt"

_TOO_LATE = (Code.ROOM_FULL, Code.IN_MATCH, Code.UNKNOWN_ROOM)


class TableQueue:
    def __init__(self) -> None:
        self._line: dict[ClassicLink, None] = {}
        self._wants_list = False

    def heard(self, link: ClassicLink, reply: AnyReply) -> bool:
        """True if the reply was only the queue's business."""
        if isinstance(reply, Welcome):
            self._line[link] = None
            if len(self._line) == 1:
                self._serve_next()
        if link is not self._first:
            return False
        match reply:
            case Rooms() if self._wants_list:
                self._wants_list = False
                code = _open_table(reply)
                link.say(Join(code) if code else Create(GAME))
            case Error() if reply.code in _TOO_LATE:
                link.say(Create(GAME))
                return True
            case RoomInfo():
                self.forget(link)
        return False

    def forget(self, link: ClassicLink) -> None:
        was_first = link is self._first
        self._line.pop(link, None)
        if was_first:
            self._serve_next()

    @property
    def _first(self) -> ClassicLink | None:
        return next(iter(self._line), None)

    def _serve_next(self) -> None:
        if (link := self._first) is not None:
            self._wants_list = True
            link.say(ListRooms())


def _open_table(listed: Rooms) -> str | None:
    for room in listed.rooms:
        if room.game == GAME and room.phase == "waiting" and room.players < room.max_seats:
            return room.room
    return None
