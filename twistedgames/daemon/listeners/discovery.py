"""A2S queries: on the daemon's own UDP port, and on `--discovery-port`, which daemons share."""

import socket
import sys
from contextlib import suppress
from typing import Any

from twistedgames.daemon.listeners.sockets import cannot_listen
from twistedgames.subnets import local_subnets
from twistedgames.transports.datagram_listener import DatagramListener
from twistedgames.transports.discovery import BroadcastDomain
from twistedgames.transports.queries import QueryResponder
from twistedgames.transports.udp import UdpPeer, UdpPort


class Discovery:
    """It binds when it is made."""

    def __init__(self, interface: str, port: int | None) -> None:
        self._domain = BroadcastDomain.of(interface, local_subnets())
        self._sockets = _bind(self._domain, port) if self._domain and port is not None else []
        self.port: int | None = self._sockets[0].getsockname()[1] if self._sockets else None

    def listeners(
        self, reactor: Any, udp: UdpPort, responder: QueryResponder
    ) -> list[DatagramListener]:
        def answer(data: bytes, peer: UdpPeer) -> None:
            if (reply := responder.answer(data, peer.host)) is not None:
                udp.send(reply, peer)

        def overheard(data: bytes, address: tuple[str, int]) -> None:
            # The reply leaves by our own port: a unicast to the shared one reaches only one daemon.
            if self._domain is not None and self._domain.covers(address[0]):
                answer(data, UdpPeer(address))

        udp.queries = answer
        return [DatagramListener(reactor, bound, overheard) for bound in self._sockets]


def _bind(domain: BroadcastDomain, port: int) -> list[socket.socket]:
    try:
        sockets = [_bind_shared(domain.address, port)]
    except OSError as error:
        raise cannot_listen("UDP", domain.address, port, "--discovery-port", error) from None
    for broadcast in domain.broadcasts:
        # Windows refuses these, and has no need of them. So does an adapter that is down.
        with suppress(OSError):
            sockets.append(_bind_shared(broadcast, sockets[0].getsockname()[1]))
    return sockets


def _bind_shared(address: str, port: int) -> socket.socket:
    shared = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        shared.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if sys.platform != "win32":
            shared.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        shared.bind((address, port))
    except OSError:
        shared.close()
        raise
    return shared
