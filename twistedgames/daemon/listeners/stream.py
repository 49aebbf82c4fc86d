"""A TCP port that one flag opens."""

from collections.abc import Callable, Mapping
from typing import Any

from twistedgames.daemon.listeners.sockets import adopt_stream, bind_stream
from twistedgames.server.server import Server


class StreamDoor:
    """`build` makes the factory, once there is a server."""

    def __init__(
        self, reactor: Any, interface: str, port: int, flag: str, build: Callable[[Server], Any]
    ) -> None:
        self._reactor = reactor
        self._flag = flag
        self._build = build
        self._listener = bind_stream(interface, port, flag)
        self.number: int = self._listener.getsockname()[1]
        self._port: Any = None

    def open(self, server: Server) -> Mapping[str, object]:
        self._port = adopt_stream(self._reactor, self._listener, self._build(server), server)
        return {self._flag.removeprefix("--").replace("-", "_"): self.number}

    def close(self) -> object:
        return self._port and self._port.stopListening()
