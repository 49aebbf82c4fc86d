"""A TCP port that one flag opens."""

import socket
from typing import Any

from twisted.application.service import Service
from twisted.internet.interfaces import IProtocolFactory

from twistedgames.transports.accepting import PortGuard


class StreamListener(Service):
    def __init__(
        self, reactor: Any, bound: socket.socket, factory: IProtocolFactory, guard: PortGuard
    ) -> None:
        self._reactor, self._bound, self._factory, self._guard = reactor, bound, factory, guard
        self._port: Any = None

    def startService(self) -> None:
        with self._bound as bound:
            self._port = self._reactor.adoptStreamPort(bound.fileno(), bound.family, self._factory)
        self._guard.guard(self._port)

    def stopService(self) -> object:
        return self._port and self._port.stopListening()
