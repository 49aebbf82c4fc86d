"""A `Link` on a Twisted stream transport, whatever the framing."""

from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IPushProducer
from zope.interface import implementer

from twistedgames.server.connection import Connection
from twistedgames.server.server import Server

# `loseConnection` waits for ever on a peer that does not read.
LINGER_SECONDS = 2


def peer_host(transport: Any) -> str:
    """The peer's IP address as people write it, or `local` on a UNIX socket."""
    return str(getattr(transport.getPeer(), "host", "local")).removeprefix("::ffff:")


@implementer(IPushProducer)
class StreamLink:
    """It is the transport's producer, which is how it learns that the peer has fallen behind."""

    __slots__ = (
        "_backlog",
        "_closing",
        "_frame",
        "_hang_up",
        "_linger",
        "_server",
        "_transport",
        "address",
        "connection",
        "kind",
    )

    def __init__(
        self,
        server: Server,
        transport: Any,
        *,
        kind: str,
        address: str,
        frame: Callable[[bytes], bytes],
        hang_up: Callable[[], None],
    ) -> None:
        self.kind = kind
        self.address = address
        self._server = server
        self._transport = transport
        self._frame = frame
        self._hang_up = hang_up
        self._backlog: int | None = None
        """Bytes written since the transport's buffer filled up; None while it has room."""
        self._closing = False
        self._linger: IDelayedCall | None = None
        transport.registerProducer(self, True)
        self.connection: Connection = server.accept(self)

    def send(self, message: bytes) -> None:
        if self._closing:
            return
        if self._backlog is not None:
            self._backlog += len(message)
            if self._backlog > self._server.resources.limits.unsent_bytes:
                self._closing = True
                self._transport.abortConnection()
                return
        self._transport.write(self._frame(message))

    def offer(self, message: bytes) -> None:
        if self._backlog is None and not self._closing:
            self._transport.write(self._frame(message))

    def pause(self) -> None:
        if not self._closing:
            self._transport.pauseProducing()

    def resume(self) -> None:
        if not self._closing:
            self._transport.resumeProducing()

    def close(self) -> None:
        if self._closing:
            return
        self._closing = True
        self._transport.unregisterProducer()
        clock = self._server.resources.clock
        self._linger = clock.callLater(LINGER_SECONDS, self._transport.abortConnection)
        self._hang_up()

    def ended(self, reason: str) -> None:
        """The transport is gone."""
        if self._linger is not None and self._linger.active():
            self._linger.cancel()
        # Unless we closed it ourselves, which the connection knows of already.
        fell_behind = self._closing
        self._closing = True
        self.connection.lost("too slow a reader" if fell_behind else reason)

    def pauseProducing(self) -> None:
        if self._backlog is None:
            self._backlog = 0

    def resumeProducing(self) -> None:
        self._backlog = None

    def stopProducing(self) -> None:
        pass
