"""A count of the sockets that strangers hold open, whatever they speak.

It stands behind `Admission`, which sees only message streams and refuses them with a reason. A
socket that is over these looser limits is closed unheard, which costs no TLS handshake.
"""

from collections import Counter

from twisted.internet.interfaces import IReactorTime

from twistedgames.server.access.address_limits import AddressLimits
from twistedgames.server.access.admission import Admission
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits

# A browser fetches its page on several connections, beside the one that it plays on.
LEEWAY = 2
# Sockets for telling newcomers that the server is full.
SPARE = 64


class SocketLimits:
    def __init__(
        self, clock: IReactorTime, log: EventLog, limits: Limits, admission: Admission
    ) -> None:
        self.refused: Counter[str] = Counter()
        self._log, self._limits, self._admission = log, limits, admission
        self._descriptors = admission.descriptors
        self._by_address = AddressLimits(clock, limits, LEEWAY, SPARE)
        self.opened, self.closed = self._by_address.opened, self._by_address.closed

    @property
    def open(self) -> int:
        return self._by_address.open

    def fit(self, descriptors: int) -> None:
        """Keep within this many sockets."""
        self._descriptors = descriptors
        self._admission.descriptors = descriptors - min(SPARE, descriptors // 4)

    def admits(self, address: str) -> bool:
        if (cause := self._objection(address)) is not None:
            self.refused[cause] += 1
            self._log.warn("socket.refused", address=address, cause=cause)
        return cause is None

    def _objection(self, address: str) -> str | None:
        if self.open >= self._descriptors:
            return "descriptors"
        if self.open >= LEEWAY * self._limits.connections + SPARE:
            return "connections"
        return self._by_address.exceeded(address) if self._admission.limits_apply(address) else None
