"""The client's one door to the outside, so that tests can put it on a network of their own."""

import os
from typing import Any, Protocol

from attrs import field, frozen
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
    authority: str | None = field(factory=lambda: os.environ.get("TWISTEDGAMES_CA"), kw_only=True)
    """For `tls://`: a PEM file of the certificates to trust, in place of the public ones."""

    @property
    def clock(self) -> IReactorTime:
        return IReactorTime(self.reactor)

    def connect(self, address: Address, protocol: IProtocol) -> Deferred[Any]:
        endpoint = HostnameEndpoint(self.reactor, address.host, address.port, CONNECT_SECONDS)
        if address.tls:
            endpoint = _secure(endpoint, address.host, self.authority)
        connecting: Deferred[Any] = connectProtocol(endpoint, protocol)
        return connecting


def _secure(endpoint: Any, host: str, authority: str | None) -> Any:
    try:
        from twistedgames.client.tls import secure
    except ImportError:
        raise RuntimeError("TLS needs `pip install twistedgames[tls]`") from None
    return secure(endpoint, host, authority)
