"""`--classic`: the listeners of the classic doors."""

from collections.abc import Mapping
from typing import Any

from twistedgames.classic import DEFAULT_PORTS
from twistedgames.classic.call_back import PROBE_PORT, CallBacks
from twistedgames.classic.doors import FACTORIES
from twistedgames.daemon.config.settings import Settings
from twistedgames.daemon.listeners.sockets import bind_datagrams
from twistedgames.daemon.listeners.stream import StreamDoor
from twistedgames.server.server import Server
from twistedgames.transports.datagram_listener import DatagramListener


class ClassicDoor(StreamDoor):
    def __init__(self, reactor: Any, interface: str, name: str, port: int) -> None:
        super().__init__(reactor, interface, port, f"--classic {name}", FACTORIES[name])
        self._name = name

    def open(self, server: Server) -> Mapping[str, object]:
        super().open(server)
        if server.admission.password is not None and self._name != "nimmt":
            cause = "its client cannot give the server's password"
            server.log.warn("classic.locked", door=self._name, cause=cause)
        return {f"classic_{self._name}": self.number}


class ProbeDoor:
    """Hears the classic shooter look for a server. `interface` is an IPv4 address, or empty."""

    def __init__(self, reactor: Any, interface: str) -> None:
        self._reactor = reactor
        self._interface = interface
        bound = bind_datagrams(interface or "0.0.0.0", PROBE_PORT, "--classic shooter")
        self._ear = DatagramListener(reactor, bound)
        self._calls: CallBacks | None = None

    def open(self, server: Server) -> Mapping[str, object]:
        self._calls = CallBacks(self._reactor, server.log, self._interface)
        self._ear.start(self._calls.probed)
        return {"classic_shooter_probes": PROBE_PORT}

    def close(self) -> None:
        self._ear.stop()
        if self._calls is not None:
            self._calls.stop()


def bind_classic_doors(reactor: Any, settings: Settings) -> list[ClassicDoor | ProbeDoor]:
    ports = chosen_ports(settings.classic)
    doors: list[ClassicDoor | ProbeDoor] = [
        ClassicDoor(reactor, settings.interface, name, port) for name, port in ports.items()
    ]
    interface = "" if settings.interface in ("0.0.0.0", "::") else settings.interface
    # A client that is called back goes to the usual port, and only by IPv4.
    if ports.get("shooter") == DEFAULT_PORTS["shooter"] and ":" not in interface:
        doors.append(ProbeDoor(reactor, interface))
    return doors


def chosen_ports(choices: tuple[tuple[str, int | None], ...]) -> dict[str, int]:
    """A port that is given wins over the usual one, in whichever order they come."""
    given = {name: port for name, port in choices if port is not None}
    named = {name for name, _ in choices}
    return {
        name: given.get(name, usual)
        for name, usual in DEFAULT_PORTS.items()
        if name in named or "all" in named
    }
