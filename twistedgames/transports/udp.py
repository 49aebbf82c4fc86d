"""The daemon's UDP port, which the fast lane and A2S queries share.

Twisted's own datagram port cannot say which of the host's addresses a datagram was sent to, and
a reply from another is dropped by the client's firewall. It also wakes the reactor for each
datagram, while inputs matter only at the next tick. So this port reads its socket itself: from
the ticker while that runs, and from the reactor otherwise.
"""

import socket
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from twisted.internet.interfaces import IReadDescriptor
from twisted.logger import Logger
from zope.interface import implementer

from twistedgames.server.sessions.lanes import Lanes
from twistedgames.server.timing.ticker import Ticker
from twistedgames.transports import linux_socket
from twistedgames.transports.datagram_socket import DatagramSocket, PortableSocket, prepare
from twistedgames.wire import a2s
from twistedgames.wire.datagrams import MAX_DATAGRAM

# So that a flood cannot hold up a tick. What is left waits in the kernel, or is dropped there.
MAX_READS = 2048


class UdpPeer(NamedTuple):
    address: tuple[Any, ...]
    """As the socket module gives it."""
    source: object = None
    """Set if it wrote to this port, so that the answer comes from the address that it used."""

    @property
    def host(self) -> str:
        return str(self.address[0]).removeprefix("::ffff:")


def best_socket(bound: socket.socket, dropped: Counter[str]) -> DatagramSocket:
    return (linux_socket.LinuxSocket if linux_socket.AVAILABLE else PortableSocket)(bound, dropped)


@implementer(IReadDescriptor)
class UdpPort:
    _log = Logger()

    def __init__(self, reactor: Any, bound: socket.socket, lanes: Lanes, ticker: Ticker) -> None:
        self.queries: Callable[[bytes, UdpPeer], None] | None = None
        """Gets each datagram that starts like an A2S query."""
        prepare(bound)
        self._reactor = reactor
        self._bound = bound
        self._socket = best_socket(bound, lanes.dropped)
        self._lanes = lanes
        self._ticker = ticker
        self.sender = self._socket.sender
        self.flush = self._socket.flush

    def start(self) -> None:
        self._lanes.port = self
        self._ticker.attach(self)

    def stop(self) -> None:
        self._ticker.detach(self)
        self._reactor.removeReader(self)
        self._bound.close()

    def send(self, data: bytes, peer: UdpPeer) -> None:
        if len(data) > MAX_DATAGRAM:
            self._lanes.dropped["unsent"] += 1
            return
        self.sender(peer.source or self._socket.source(peer.address))(data)
        self.flush()

    def polled(self, by_ticker: bool) -> None:
        (self._reactor.removeReader if by_ticker else self._reactor.addReader)(self)

    def poll(self) -> None:
        try:
            others = self._lanes.take(self._socket.read(MAX_READS), self._reactor.seconds())
            for data, source in others:
                if self.queries and data.startswith(a2s.PREFIX) and len(data) <= MAX_DATAGRAM:
                    self.queries(data, UdpPeer(self._socket.address(source), source))
                else:
                    self._lanes.dropped["malformed"] += 1
        except Exception:
            # A fault of ours must not end the ticker, or make the reactor drop the socket.
            self._log.failure("A datagram could not be handled")

    def doRead(self) -> None:
        self.poll()
        self.flush()

    def fileno(self) -> int:
        return self._bound.fileno()

    def logPrefix(self) -> str:
        return "udp"

    def connectionLost(self, reason: object) -> None:
        pass
