"""`--listen`: a further message stream, on any Twisted endpoint."""

from collections.abc import Callable
from typing import Any, Self

from twisted.application.service import Service
from twisted.internet import tcp
from twisted.internet.endpoints import quoteStringArgument, serverFromString
from twisted.internet.protocol import Factory
from twisted.python.failure import Failure

from twistedgames import internals
from twistedgames.daemon.listeners.sockets import BACKLOG
from twistedgames.daemon.parent import CannotStart
from twistedgames.server.server import Server
from twistedgames.transports.accepting import PortGuard
from twistedgames.transports.proxied import behind_proxy
from twistedgames.wire.address import Address

_PROXIED = "haproxy:"
_KINDS = {"ssl": "tls", "tls": "tls", "unix": "unix"}


class EndpointListener(Service, Factory):
    """It binds when it is made, so it is its own factory until `serving` gives it the real one."""

    noisy = False

    def __init__(self, reactor: Any, description: str, interface: str) -> None:
        self._description = description
        self._proxied = description.lower().startswith(_PROXIED)
        scheme = description.lower().removeprefix(_PROXIED).partition(":")[0]
        self._kind = _KINDS.get(scheme, "tcp")
        self._port: Any = None
        if interface and scheme in ("tcp", "ssl") and ":interface=" not in description:
            description += f":interface={quoteStringArgument(interface)}"
        try:
            self._endpoint = serverFromString(reactor, description)
        except Exception as error:
            raise self._cannot_listen(error) from None
        # A socket file is made later, by the user who will have to remove it.
        if self._kind != "unix":
            self._listen()

    @property
    def address(self) -> str:
        here = self._port and self._port.getHost()
        return str(Address(here.host, here.port)) if hasattr(here, "host") else self._description

    def serving(
        self, server: Server, new_lines: Callable[[str], Factory], guard: PortGuard
    ) -> Self:
        lines = new_lines(self._kind)
        self._factory = behind_proxy(server, lines) if self._proxied else lines
        self._guard = guard
        return self

    def startService(self) -> None:
        self.running = True
        if self._kind == "unix":
            self._listen()
        elif self._port is not None:
            self._listening(self._port)

    def stopService(self) -> object:
        return self._port and self._port.stopListening()

    def buildProtocol(self, addr: Any) -> Any:
        return self._factory.buildProtocol(addr) if self.running else None

    def _listen(self) -> None:
        """Twisted's own endpoints answer at once. A plugin's late failure goes to the log."""
        failures: list[Failure] = []

        def failed(failure: Failure) -> Failure:
            failures.append(failure)
            return failure

        listening = self._endpoint.listen(self).addCallback(self._listening)
        listening.addErrback(failed)
        if failures:
            listening.addErrback(lambda _: None)
            raise self._cannot_listen(failures[0].value)

    def _listening(self, port: Any) -> None:
        self._port = port
        if isinstance(port, tcp.Port) and self.running:
            self._guard.guard(port)
            internals.set_backlog(port, BACKLOG)
            port.startReading()
        elif isinstance(port, tcp.Port):
            port.stopReading()

    def _cannot_listen(self, error: object) -> CannotStart:
        cause = getattr(error, "socketError", error)
        return CannotStart(f"cannot listen on {self._description!r} (--listen): {cause}")
