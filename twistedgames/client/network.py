"""The client's one door to the outside, so that tests can put it on a network of their own."""

from typing import Any, Protocol

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import HostnameEndpoint, connectProtocol
from twisted.internet.interfaces import IProtocol, IReactorTime

from twistedgames.wire.address import Address

CONNECT_SECONDS = 5


class Network(Protocol):
    @property
    def clock(self) -> IReactorTime: ...

    def connect(self, address: Address, protocol: IProtocol) -> Deferred[Any]:
        """Open a stream to a daemon."""


@frozen
class Internet:
    """The real network."""

    reactor: Any

    @property
    def clock(self) -> IReactorTime:
        return IReactorTime(self.reactor)

    def connect(self, address: Address, protocol: IProtocol) -> Deferred[Any]:
        endpoint = HostnameEndpoint(self.reactor, address.host, address.port, CONNECT_SECONDS)
        connecting: Deferred[Any] = connectProtocol(endpoint, protocol)
        return connecting
