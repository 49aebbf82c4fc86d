"""Quick match, for a client that has no way to ask for it or to say that it is ready."""

from twistedgames.classic.visit import Visit
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import AnyReply, Error, RoomInfo, Welcome
from twistedgames.wire.requests import Quick, Ready


class QuickMatch:
    """Gets a seat and stays ready in it. If the server has none to give, the visit ends."""

    def __init__(self, visit: Visit, game: str) -> None:
        self.seat: int | None = None
        self._visit = visit
        self._game = game

    def ask(self) -> None:
        self.seat = None
        self._visit.say(Quick(self._game))

    def heard(self, reply: AnyReply) -> None:
        match reply:
            case Welcome():
                self.ask()
            case RoomInfo(seat=int(seat)):
                self.seat = seat
                # A host who changes the options makes everyone else unready.
                if reply.phase == "waiting" and not reply.seats[seat].ready:
                    self._visit.say(Ready())
            case Error() if self.seat is None or reply.code == Code.GAME_FAILED:
                self._visit.end(reply.code)
