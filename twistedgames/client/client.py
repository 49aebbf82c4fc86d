"""A player's side of the protocol: what the daemon has said so far, kept current."""

from collections.abc import Callable
from enum import Enum, auto
from typing import TypeAlias

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from twistedgames.catalog import Catalog
from twistedgames.client.dialer import Dialer
from twistedgames.client.network import Network
from twistedgames.client.playing import Playing
from twistedgames.wire.address import Address
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import (
    Answered,
    AnyReply,
    Error,
    GameInfo,
    MatchOver,
    RoomInfo,
    Rooms,
    State,
    Welcome,
)
from twistedgames.wire.requests import PROTOCOL, AnyRequest, Hello

# Dialling again would only get the same answer, or push out whoever replaced us.
_FINAL = {Code.REPLACED, Code.BAD_PROTOCOL, Code.BAD_NAME}
_FINAL |= {Code.BAD_PASSWORD, Code.BANNED, Code.KICKED}


class Status(Enum):
    CONNECTING = auto()
    UNREACHABLE = auto()
    """The daemon has not been reached yet; the client keeps trying."""
    ONLINE = auto()
    RECONNECTING = auto()
    CLOSED = auto()
    """For good: by `stop`, or for the reason in `trouble`."""


Event: TypeAlias = AnyReply | Status


class Client:
    """Connects, says hello, and after any drop comes back with its key.

    Read its attributes whenever you like, or `subscribe` to hear of each message and each
    change of status once the attributes reflect it.
    """

    _log = Logger()

    def __init__(
        self,
        network: Network,
        address: Address,
        name: str,
        *,
        key: str | None = None,
        password: str | None = None,
        bot: bool = False,
        catalog: Catalog | None = None,
    ) -> None:
        self.address = address
        self.name = name
        self.key = key
        self.status = Status.CONNECTING
        self.trouble = ""
        self.welcome: Welcome | None = None
        self.games: dict[str, GameInfo] = {}
        self.rooms: Rooms | None = None
        self.room: RoomInfo | None = None
        self.match: Playing | None = None
        self._network = network
        self._password = password
        self._bot = bot
        self._catalog = Catalog.installed() if catalog is None else catalog
        self._listeners: list[Callable[[Event], None]] = []
        self._farewell = ""
        self._dialer = Dialer(
            network, address, opened=self._say_hello, received=self._receive, lost=self._lost
        )

    def start(self) -> None:
        self._dialer.start()

    def stop(self) -> Deferred[None]:
        """Hang up. This is a drop, which keeps the seat for a while; send `Leave` to give it up."""
        self._become(Status.CLOSED)
        return self._dialer.stop()

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        self._listeners.append(listener)

    def send(self, request: AnyRequest) -> bool:
        """Send one of `twistedgames.wire.requests`. Offline, it is dropped: the result is False."""
        if self.status is not Status.ONLINE or self._dialer.stream is None:
            return False
        self._dialer.stream.send(request)
        return True

    def _say_hello(self) -> None:
        assert self._dialer.stream is not None
        self._dialer.stream.send(Hello(PROTOCOL, self.name, self.key, self._password, self._bot))

    def _lost(self, reason: str) -> None:
        self.trouble, self._farewell = self._farewell or reason, ""
        self._become(Status.RECONNECTING if self.welcome else Status.UNREACHABLE)

    def _receive(self, message: AnyReply) -> None:
        if self.status is Status.CLOSED:
            return
        match message:
            case Welcome():
                self._welcomed(message)
            case Rooms():
                self.rooms = message
                if message.current is None:
                    self.room = self.match = None
            case RoomInfo():
                self._enter(message)
            case State() | Answered() | MatchOver():
                self._follow_match(message)
            case Error():
                self._refused(message)
        self._publish(message)

    def _welcomed(self, welcome: Welcome) -> None:
        self.welcome, self.key, self.name, self.trouble = welcome, welcome.key, welcome.name, ""
        self.games = {game.name: game for game in welcome.games}
        if welcome.room is None:
            self.room = self.match = None
        elif self.match:
            self.match.resumed()
        self._dialer.proved()
        self._become(Status.ONLINE)

    def _enter(self, room: RoomInfo) -> None:
        moved = self.room is None or self.room.room != room.room
        rematch = self.match and self.match.over and room.phase in ("playing", "paused")
        if moved or rematch:
            self.match = None
        self.room = room

    def _follow_match(self, message: State | Answered | MatchOver) -> None:
        if self.match:
            self.match.update(message)
        elif self.room and isinstance(message, State):
            info = self.games.get(self.room.game)
            game = self._catalog.find(info.name, info.version) if info else None
            match = Playing(self._network.clock, self.send, game, self.room)
            match.update(message)
            self.match = match

    def _refused(self, error: Error) -> None:
        if error.code in (Code.ROOM_CLOSED, Code.GAME_FAILED):
            self.room = self.match = None
        elif error.code in _FINAL:
            self.trouble = error.message
            self.stop()
        elif error.code == Code.SHUTDOWN or self.status is not Status.ONLINE:
            self._farewell = error.message

    def _become(self, status: Status) -> None:
        if status is not self.status:
            self.status = status
            self._publish(status)

    def _publish(self, event: Event) -> None:
        for listener in tuple(self._listeners):
            with self._log.failuresHandled("A client's listener raised"):
                listener(event)
