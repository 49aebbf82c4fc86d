"""One end of a TCP connection that exists only in memory."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from twisted.internet.address import IPv4Address
from twisted.internet.error import ConnectionDone, ConnectionLost
from twisted.internet.interfaces import IProtocol, IReactorTime
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure

# As in Twisted's own transports, a producer is paused once this much is unread.
BUFFER_BYTES = 64 * 1024


class PipeEnd(StringTransport):
    """Bytes arrive in order, each write after `delay()` seconds, and never during the write."""

    peer: "PipeEnd"

    def __init__(
        self,
        clock: IReactorTime,
        protocol: IProtocol,
        addresses: tuple[IPv4Address, IPv4Address],
        delay: Callable[[], float],
    ) -> None:
        super().__init__(*addresses)  # type: ignore[no-untyped-call]
        self.protocol = protocol
        self.open = True
        self.silent = False
        """Set it to pull the cable: nothing arrives here any more, not even a close."""
        self._clock = clock
        self._delay = delay
        self._arrivals: deque[tuple[float, bytes | None]] = deque()
        self._unread = 0
        self._throttled = False

    def write(self, data: bytes) -> None:
        if self.open and data:
            self.peer._expect(data)
            if self.peer._unread > BUFFER_BYTES and self.producer is not None:
                self._throttled = True
                self.producer.pauseProducing()

    def writeSequence(self, data: Iterable[bytes]) -> None:
        self.write(b"".join(data))

    def loseConnection(self) -> None:
        self._end(ConnectionDone())

    def abortConnection(self) -> None:
        self._end(ConnectionLost())

    def resumeProducing(self) -> None:
        self.producerState = "producing"
        self._clock.callLater(0, self._read)

    def pauseProducing(self) -> None:
        self.producerState = "paused"

    def vanish(self) -> None:
        """The process at this end dies: the peer sees a close, and our protocol nothing."""
        if self.open:
            self.open = False
            self.peer._expect(None)

    def _end(self, reason: Exception) -> None:
        if self.open and not self.disconnecting:
            self.disconnecting = True
            self._clock.callLater(0, self._closed, reason)

    def _closed(self, reason: Exception) -> None:
        if self.open:
            self.vanish()
            self.protocol.connectionLost(Failure(reason))

    def _expect(self, data: bytes | None) -> None:
        now = self._clock.seconds()
        due = max(now + self._delay(), self._arrivals[-1][0] if self._arrivals else now)
        self._arrivals.append((due, data))
        self._unread += len(data or b"")
        self._clock.callLater(due - now, self._read)

    def _read(self) -> None:
        now = self._clock.seconds() + 1e-9
        while self._arrivals and self._arrivals[0][0] <= now and self._listening:
            _, data = self._arrivals.popleft()
            if data is None:
                self._closed(ConnectionDone())
            else:
                self._unread -= len(data)
                self.protocol.dataReceived(data)
        producer: Any = self.peer.producer
        if self.peer._throttled and not self._unread and producer is not None:
            self.peer._throttled = False
            producer.resumeProducing()

    @property
    def _listening(self) -> bool:
        reading = self.producerState == "producing" and not self.disconnecting
        return self.open and reading and not self.silent
