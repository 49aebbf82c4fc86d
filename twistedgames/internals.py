"""Every reach into Twisted's insides, each with its reason. No other module makes one.

tests/test_internals.py tries each on a real reactor, so an upgrade that moves one fails there.
docs/performance.md has what those that are for speed gain.
"""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any, Protocol

from twisted.internet import tcp
from twisted.internet.interfaces import IProtocol
from twisted.internet.protocol import Factory
from twisted.internet.task import Clock
from twisted.logger import ILogObserver, LogLevel
from twisted.python.failure import Failure
from twisted.web.http import HTTPChannel

EVENTS_AT_ONCE = 8
ACCEPTS_AT_ONCE = 20
READ_BYTES = 4096

MAX_REQUESTS = 100
# In one read. No browser pipelines, and a hundred answers in a row would hold up the ticker.
MAX_PIPELINED = 4


# The reactor.


def use_monotonic_time(reactor: Any) -> None:
    """Twisted's timers follow the wall clock, so setting it back would stall every one.

    The new clock starts from the old one's reading, which keeps timers already set in place.
    """
    # Unlike time.monotonic, perf_counter is finer than a tick on every Windows Python.
    offset = reactor.seconds() - perf_counter()
    reactor.seconds = lambda: perf_counter() + offset


def poll_in_slices(reactor: Any, seconds: float) -> None:
    """Twisted serves every ready socket before any timer, and 10,000 may hang up at once.

    epoll hands out ready sockets in rotation, so asking it for fewer starves none. The other
    reactors that twistd picks hold only a thousand sockets.
    """
    if type(reactor).__name__ == "EPollReactor":
        reactor._poller = _SlicedPoller(reactor._poller, seconds)


class _SlicedPoller:
    def __init__(self, epoll: Any, seconds: float) -> None:
        self._poll, self._seconds = epoll.poll, seconds
        self.register, self.modify, self.unregister = epoll.register, epoll.modify, epoll.unregister

    def poll(self, timeout: float | None, most: int) -> Iterator[tuple[int, int]]:
        events = self._poll(timeout, EVENTS_AT_ONCE)
        until = perf_counter() + self._seconds
        yield from events
        while len(events) == EVENTS_AT_ONCE and perf_counter() < until:
            yield from (events := self._poll(0, EVENTS_AT_ONCE))


# Listening ports.


class SocketWatcher(Protocol):
    def admits(self, address: Any) -> bool: ...

    def opened(self, transport: Any) -> None: ...

    def closed(self, transport: Any) -> None: ...


def watch_sockets(port: Any, watcher: SocketWatcher) -> None:
    """An endpoint puts TLS or a PROXY header outside our factory, and we must count inside neither.

    A socket that never finishes its handshake still takes a descriptor.
    """
    inner = port.factory

    class Admitting(Factory):
        def buildProtocol(self, addr: Any) -> Any:
            return inner.buildProtocol(addr) if watcher.admits(addr) else None

        def doStop(self) -> None:
            inner.doStop()

    class Watched(port.transport):  # type: ignore[misc]
        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments)
            watcher.opened(self)

        def connectionLost(self, reason: Failure) -> None:
            if hasattr(self, "socket"):
                watcher.closed(self)
            super().connectionLost(reason)

    port.factory, port.transport = Admitting(), Watched


def accept_in_slices(port: Any) -> None:
    """Twisted accepts 20 more each time that there are as many, while the matches wait."""
    accept = port.doRead

    def accept_some() -> None:
        port.numberAccepts = ACCEPTS_AT_ONCE
        accept()

    port.doRead = accept_some


def read_in_slices(port: Any) -> None:
    """Twisted reads 64 KiB, whose thousands of messages are split before the first is refused."""
    port.transport = type("Sliced", (port.transport,), {"bufferSize": READ_BYTES})


def set_backlog(port: Any, backlog: int) -> None:
    """An endpoint listens with room for 50, and not every kind can be told otherwise."""
    port.socket.listen(backlog)


# Connections.


def is_plain_tcp(transport: object) -> bool:
    """Are its socket's bytes its protocol's bytes? Only then may it be read or written directly."""
    return isinstance(transport, tcp.Connection) and not transport.TLS


def is_open(transport: Any) -> bool:
    return bool(transport.connected and not transport.disconnecting)


