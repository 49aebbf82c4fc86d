"""Reads the TCP sockets that carry a real-time match all together, just before each tick.

The reactor would wake for every input, though an input matters only at the next tick. Anything
unusual, such as the end of the stream, is left to the reactor.
"""

from selectors import EVENT_READ, BaseSelector, DefaultSelector
from typing import Any
from weakref import WeakKeyDictionary

from twisted.logger import Logger

from twistedgames.internals import is_open, read_now
from twistedgames.server.timing.ticker import Ticker


class TickReader:
    _log = Logger()

    def __init__(self) -> None:
        self.transports: dict[Any, int] = {}
        """Each transport's descriptor, which it forgets when it closes."""
        self._ticking = False
        self._selector: BaseSelector | None = None

    def add(self, transport: Any) -> None:
        """Take over reading from a transport that is being read."""
        if self._ticking and is_open(transport):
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
            try:
                if transport in self.transports and not read_now(transport):
                    self.discard(transport)
            except Exception:
                self._log.failure("A client's data could not be handled")
                self.discard(transport)
                transport.abortConnection()

    def flush(self) -> None:
        pass


_by_ticker: WeakKeyDictionary[Ticker, TickReader] = WeakKeyDictionary()


def tick_reader_of(ticker: Ticker) -> TickReader:
    if (reader := _by_ticker.get(ticker)) is None:
        reader = _by_ticker[ticker] = TickReader()
        ticker.attach(reader)
    return reader
