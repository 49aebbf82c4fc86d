"""The daemon's listeners. Each binds when it is made, and serves once it is opened."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol

from twistedgames.daemon.config.settings import Settings
from twistedgames.daemon.listeners.classic import bind_classic_doors
from twistedgames.daemon.listeners.discovery import DiscoveryDoor
from twistedgames.daemon.listeners.endpoints import EndpointDoor
from twistedgames.daemon.listeners.sockets import (
    adopt_stream,
    bind_datagrams,
    bind_stream,
    reachable_hosts,
)
from twistedgames.daemon.listeners.stream import StreamDoor
from twistedgames.daemon.listeners.web import WebDoor
from twistedgames.daemon.log.writer import LogWriter
from twistedgames.server.server import Server
from twistedgames.transports.tcp import LineFactory
from twistedgames.transports.udp import UdpPort
from twistedgames.wire.address import Address


class Door(Protocol):
    def open(self, server: Server) -> Mapping[str, object]:
        """Start serving, and return this door's fields for the `daemon.ready` line."""

    def close(self) -> object:
        """It may return a Deferred, and may be called without `open`."""


class GameDoor:
    """`--port`: the message stream on TCP; the fast lane and queries on UDP."""

    def __init__(self, reactor: Any, settings: Settings) -> None:
        self._reactor = reactor
        self._interface = settings.interface
        self._listener = bind_stream(settings.interface, settings.port, "--port")
        self.number: int = self._listener.getsockname()[1]
        self._datagrams = bind_datagrams(settings.interface, self.number, "--port")
        self._port: Any = None
        self.udp: UdpPort | None = None

    def open(self, server: Server) -> Mapping[str, object]:
        self._port = adopt_stream(self._reactor, self._listener, LineFactory(server), server)
        self.udp = UdpPort(self._reactor, self._datagrams, server)
        self.udp.start()
        addresses = (str(Address(host, self.number)) for host in reachable_hosts(self._interface))
        return {"port": self.number, "addresses": ", ".join(addresses)}

    def close(self) -> object:
        if self.udp is not None:
            self.udp.stop()
        return self._port and self._port.stopListening()


def bind_doors(
    reactor: Any, settings: Settings, secure: Callable[[Any], Any], writer: LogWriter
) -> list[Door]:
    """`secure` puts a factory under TLS."""
    game = GameDoor(reactor, settings)
    doors: list[Door] = [game, DiscoveryDoor(reactor, settings, game)]
    door = partial(StreamDoor, reactor, settings.interface)
    if (port := settings.tls_port) is not None:
        doors.append(door(port, "--tls-port", lambda server: secure(LineFactory(server, "tls"))))
    if settings.web_port is not None or settings.web_tls_port is not None:
        doors.append(WebDoor(reactor, settings, secure))
    if (port := settings.metrics_port) is not None:
        # Imported late, so that a daemon without metrics does not hold their library.
        from twistedgames.daemon.metrics_site import metrics_site

        doors.append(door(port, "--metrics-port", partial(metrics_site, writer=writer)))
    doors += bind_classic_doors(reactor, settings)
    if settings.listen:
        doors.append(EndpointDoor(reactor, settings.listen, settings.interface))
    return doors
