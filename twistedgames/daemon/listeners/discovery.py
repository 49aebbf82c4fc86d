"""A2S queries: on the daemon's own UDP port, and on `--discovery-port`, which daemons share."""

import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from twistedgames.daemon.config.settings import Settings
from twistedgames.daemon.listeners.sockets import cannot_listen
from twistedgames.server.server import Server
from twistedgames.subnets import local_subnets
from twistedgames.transports.datagram_listener import DatagramListener
from twistedgames.transports.discovery import BroadcastDomain
from twistedgames.transports.queries import QueryResponder
from twistedgames.transports.udp import UdpPeer

if TYPE_CHECKING:
    from twistedgames.daemon.listeners.assembly import GameDoor


class DiscoveryDoor:
    """Open it after `game`, whose UDP port it answers from."""

    def __init__(self, reactor: Any, settings: Settings, game: "GameDoor") -> None:
        self._game = game
        self._domain = BroadcastDomain.of(settings.interface, local_subnets())
        self._number: int | None = None
        self._ears: list[DatagramListener] = []
        if settings.discovery_port is not None and self._domain is not None:
            sockets = _bind(self._domain, settings.discovery_port)
            self._number = sockets[0].getsockname()[1]
            self._ears = [DatagramListener(reactor, bound) for bound in sockets]

    def open(self, server: Server) -> Mapping[str, object]:
        udp = self._game.udp
        assert udp is not None
        responder = QueryResponder(server, self._game.number, server.lanes.dropped)

        def answer(data: bytes, peer: UdpPeer) -> None:
            if (reply := responder.answer(data, peer.host)) is not None:
                udp.send(reply, peer)

        def overheard(data: bytes, address: tuple[str, int]) -> None:
            # The reply leaves by our own port: a unicast to the shared one reaches only one daemon.
            if self._domain is not None and self._domain.covers(address[0]):
                answer(data, UdpPeer(address))

        udp.queries = answer
        for ear in self._ears:
            ear.start(overheard)
        return {"discovery_port": self._number}

    def close(self) -> None:
        for ear in self._ears:
            ear.stop()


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
