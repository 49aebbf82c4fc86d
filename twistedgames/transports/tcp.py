"""The message stream as one JSON object a line, on TCP or any other Twisted stream."""

import re
from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IHalfCloseableProtocol, ITCPTransport
from twisted.internet.protocol import Factory, Protocol, connectionDone
from twisted.python.failure import Failure
from zope.interface import implementer

from twistedgames.server.sessions.connection import BLANK
from twistedgames.transports.stream import Acceptor, StreamLink, peer_host
from twistedgames.wire.errors import Code, Refusal

ToBrowser = Callable[[bytes, str], bytes]
"""The response to an HTTP request's head, from this address."""

_HTTP = re.compile(rb"GET \S+ HTTP/1\.[01]\r?")


@implementer(IHalfCloseableProtocol)
class LineProtocol(Protocol):
    transport: Any

    def __init__(self, server: Acceptor, kind: str, to_browser: ToBrowser | None) -> None:
        self._most = server.limits.message_bytes
        self._unfinished = b""
        self._server = server
        self._kind = kind
        self._to_browser = to_browser
        self._discarding = False

    def connectionMade(self) -> None:
        if ITCPTransport.providedBy(self.transport):
            self.transport.setTcpNoDelay(True)
        self._link = StreamLink(
            self._server,
            self.transport,
            kind=self._kind,
            address=peer_host(self.transport),
            frame=_line,
            hang_up=self._hang_up,
        )

    def dataReceived(self, data: bytes) -> None:
        if self._discarding:
            return
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        if lines and self._to_browser is not None:
            if _HTTP.fullmatch(lines[0]):
                self._discarding, self._unfinished = True, b""
                self.transport.write(self._to_browser(b"\n".join(lines), self._link.address))
                self._link.connection.close("a browser came to the game port")
                return
            self._to_browser = None
        for line in lines:
            if len(line) > self._most:
                self._overflow()
                return
            self._link.connection.received(line if line and not line.isspace() else BLANK)
        if len(self._unfinished) > self._most:
            self._overflow()

    def _overflow(self) -> None:
        self._discarding, self._unfinished = True, b""
        message = f"A message has at most {self._most} bytes."
        self._link.connection.refuse(Refusal(Code.TOO_LONG, message, fatal=True))

    def readConnectionLost(self) -> None:
        """As after `echo ... | nc`, which still wants its answers."""
        if self._discarding:
            self.transport.loseConnection()
        elif self._unfinished:
            self.dataReceived(b"\n")
        self._link.connection.lost("closed by the client")

    def writeConnectionLost(self) -> None:
        pass

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        # This object is part of a cycle, which may wait long for the collector.
        self._unfinished = b""
        self._link.ended("connection lost")

    def _hang_up(self) -> None:
        # Closing with the rest of a long line or request unread would reset the connection, and
        # the peer might lose our answer. So that is thrown away, until the link stops lingering.
        if self._discarding and ITCPTransport.providedBy(self.transport):
            self.transport.loseWriteConnection()
        else:
            self.transport.loseConnection()


class LineFactory(Factory):
    noisy = False

    def __init__(
        self, server: Acceptor, kind: str = "tcp", to_browser: ToBrowser | None = None
    ) -> None:
        self._server = server
        self._to_browser = to_browser
        self._kind = kind

    def buildProtocol(self, addr: object) -> LineProtocol:
        return LineProtocol(self._server, self._kind, self._to_browser)


def _line(message: bytes) -> bytes:
    return message + b"\n"
