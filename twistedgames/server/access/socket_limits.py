"""A count of the sockets that strangers hold open, whatever they speak.

It stands behind `Admission`, which sees only message streams and refuses them with a reason. A
socket that is over these looser limits is closed unheard, which costs no TLS handshake.
"""

from collections import Counter

from twistedgames.server.access.addresses import address_block
from twistedgames.server.access.admission import Admission
from twistedgames.server.resources import Resources
from twistedgames.server.timing.rate_limit import KeyedRateLimit

# A browser fetches its page on several connections, beside the one that it plays on.
LEEWAY = 2
# Sockets for telling newcomers that the server is full.
SPARE = 64


class SocketLimits:
    def __init__(self, resources: Resources, admission: Admission) -> None:
        self.open = 0
        self.refused: Counter[str] = Counter()
        self._resources = resources
        self._admission = admission
        self._descriptors = admission.descriptors
        self._households: Counter[str] = Counter()
        self._connects = KeyedRateLimit()

    def fit(self, descriptors: int) -> None:
        """Keep within this many sockets."""
        self._descriptors = descriptors
        self._admission.descriptors = descriptors - min(SPARE, descriptors // 4)

    def admits(self, address: str) -> bool:
        if (cause := self._objection(address)) is not None:
            self.refused[cause] += 1
            self._resources.log.warn("socket.refused", address=address, cause=cause)
        return cause is None

    def opened(self, address: str) -> None:
        self.open += 1
        self._households[address_block(address)] += 1

    def closed(self, address: str) -> None:
        home = address_block(address)
        self.open -= 1
        self._households[home] -= 1
        if not self._households[home]:
            del self._households[home]

    def _objection(self, address: str) -> str | None:
        limits, home = self._resources.limits, address_block(address)
        if self.open >= self._descriptors:
            return "descriptors"
        if self.open >= LEEWAY * limits.connections + SPARE:
            return "connections"
        if not self._admission.limits_apply(address):
            return None
        if self._households[home] >= LEEWAY * limits.connections_per_address + SPARE:
            return "connections-per-address"
        rate = (LEEWAY * limits.connects_per_second, LEEWAY * limits.connect_burst + SPARE)
        if self._connects.take(home, self._resources.clock.seconds(), *rate):
            return "connects-per-second"
        return None
