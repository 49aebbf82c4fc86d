"""What every listening stream port gets: limits on its sockets, and a watch for dead peers."""

import math
import socket
from contextlib import suppress
from typing import Any

from twisted.internet.protocol import Factory
from twisted.python.failure import Failure

from twistedgames.server.server import Server
from twistedgames.transports.stream import host_of, peer_host

# Left alone, the kernel would queue megabytes of stale states for a client that has stalled.
SEND_BUFFER = 64 * 1024
# One read may hold this many messages, all of which are split and queued before any is refused.
READ_BYTES = 4096
PROBES = 4
# Twisted would accept a whole backlog in one go, while the matches wait.
ACCEPTS_AT_ONCE = 20


def guard(port: Any, server: Server) -> None:
    """Wrapping each protocol would tax every write, so the port makes counted transports."""

    class Counted(port.transport):  # type: ignore[misc]
        bufferSize = READ_BYTES

        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments)
            server.sockets.opened(peer_host(self))
            _watch(self.socket, server.limits.dead_peer_seconds)

        def connectionLost(self, reason: Failure) -> None:
            if hasattr(self, "socket"):
                server.sockets.closed(peer_host(self))
            super().connectionLost(reason)

    def accept_some(accept: Any = port.doRead) -> None:
        port.numberAccepts = ACCEPTS_AT_ONCE
        accept()

    port.transport, port.factory, port.doRead = Counted, _Gate(port.factory, server), accept_some


class _Gate(Factory):
    def __init__(self, inner: Factory, server: Server) -> None:
        self._inner = inner
        self._sockets = server.sockets

    def buildProtocol(self, addr: Any) -> Any:
        return self._inner.buildProtocol(addr) if self._sockets.admits(host_of(addr)) else None

    def doStop(self) -> None:
        self._inner.doStop()


def _watch(peer: socket.socket, seconds: float) -> None:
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
