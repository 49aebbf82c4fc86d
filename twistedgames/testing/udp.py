"""The datagram half of the network in memory."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from attrs import Factory, define
from twisted.internet.interfaces import IReactorTime

from twistedgames.server.sessions.lanes import Lanes


@define(eq=False)
class ClientSocket:
    network: "MemoryUdp"
    address: tuple[str, int]
    """Change it, as a phone that changes networks does."""
    daemon_port: int
    receive: Callable[[bytes], None]
    sent: list[bytes] = Factory(list)
    received: list[bytes] = Factory(list)
    """Filled only while the network is `recording`."""

    def send(self, data: bytes) -> None:
        if self.network.recording:
            self.sent.append(data)
        self.network.to_daemon(data, self.address, self.daemon_port)

    def close(self) -> None:
        self.network.sockets.remove(self)


class MemoryUdp:
    def __init__(
        self, clock: IReactorTime, delays: Callable[[], list[float]], ports: Iterator[int]
    ) -> None:
        self.listeners: dict[int, Lanes] = {}
        self.sockets: list[ClientSocket] = []
        self.upstream_blocked = self.downstream_blocked = False
        self.recording = False
        self._clock = clock
        self._delays = delays
        self._ports = ports

    def listen(self, port: int, lanes: Lanes) -> None:
        self.listeners[port] = lanes
        lanes.port = self

    def open(self, host: str, daemon_port: int, receive: Callable[[bytes], None]) -> ClientSocket:
        self.sockets.append(ClientSocket(self, (host, next(self._ports)), daemon_port, receive))
        return self.sockets[-1]

    def sender(self, peer: Any) -> Callable[[bytes], None]:
        return partial(self._to_client, peer)

    def to_daemon(self, data: bytes, source: tuple[str, int], port: int) -> None:
        for delay in () if self.upstream_blocked else self._delays():
            self._clock.callLater(delay, self._reach_daemon, data, source, port)

    def _to_client(self, address: tuple[str, int], data: bytes) -> None:
        for delay in () if self.downstream_blocked else self._delays():
            self._clock.callLater(delay, self._reach_client, data, address)

    def _reach_daemon(self, data: bytes, source: tuple[str, int], port: int) -> None:
        if (lanes := self.listeners.get(port)) is not None:
            for _ in lanes.take([(data, source)], self._clock.seconds()):
                lanes.dropped["malformed"] += 1

    def _reach_client(self, data: bytes, address: tuple[str, int]) -> None:
        for socket in [socket for socket in self.sockets if socket.address == address]:
            if self.recording:
                socket.received.append(data)
            socket.receive(data)
