"""`--listen`: a further message stream, on any Twisted endpoint."""

from collections.abc import Mapping, Sequence
from typing import Any

from twisted.internet import tcp
from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.internet.endpoints import quoteStringArgument, serverFromString
from twisted.internet.protocol import Factory
from twisted.python.failure import Failure

from twistedgames.daemon.listeners.sockets import BACKLOG, CannotStart
from twistedgames.server.server import Server
from twistedgames.transports.accepting import guard
from twistedgames.transports.proxied import ProxiedFactory
from twistedgames.transports.tcp import LineFactory
from twistedgames.wire.address import Address

_PROXIED = "haproxy:"
_KINDS = {"ssl": "tls", "tls": "tls", "unix": "unix"}


class _Endpoint(Factory):
    noisy = False

    def __init__(self, reactor: Any, description: str, interface: str) -> None:
        self.port: Any = None
        self._description = description
        self._proxied = description.lower().startswith(_PROXIED)
        scheme = description.lower().removeprefix(_PROXIED).partition(":")[0]
        self._kind = _KINDS.get(scheme, "tcp")
        self._server: Server | None = None
        self._factory: Factory | None = None
        if interface and scheme in ("tcp", "ssl") and ":interface=" not in description:
            description += f":interface={quoteStringArgument(interface)}"
        try:
            self._endpoint = serverFromString(reactor, description)
        except Exception as error:
            raise self._cannot_listen(error) from None
        # A socket file is made later, by the user who will have to remove it.
        if self._kind != "unix":
            self._listen()

    def open(self, server: Server) -> str:
        self._server, self._factory = server, LineFactory(server, self._kind)
        if self._proxied:
            self._factory = ProxiedFactory(server, self._factory)
        if self._kind == "unix":
            self._listen()
        elif self.port is not None:
            self._listening(self.port)
        here = self.port and self.port.getHost()
        return str(Address(here.host, here.port)) if hasattr(here, "host") else self._description

    def buildProtocol(self, addr: Any) -> Any:
        return self._factory and self._factory.buildProtocol(addr)

    def _listen(self) -> None:
        """Twisted's own endpoints answer at once. A plugin's late failure goes to the log."""
        listening = self._endpoint.listen(self).addCallback(self._listening)
        if isinstance(failure := getattr(listening, "result", None), Failure):
            listening.addErrback(lambda _: None)
            raise self._cannot_listen(failure.value)

    def _listening(self, port: Any) -> None:
        self.port = port
        if not isinstance(port, tcp.Port):
            return
        if self._server is None:
            port.stopReading()
        else:
            guard(port, self._server)
            port.socket.listen(BACKLOG)
            port.startReading()

    def _cannot_listen(self, error: object) -> CannotStart:
        cause = getattr(error, "socketError", error)
        return CannotStart(f"cannot listen on {self._description!r} (--listen): {cause}")


class EndpointDoor:
    def __init__(self, reactor: Any, descriptions: Sequence[str], interface: str) -> None:
        self._endpoints = [_Endpoint(reactor, each, interface) for each in descriptions]

    def open(self, server: Server) -> Mapping[str, object]:
        return {"listen": ", ".join(endpoint.open(server) for endpoint in self._endpoints)}

    def close(self) -> Deferred[Any]:
        ports = (endpoint.port for endpoint in self._endpoints if endpoint.port is not None)
        return gatherResults([maybeDeferred(port.stopListening) for port in ports])
