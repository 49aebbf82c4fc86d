"""A stream behind Twisted's `haproxy:` endpoint, whose PROXY header names the client."""

from typing import Any

from twisted.internet.protocol import Factory, Protocol, connectionDone
from twisted.python.failure import Failure

from twistedgames.server.access.addresses import within
from twistedgames.server.server import Server
from twistedgames.transports.stream import peer_host


class _Proxied(Protocol):
    """The transport knows the client only once the header is read, so the real protocol waits."""

    transport: Any

    def __init__(self, server: Server, inner: Factory) -> None:
        self._server = server
        self._factory = inner
        self._inner: Any = None

    def connectionMade(self) -> None:
        server, peer = self._server, peer_host(self.transport)
        self._overdue = server.clock.callLater(
            server.limits.hello_seconds, self.transport.abortConnection
        )
        self._believed = within(peer, server.admission.proxies)
        if not self._believed:
            server.log.warn("socket.refused", address=peer, cause="proxy")
            self.transport.abortConnection()

    def dataReceived(self, data: bytes) -> None:
        if self._inner is None and self._believed and self._overdue.active():
            self._overdue.cancel()
            self._inner = self._factory.buildProtocol(self.transport.getPeer())
            self._inner.makeConnection(self.transport)
        if self._inner is not None:
            self._inner.dataReceived(data)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if self._inner is not None:
            self._inner.connectionLost(reason)
        elif self._overdue.active():
            self._overdue.cancel()


def behind_proxy(server: Server, inner: Factory) -> Factory:
    return Factory.forProtocol(lambda: _Proxied(server, inner))
