"""Quick match, for a client that has no way to ask for it or to say that it is ready."""

from twistedgames.classic.link import ClassicLink
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import AnyReply, Error, RoomInfo, Welcome
from twistedgames.wire.requests import Quick, Ready


class QuickMatch:
    """Gets a seat and stays ready in it. If the server has none to give, the link ends."""

    def __init__(self, link: ClassicLink, game: str) -> None:
        self.seat: int | None = None
        self._link = link
        self._game = game

    def ask(self) -> None:
        self.seat = None
        self._link.say(Quick(self._game))

    def heard(self, reply: AnyReply) -> None:
        match reply:
            case Welcome():
                self.ask()
            case RoomInfo() if reply.game != self._game or reply.seat is None:
                # Its host has changed the game, or it is others' turn.
                if self.seat is not None:
                    self.ask()
            case RoomInfo(seat=int(seat)):
                self.seat = seat
                # A host who changes the options makes everyone else unready.
                if reply.phase == "waiting" and not reply.seats[seat].ready:
                    self._link.say(Ready())
            case Error() if self.seat is None or reply.code == Code.GAME_FAILED:
                self._link.end(reply.code)
