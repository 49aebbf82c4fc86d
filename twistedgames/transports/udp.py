"""The daemon's UDP port, which the fast lane and A2S queries share.

Twisted's own datagram port cannot say which of the host's addresses a datagram was sent to, and
a reply from another is dropped by the client's firewall. It also wakes the reactor for each
datagram, while inputs matter only at the next tick. So this port reads its socket itself: from
the ticker while that runs, and from the reactor otherwise.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from twisted.internet.interfaces import IReadDescriptor
from twisted.logger import Logger
from zope.interface import implementer

from twistedgames.server.server import Server
from twistedgames.transports.datagram_socket import DatagramSocket
from twistedgames.wire.datagrams import MAX_DATAGRAM

# So that a flood cannot hold up a tick. What is left waits in the kernel, or is dropped there.
MAX_READS = 1024

_QUERY = b"\xff\xff\xff\xff"
_QUERY_BYTE = _QUERY[0]


class Peer(NamedTuple):
    address: tuple[Any, ...]
    """As the socket module gives it."""
    arrival: object = None
    """Which of our addresses it wrote to, where the system tells."""

    @property
    def host(self) -> str:
        return str(self.address[0]).removeprefix("::ffff:")


@implementer(IReadDescriptor)
class UdpPort:
    _log = Logger()

    def __init__(self, reactor: Any, socket: DatagramSocket, server: Server) -> None:
        self.queries: Callable[[bytes, Peer], None] | None = None
        """Gets each datagram that starts like an A2S query."""
        self._reactor = reactor
        self._socket = socket
        self._lanes = server.lanes
        self._ticker = server.resources.ticker
        self._dropped: Counter[str] = server.lanes.dropped

    def start(self) -> None:
        self._lanes.port = self
        self._reactor.addReader(self)
        self._ticker.attach(self)

    def stop(self) -> None:
        self._ticker.detach(self)
        self._reactor.removeReader(self)
        self._socket.close()

    def send(self, data: bytes, peer: Peer) -> None:
        self.sender(peer)(data)
        self._socket.flush()

    def sender(self, peer: Any) -> Callable[[bytes], None]:
        address, arrival = peer
        return self._socket.sender(address, arrival, self._dropped)

    def polled(self, by_ticker: bool) -> None:
        (self._reactor.removeReader if by_ticker else self._reactor.addReader)(self)

    def poll(self) -> None:
        now, received = self._reactor.seconds(), self._lanes.received
        # A fault of ours must not end the ticker, or make the reactor drop the socket.
        with self._log.failuresHandled("A datagram could not be handled"):
            for data, peer in self._socket.read(MAX_READS):
                if not 0 < len(data) <= MAX_DATAGRAM:
                    self._dropped["malformed"] += 1
                elif data[0] != _QUERY_BYTE:
                    received(data, peer, now)
                elif self.queries is not None and data.startswith(_QUERY):
                    self.queries(data, Peer(*peer))
                else:
                    self._dropped["malformed"] += 1

    def flush(self) -> None:
        self._socket.flush()

    def doRead(self) -> None:
        self.poll()
        self.flush()

    def fileno(self) -> int:
        return self._socket.fileno()

    def logPrefix(self) -> str:
        return "udp"

    def connectionLost(self, reason: object) -> None:
        pass
