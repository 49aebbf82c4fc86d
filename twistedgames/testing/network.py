"""A seeded network in memory, as good or as bad as a test wants."""

from collections.abc import Callable
from itertools import count
from random import Random
from typing import Any

from attrs import frozen
from twisted.internet.address import IPv4Address
from twisted.internet.defer import Deferred, fail, succeed
from twisted.internet.error import ConnectionRefusedError
from twisted.internet.interfaces import IProtocol, IProtocolFactory, IReactorTime

from twistedgames.testing.pipe import PipeEnd
from twistedgames.testing.udp import ClientSocket, MemoryUdp
from twistedgames.wire.address import Address

# What Linux waits, at the least, before it sends a lost segment again.
RETRANSMIT_SECONDS = 0.2
REORDERING_SECONDS = 0.05


@frozen(kw_only=True)
class Weather:
    """Each figure holds for each direction."""

    delay: float = 0
    jitter: float = 0
    """Up to this many seconds are added to a packet's delay, at random."""
    loss: float = 0
    """The share of packets that are lost. On a stream, a loss holds up everything behind it."""
    duplication: float = 0
    reordering: float = 0
    """The share of datagrams that take 50 ms longer, so that later ones overtake them."""


class MemoryNetwork:
    """It is a client's `Network`. Listeners are told apart by port alone."""

    def __init__(self, clock: IReactorTime, seed: int = 0, weather: Weather | None = None) -> None:
        self.clock = clock
        self.weather = weather or Weather()
        self.client_host = "192.0.2.2"
        """Where the next connection comes from."""
        self._random = Random(seed)
        self._listeners: dict[int, IProtocolFactory] = {}
        self._accepted: dict[int, list[PipeEnd]] = {}
        self._ports = count(40_000)
        self.udp = MemoryUdp(clock, self._datagram_delays, self._ports)

    def listen(self, port: int, factory: IProtocolFactory) -> None:
        self._listeners[port] = factory
        self._accepted[port] = []

    def kill(self, port: int) -> None:
        """The process that listens on this port dies."""
        del self._listeners[port]
        self.udp.listeners.pop(port, None)
        for end in self._accepted.pop(port):
            end.vanish()

    def connect(self, address: Address, protocol: IProtocol) -> Deferred[Any]:
        here = IPv4Address("TCP", self.client_host, next(self._ports))
        there = IPv4Address("TCP", "192.0.2.1", address.port)
        factory = self._listeners.get(address.port)
        if factory is None or (served := factory.buildProtocol(here)) is None:
            return fail(ConnectionRefusedError())
        near = PipeEnd(self.clock, protocol, (here, there), self._stream_delay)
        far = PipeEnd(self.clock, served, (there, here), self._stream_delay)
        near.peer, far.peer = far, near
        accepted = self._accepted[address.port]
        accepted[:] = [*(end for end in accepted if end.open), far]
        served.makeConnection(far)
        protocol.makeConnection(near)
        return succeed(protocol)

    def datagrams(self, daemon: Address, receive: Callable[[bytes], None]) -> ClientSocket:
        return self.udp.open(self.client_host, daemon.port, receive)

    def _datagram_delays(self) -> list[float]:
        """One for each copy that arrives."""
        chance, weather = self._random.random, self.weather
        copies = 0 if chance() < weather.loss else 1 + (chance() < weather.duplication)
        return [
            self._delay() + REORDERING_SECONDS * (chance() < weather.reordering)
            for _ in range(copies)
        ]

    def _delay(self) -> float:
        return self.weather.delay + self.weather.jitter * self._random.random()

    def _stream_delay(self) -> float:
        lost = self._random.random() < self.weather.loss
        return self._delay() + (RETRANSMIT_SECONDS + 2 * self.weather.delay) * lost
