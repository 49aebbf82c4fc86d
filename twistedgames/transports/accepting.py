"""What every listening stream port gets: limits on its sockets, and a watch for dead peers."""

import math
import socket
from contextlib import suppress
from typing import Any

from attrs import frozen

from twistedgames import internals
from twistedgames.server.access.socket_limits import SocketLimits
from twistedgames.server.limits import Limits
from twistedgames.transports.stream import host_of, peer_host

# Left alone, the kernel would queue megabytes of stale states for a client that has stalled.
SEND_BUFFER = 64 * 1024
PROBES = 4


@frozen
class PortGuard:
    _sockets: SocketLimits
    _limits: Limits

    def guard(self, port: Any) -> None:
        internals.watch_sockets(port, self)
        internals.accept_in_slices(port)
        internals.read_in_slices(port)

    def admits(self, address: object) -> bool:
        return self._sockets.admits(host_of(address))

    def opened(self, transport: Any) -> None:
        self._sockets.opened(peer_host(transport))
        _keep_alive(transport.getHandle(), self._limits.dead_peer_seconds)

    def closed(self, transport: Any) -> None:
        self._sockets.closed(peer_host(transport))


def _keep_alive(peer: socket.socket, seconds: float) -> None:
    """Clients owe no heartbeat, so the kernel probes those that are silent, at no cost to us."""
    whole = min(math.ceil(seconds), 3600)
    options = {
        "TCP_KEEPIDLE": math.ceil(whole / 2),
        "TCP_KEEPALIVE": math.ceil(whole / 2),  # Its name on macOS.
        "TCP_KEEPINTVL": math.ceil(whole / 2 / PROBES),
        "TCP_KEEPCNT": PROBES,
        # No probe is sent while data waits to be acknowledged.
        "TCP_USER_TIMEOUT": whole * 1000,
    }
    # A UNIX socket has no TCP options, and the peer may have gone already.
    with suppress(OSError):
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in options.items():
            if hasattr(socket, name):
                peer.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
