"""A shorter way in and out for the TCP sockets that carry a real-time match.

The reactor wakes for every input, and asks the kernel twice about every write. But an input
matters only at the next tick, and a socket nearly always has room for a state. So while the
ticker runs, these sockets are read all together just before each tick, and written to at once.
Anything unusual, such as a full buffer or the end of the stream, is left to the reactor.
"""

from selectors import EVENT_READ, BaseSelector, DefaultSelector
from typing import Any
from weakref import WeakKeyDictionary

from twisted.internet import tcp
from twisted.logger import Logger

from twistedgames.server.timing.ticker import Ticker

READ_BYTES = 16 * 1024


class TickReader:
    _log = Logger()

    def __init__(self) -> None:
        self.transports: dict[Any, int] = {}
        """Each transport's descriptor, which it forgets when it closes."""
        self._ticking = False
        self._selector: BaseSelector | None = None

    def add(self, transport: Any) -> None:
        """Take over reading from a transport that is being read."""
        if self._ticking and transport.connected and not transport.disconnecting:
            self._selector = self._selector or DefaultSelector()
            self.transports[transport] = transport.fileno()
            self._selector.register(transport.fileno(), EVENT_READ, transport)
            transport.stopReading()

    def discard(self, transport: Any) -> None:
        """Give it back to the reactor. Call this before pausing it, and when it has closed."""
        if transport in self.transports and self._selector is not None:
            self._selector.unregister(self.transports.pop(transport))
            transport.resumeProducing()

    def polled(self, by_ticker: bool) -> None:
        self._ticking = by_ticker
        if not by_ticker and self._selector is not None:
            for transport in tuple(self.transports):
                self.discard(transport)
            self._selector.close()
            self._selector = None

    def poll(self) -> None:
        if self._selector is None or not self.transports:
            return
        for key, _ in self._selector.select(0):
            transport = key.data
            if transport not in self.transports:
                continue
            try:
                data = transport.socket.recv(READ_BYTES)
            except OSError:
                data = b""
            if not data:
                self.discard(transport)
                continue
            try:
                transport.protocol.dataReceived(data)
            except Exception:
                self._log.failure("A client's data could not be handled")
                self.discard(transport)
                transport.abortConnection()

    def flush(self) -> None:
        pass


def is_plain_tcp(transport: object) -> bool:
    return isinstance(transport, tcp.Connection) and not transport.TLS


def write_now(transport: Any, data: bytes) -> None:
    # Twisted has no public way to ask whether a transport has anything queued.
    if not (transport._tempDataLen or transport.dataBuffer):
        try:  # noqa: SIM105 (the reactor will meet the same error, and deal with it)
            data = data[transport.socket.send(data) :]
        except OSError:
            pass
    if data:
        transport.write(data)


_by_ticker: WeakKeyDictionary[Ticker, TickReader] = WeakKeyDictionary()


def tick_reader_of(ticker: Ticker) -> TickReader:
    if (reader := _by_ticker.get(ticker)) is None:
        reader = _by_ticker[ticker] = TickReader()
        ticker.attach(reader)
    return reader
