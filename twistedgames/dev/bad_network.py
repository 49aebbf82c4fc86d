"""`--lag` and `--loss`, as a WebSocket has them: what is lost comes late, and holds up the rest."""

from collections import deque
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from attrs import Factory, define, frozen
from twisted.internet.interfaces import IReactorTime
from twisted.internet.protocol import connectionDone
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from twisted.python.failure import Failure

from twistedgames.testing.network import RETRANSMIT_SECONDS


@frozen
class BadNetwork:
    lag: float = 0
    """Milliseconds added to a round trip."""
    loss: float = 0
    """The percentage of packets that are lost, in each direction."""
    _random: Random = Factory(Random)

    def wrap(self, clock: IReactorTime, protocol: Any) -> Any:
        return _Delayed(clock, self, protocol) if self.lag or self.loss else protocol

    def delay(self) -> float:
        seconds = self.lag / 2000
        while self._random.random() * 100 < self.loss:
            seconds += RETRANSMIT_SECONDS + self.lag / 1000
        return seconds


@define(eq=False)
class _Direction:
    _clock: IReactorTime
    _network: BadNetwork
    _queue: deque[Callable[[], object]] = Factory(deque)
    _last_due: float = 0

    def send(self, arrive: Callable[[], object]) -> None:
        now = self._clock.seconds()
        self._last_due = max(self._last_due, now + self._network.delay())
        self._queue.append(arrive)
        # Timers that are due together may ring in any order.
        self._clock.callLater(self._last_due - now, lambda: self._queue.popleft()())


class _Delayed(ProtocolWrapper):
    def __init__(self, clock: IReactorTime, network: BadNetwork, protocol: Any) -> None:
        super().__init__(WrappingFactory(None), protocol)
        self._in, self._out = _Direction(clock, network), _Direction(clock, network)

    def dataReceived(self, data: bytes) -> None:
        self._in.send(partial(super().dataReceived, data))

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._in.send(partial(super().connectionLost, reason))

    def write(self, data: bytes) -> None:
        self._out.send(partial(super().write, data))

    def loseConnection(self) -> None:
        self._out.send(super().loseConnection)
