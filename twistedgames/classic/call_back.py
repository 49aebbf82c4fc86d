"""How the classic shooter finds a server: it sends a word by UDP, and is called back by TCP.

That is an outgoing connection which a forged datagram can cause. So it goes only to a neighbour,
to one fixed port, with four fixed bytes, and not often.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Interface, IPv4Network
from typing import Any

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.error import ConnectError, ConnectingCancelledError
from twisted.internet.protocol import Protocol
from twisted.internet.task import deferLater

from twistedgames.classic.codecs.shooter import CALL_BACK, PROBE
from twistedgames.server.event_log import EventLog
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.subnets import local_subnets

PROBE_PORT = 9090
CALL_BACK_PORT = 9091
# The client listens only once it has sent all its probes.
TRY_SECONDS = 3
RETRY_SECONDS = 0.1
# One sweep may bring 255 probes from the same address. They are all over by then.
QUIET_SECONDS = 2
CALLS_PER_SECOND = 2
CALL_BURST = 40
SURVEY_SECONDS = 10


class CallBacks:
    """`source` is the address to call from, or empty. The client takes it for the server's."""

    def __init__(
        self,
        reactor: Any,
        log: EventLog,
        source: str,
        subnets: Callable[[], Iterable[IPv4Interface]] = local_subnets,
    ) -> None:
        self._reactor = reactor
        self._log = log
        self._source = source
        self._subnets = subnets
        self._neighbourhoods: list[IPv4Network] = []
        self._survey_due = 0.0
        self._rate = RateLimit()
        self._calls: dict[str, Deferred[None]] = {}

    def probed(self, data: bytes, sender: tuple[str, int]) -> None:
        host, now = sender[0], self._reactor.seconds()
        if data != PROBE or host in self._calls or not self._is_neighbour(host, now):
            return
        if not self._rate.take(now, CALLS_PER_SECOND, CALL_BURST):
            self._calls[host] = Deferred.fromCoroutine(self._serve(host))

    def stop(self) -> None:
        for call in tuple(self._calls.values()):
            call.cancel()

    def _is_neighbour(self, host: str, now: float) -> bool:
        if now >= self._survey_due:
            self._survey_due = now + SURVEY_SECONDS
            self._neighbourhoods = [*map(_neighbourhood, self._subnets())]
        ip = IPv4Address(host)
        return any(ip in network for network in self._neighbourhoods)

    async def _serve(self, host: str) -> None:
        with suppress(CancelledError, ConnectingCancelledError):
            await self._call(host)
            await deferLater(self._reactor, QUIET_SECONDS)
        del self._calls[host]

    async def _call(self, host: str) -> None:
        reactor = self._reactor
        source = (self._source, 0) if self._source else None
        endpoint = TCP4ClientEndpoint(reactor, host, CALL_BACK_PORT, TRY_SECONDS, source)
        give_up = reactor.seconds() + TRY_SECONDS
        while reactor.seconds() < give_up:
            try:
                await connectProtocol(endpoint, _CallBack())
            except ConnectError:
                await deferLater(reactor, RETRY_SECONDS)
            else:
                self._log.info("classic.called_back", door="shooter", address=host)
                return


def _neighbourhood(subnet: IPv4Interface) -> IPv4Network:
    """A public network may be a hosting company's. A real client probes only its own /24."""
    if subnet.ip.is_global and subnet.network.prefixlen < 24:
        return IPv4Interface((subnet.ip, 24)).network
    return subnet.network


class _CallBack(Protocol):
    transport: Any

    def connectionMade(self) -> None:
        self.transport.write(CALL_BACK)
        # If the client closed first, its port would stay taken for a minute.
        self.transport.loseConnection()
