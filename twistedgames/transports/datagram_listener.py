"""A UDP socket that only listens."""

import socket
from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IReadDescriptor
from twisted.logger import Logger
from zope.interface import implementer

from twistedgames.wire.datagrams import MAX_DATAGRAM

# In one turn of the reactor. Twisted's own port counts bytes, so empty datagrams could keep it.
MAX_READS = 64

Heard = Callable[[bytes, tuple[str, int]], None]


@implementer(IReadDescriptor)
class DatagramListener:
    _log = Logger()

    def __init__(self, reactor: Any, bound: socket.socket) -> None:
        self._reactor = reactor
        self._socket = bound
        bound.setblocking(False)
        self._heard: Heard

    def start(self, heard: Heard) -> None:
        self._heard = heard
        self._reactor.addReader(self)

    def stop(self) -> None:
        self._reactor.removeReader(self)
        self._socket.close()

    def doRead(self) -> None:
        for _ in range(MAX_READS):
            try:
                data, address = self._socket.recvfrom(MAX_DATAGRAM + 1)
            except OSError:
                return
            # A fault of ours must not make the reactor drop the socket.
            with self._log.failuresHandled("A datagram could not be handled"):
                self._heard(data, address)

    def fileno(self) -> int:
        return self._socket.fileno()

    def logPrefix(self) -> str:
        return "udp"

    def connectionLost(self, reason: object) -> None:
        pass
