"""A UDP socket that only listens."""

import socket
from collections.abc import Callable
from typing import Any

from twisted.application.service import Service
from twisted.internet.interfaces import IReadDescriptor
from twisted.logger import Logger
from zope.interface import implementer

from twistedgames.wire.datagrams import MAX_DATAGRAM

# In one turn of the reactor. Twisted's own port counts bytes, so empty datagrams could keep it.
MAX_READS = 64

Heard = Callable[[bytes, tuple[str, int]], None]


@implementer(IReadDescriptor)
class DatagramListener(Service):
    _log = Logger()

    def __init__(self, reactor: Any, bound: socket.socket, heard: Heard) -> None:
        self._reactor, self._socket, self._heard = reactor, bound, heard
        bound.setblocking(False)

    def startService(self) -> None:
        self._reactor.addReader(self)

    def stopService(self) -> None:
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
