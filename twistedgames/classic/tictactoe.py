"""The classic tic-tac-toe door: one WebSocket, one match."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from websockets.frames import CloseCode
from websockets.http11 import Request

from twistedgames.classic.codecs import tictactoe as messages
from twistedgames.classic.link import ClassicLink
from twistedgames.classic.quick import QuickMatch
from twistedgames.games.tictactoe import TicTacToeView
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.transports.stream import Acceptor
from twistedgames.transports.websocket import WebSocket
from twistedgames.wire import codec
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import AnyReply, Error, MatchOver, RoomInfo, State
from twistedgames.wire.requests import Act

MAX_MESSAGE = 4096
# The page sends every click. More than this is no person, and is hung up on.
MESSAGES_PER_SECOND = 50
MESSAGE_BURST = 1000

_CLOSE_CODES: dict[str, int] = {
    Code.SHUTDOWN: CloseCode.GOING_AWAY,
    Code.ROOM_CLOSED: CloseCode.GOING_AWAY,
    Code.SERVER_FULL: CloseCode.TRY_AGAIN_LATER,
    Code.UNAVAILABLE: CloseCode.TRY_AGAIN_LATER,
    Code.GAME_FAILED: CloseCode.INTERNAL_ERROR,
}


class TicTacToeDoor(WebSocket):
    def __init__(self, server: Acceptor, number: int) -> None:
        super().__init__(server.clock, MAX_MESSAGE)
        self._server = server
        self._name = f"Classic tic-tac-toe {number}"
        self._rate = RateLimit()
        self._board = messages.EMPTY
        self._status = b""
        self._ask: int | None = None
        self._farewell: tuple[int, str] = (CloseCode.NORMAL_CLOSURE, "")

    def admits(self, request: Request) -> bool:
        return all(map(_is_nearby, request.headers.get_all("Origin")))

    def opened(self) -> None:
        self._link = ClassicLink(self._server, self.transport, "tictactoe", self)
        self._quick = QuickMatch(self._link, "tictactoe")
        self._link.hello(self._name)

    def received(self, message: bytes) -> None:
        now = self._server.clock.seconds()
        if self._rate.take(now, MESSAGES_PER_SECOND, MESSAGE_BURST):
            self._farewell = CloseCode.POLICY_VIOLATION, Code.TOO_FAST
            self._link.end("it flooded the door")
            return
        mark = messages.read_move(message)
        if mark and self._ask is not None and self._board[mark.row][mark.col] is None:
            ask, self._ask = self._ask, None
            self._link.say(Act(ask, codec.embed(mark)))

    def closing(self) -> None:
        self._link.end("closed by the client")

    closed = closing

    def heard(self, reply: AnyReply) -> None:
        # A move is refused as late when a bot has just taken the turn. The page loses nothing.
        if isinstance(reply, Error) and reply.code != Code.LATE:
            self._farewell = _CLOSE_CODES.get(reply.code, CloseCode.POLICY_VIOLATION), reply.code
        self._quick.heard(reply)
        match reply:
            case RoomInfo(phase="waiting") if not _about_to_start(reply):
                self._tell(messages.WAIT)
            case State():
                self._show(codec.decode_view(reply.view, TicTacToeView), reply.ask)
            case MatchOver(seat=int(seat)):
                self._finish(reply.results[seat].rank, reply.results[1 - seat].rank)
            case Error(code=Code.ROOM_CLOSED):
                self._link.end("its room closed")

    def hang_up(self) -> None:
        # The page keeps its last status, which must not be "your move".
        if self._status in (messages.PLAY, messages.OPPONENT):
            self._tell(messages.WAIT)
        self.close(*self._farewell)

    def _tell(self, status: bytes) -> None:
        if status != self._status:
            self._status = status
            self.send(status)

    def _show(self, view: TicTacToeView, ask: int | None) -> None:
        for mark in messages.new_marks(self._board, view.board):
            self.send(mark)
        self._board, self._ask = view.board, ask
        if view.turn is not None:
            self._tell(messages.PLAY if view.turn == self._quick.seat else messages.OPPONENT)

    def _finish(self, rank: int, their_rank: int) -> None:
        if rank == their_rank:
            self._tell(messages.WAIT)
            self._tell(messages.TIE)
        else:
            self._tell(messages.VICTORY if rank < their_rank else messages.DEFEAT)
        self._farewell = CloseCode.NORMAL_CLOSURE, ""
        self._link.end("its match is over")


def _about_to_start(room: RoomInfo) -> bool:
    return len(room.seats) == 2 and all(seat.ready and seat.connected for seat in room.seats)


def _is_nearby(origin: str) -> bool:
    """The page is served apart from this door, but never by a site on the Internet."""
    try:
        parts = urlsplit(origin)
        host = parts.hostname or ""
    except ValueError:
        return False
    try:
        return not ip_address(host).is_global
    except ValueError:
        local_name = "." not in host or host.endswith((".localhost", ".local", ".lan"))
        return parts.scheme == "file" or (bool(host) and local_name)