def read_now(transport: Any) -> bool:
    """Read as the reactor would. False at the end of the stream, which is left for the reactor."""
    return transport.doRead() is None


def write_now(transport: Any, data: bytes) -> None:
    """Twisted queues each write, which costs two calls of `epoll_ctl` and a turn of the reactor."""
    if not (transport._tempDataLen or transport.dataBuffer):
        try:  # noqa: SIM105 (the reactor will meet the same error, and deal with it)
            data = data[transport.socket.send(data) :]
        except OSError:
            pass
    if data:
        transport.write(data)


# twisted.web.


def take_over(request: Any, protocol: IProtocol) -> bytes:
    """Give a request's connection to another protocol. Returns what was read beyond the request.

    twisted.web has no way to let go. Replacing the channel's methods also works under TLS.
    """
    channel = request.channel
    channel.transport.unregisterProducer()
    channel.dataReceived, channel.connectionLost = protocol.dataReceived, protocol.connectionLost
    protocol.makeConnection(channel.transport)
    return bytes(channel.clearLineBuffer())


class LimitedChannel(HTTPChannel):
    """twisted.web takes any body, any number of requests, and a trickle of bytes for ever.

    Here a request is a head of at most 16 KiB (twisted.web's own limit), and has no body.
    """

    transport: Any
    _served = _pipelined = 0
    _backed_up = False

    def resetTimeout(self) -> None:
        """Time runs from the last response, so a trickle of bytes does not buy more."""

    def timeoutConnection(self) -> None:
        self.transport.abortConnection()

    def dataReceived(self, data: bytes) -> None:
        self._pipelined = 0
        super().dataReceived(data)  # type: ignore[no-untyped-call]

    def allHeadersReceived(self) -> None:
        if self.length != 0:
            self.transport.write(b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\n\r\n")
            self.loseConnection()  # type: ignore[no-untyped-call]
            self.rawDataReceived = lambda data: None  # type: ignore[method-assign]
            return
        self._served += 1
        self._pipelined += 1
        # A peer that asks again without reading would have us queue its answers without end.
        if self._served == MAX_REQUESTS or self._pipelined == MAX_PIPELINED or self._backed_up:
            self.requests[-1].requestHeaders.setRawHeaders(b"Connection", [b"close"])
        super().allHeadersReceived()  # type: ignore[no-untyped-call]

    def requestDone(self, request: Any) -> None:
        super().requestDone(request)  # type: ignore[no-untyped-call]
        if not self.persistent:
            self.setTimeout(self.factory.timeOut)  # type: ignore[no-untyped-call]

    def pauseProducing(self) -> None:
        self._backed_up = True
        super().pauseProducing()  # type: ignore[no-untyped-call]

    def resumeProducing(self) -> None:
        self._backed_up = False
        super().resumeProducing()  # type: ignore[no-untyped-call]


# twistd and twist, whose options are `runner`.


def take_status_pipe(runner: dict[str, Any]) -> int | None:
    """The twistd that forked us exits with what it reads here, and would be told "0" too soon."""
    pipe: int | None = runner.pop("statusPipe", None)
    return pipe


def replace_twists_observer(runner: dict[str, Any], observer: ILogObserver) -> None:
    """twistd looks for an observer on its application. twist has no such place."""
    if "fileLogObserverFactory" in runner:
        runner["fileLogObserverFactory"] = lambda file: observer
        if runner["logLevel"] is LogLevel.info:
            runner["logLevel"] = LogLevel.debug


# Simulated time.


class SteppingClock(Clock):
    """`Clock` can only add to its time, which rounds, and cannot hold a timer back."""

    def run(self, seconds: float) -> None:
        """Unlike `advance`, stop at each call on the way, so that each sees its own time."""
        end = self.seconds() + seconds
        while self.calls and (due := self.calls[0].getTime()) <= end:
            self.rightNow = max(self.rightNow, due)
            self.advance(0)
        self.rightNow = end

    def withdraw(self, chosen: Callable[[Any], bool]) -> list[Any]:
        """Take calls off the clock, so that they do not ring until they are restored."""
        calls = list(filter(chosen, self.calls))
        self.calls[:] = [call for call in self.calls if not chosen(call)]
        return calls

    def restore(self, calls: list[Any]) -> None:
        self.calls[:] = sorted(self.calls + calls, key=lambda call: call.getTime())
