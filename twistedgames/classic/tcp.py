"""What the three doors on bare TCP share."""

from typing import Any, ClassVar

from twisted.internet.interfaces import IDelayedCall
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure

from twistedgames.classic.link import ClassicLink
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.transports.stream import LINGER_SECONDS, Acceptor
from twistedgames.wire.replies import AnyReply

# Ten times the classic shooter, which says the most. A client that sends more is read slowly.
BYTES_PER_SECOND = 128 * 1024
# A read costs at least this, so that there are at most a thousand a second.
BYTES_PER_READ = 128


class TcpDoor(Protocol):
    """One client's connection. Override `received` and `heard`, and perhaps the others."""

    door: ClassVar[str]
    transport: Any

    def __init__(self, server: Acceptor) -> None:
        self.server = server
        self.clock = server.clock
        self._reading = RateLimit()
        self._linger: IDelayedCall | None = None

    def opened(self) -> None:
        """`link` is there."""

    def received(self, data: bytes) -> None:
        raise NotImplementedError

    def heard(self, reply: AnyReply) -> None:
        raise NotImplementedError

    def hang_up(self) -> None:
        self._linger = self.clock.callLater(LINGER_SECONDS, self.transport.abortConnection)
        self.transport.loseConnection()

    def connectionMade(self) -> None:
        self.link = ClassicLink(self.server, self.transport, self.door, self)
        self.opened()

    def dataReceived(self, data: bytes) -> None:
        if self.link.over:
            return
        now, cost = self.clock.seconds(), max(len(data), BYTES_PER_READ)
        if wait := self._reading.spend(now, BYTES_PER_SECOND, BYTES_PER_SECOND, cost):
            self.link.rest(wait)
        with self.link.boundary:
            self.received(data)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.link.end("closed by the client")
        if self._linger is not None and self._linger.active():
            self._linger.cancel()
