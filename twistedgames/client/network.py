"""The client's one door to the outside, so that tests can put it on a network of their own."""

import os
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, Protocol

from attrs import field, frozen
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import HostnameEndpoint, connectProtocol
from twisted.internet.interfaces import IProtocol, IReactorTime
from twisted.internet.protocol import DatagramProtocol

from twistedgames.wire.address import Address

CONNECT_SECONDS = 5


class Datagrams(Protocol):
    def send(self, data: bytes) -> None:
        """It never raises: a datagram that cannot be sent is just lost."""

    def close(self) -> None: ...


class Network(Protocol):
    @property
    def clock(self) -> IReactorTime: ...

    def connect(self, address: Address, protocol: IProtocol) -> Deferred[Any]:
        """Open a stream to a daemon."""

    def datagrams(self, daemon: Address, receive: Callable[[bytes], None]) -> Datagrams:
        """Open a UDP socket for the daemon at this IP address."""


@frozen
class Internet:
    """The real network."""

    reactor: Any
    authority: str | None = field(factory=lambda: os.environ.get("TWISTEDGAMES_CA"), kw_only=True)
    """For `tls://`: a PEM file of the certificates to trust, in place of the public ones."""

    @property
    def clock(self) -> IReactorTime:
        return IReactorTime(self.reactor)

    def connect(self, address: Address, protocol: IProtocol) -> Deferred[Any]:
        endpoint = HostnameEndpoint(self.reactor, address.host, address.port, CONNECT_SECONDS)
        if address.tls:
            endpoint = _secure(endpoint, address.host, self.authority)
        connecting: Deferred[Any] = connectProtocol(endpoint, protocol)
        return connecting

    def datagrams(self, daemon: Address, receive: Callable[[bytes], None]) -> Datagrams:
        protocol = _Udp(daemon, receive)
        host = ip_address(daemon.host)
        anywhere, loopback = ("::", "::1") if host.version == 6 else ("", "127.0.0.1")
        self.reactor.listenUDP(0, protocol, interface=loopback if host.is_loopback else anywhere)
        return protocol


class _Udp(DatagramProtocol):
    """Not connected: a daemon on Windows or macOS may answer from another of its addresses."""

    noisy = False
    transport: Any

    def __init__(self, daemon: Address, receive: Callable[[bytes], None]) -> None:
        self._daemon = daemon
        self._receive = receive

    def datagramReceived(self, datagram: bytes, addr: Any) -> None:
        if addr[1] == self._daemon.port:
            self._receive(datagram)

    def send(self, data: bytes) -> None:
        with suppress(OSError):
            self.transport.write(data, (self._daemon.host, self._daemon.port))

    def close(self) -> None:
        self.transport.stopListening()


def _secure(endpoint: Any, host: str, authority: str | None) -> Any:
    try:
        from twistedgames.client.tls import secure
    except ImportError:
        raise RuntimeError("TLS needs `pip install twistedgames[tls]`") from None
    return secure(endpoint, host, authority)
