"""One client's way onto the network, and what can happen to it."""

from typing import Any

from twisted.internet.defer import Deferred

from twistedgames.testing.network import MemoryNetwork
from twistedgames.testing.pipe import PipeEnd
from twistedgames.wire.address import Address


class FaultyNetwork:
    """A client's `Network`. Each mishap strikes the stream that is open at the time."""

    def __init__(self, network: MemoryNetwork) -> None:
        self._network = network
        self._end: PipeEnd | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._network, name)

    def connect(self, address: Address, protocol: Any) -> Deferred[Any]:
        connecting = self._network.connect(address, protocol)
        self._end = protocol.transport
        return connecting

    def reset(self) -> None:
        """Both ends learn that the stream is gone."""
        if self._end is not None:
            self._end.abortConnection()

    def cut(self) -> None:
        """Neither end learns. The server finds out when its keep-alive does, much later."""
        if (end := self._end) is not None:
            end.silent = end.peer.silent = True
            self._network.clock.callLater(30, end.peer.abortConnection)

    def stop_reading(self, seconds: float) -> None:
        """The client reads nothing for a while, and then all of it at once."""
        if (end := self._end) is not None:
            end.pauseProducing()
            self._network.clock.callLater(seconds, end.resumeProducing)
