"""The limits on how much each address has open, and how often it connects."""

from collections import Counter

from attrs import Factory, define
from twisted.internet.interfaces import IReactorTime

from twistedgames.server.access.addresses import address_block
from twistedgames.server.limits import Limits
from twistedgames.server.timing.rate_limit import KeyedRateLimit


@define
class AddressLimits:
    """Each limit is multiplied by `leeway`, and then raised by `spare`."""

    _clock: IReactorTime
    _limits: Limits
    _leeway: int = 1
    _spare: int = 0
    open: int = 0
    _by_block: Counter[str] = Factory(Counter)
    _connects: KeyedRateLimit = Factory(KeyedRateLimit)

    def exceeded(self, address: str) -> str | None:
        """The limit that one more from this address would break."""
        limits, block, leeway = self._limits, address_block(address), self._leeway
        if self._by_block[block] >= leeway * limits.connections_per_address + self._spare:
            return "connections-per-address"
        rate = (leeway * limits.connects_per_second, leeway * limits.connect_burst + self._spare)
        if self._connects.take(block, self._clock.seconds(), *rate):
            return "connects-per-second"
        return None

    def opened(self, address: str) -> None:
        self.open += 1
        self._by_block[address_block(address)] += 1

    def closed(self, address: str) -> None:
        block = address_block(address)
        self.open -= 1
        self._by_block[block] -= 1
        if not self._by_block[block]:
            del self._by_block[block]
