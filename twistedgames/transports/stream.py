"""A `Link` on a Twisted stream transport, whatever the framing."""

from collections.abc import Callable
from typing import Any, Protocol

from attrs import define, field
from twisted.internet.interfaces import IDelayedCall, IPushProducer, IReactorTime
from zope.interface import implementer

from twistedgames.internals import is_plain_tcp, write_now
from twistedgames.server.access.addresses import LOCAL
from twistedgames.server.counts import Counts
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.ports.link import Link
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.timing.ticker import Ticker
from twistedgames.transports.tick_reader import TickReader, tick_reader_of
from twistedgames.wire import codec
from twistedgames.wire.replies import StreamedUpdate

# `loseConnection` waits for ever on a peer that does not read.
LINGER_SECONDS = 2


class Acceptor(Protocol):
    """All that a stream needs of the server."""

    clock: IReactorTime
    log: EventLog
    limits: Limits
    ticker: Ticker
    counts: Counts

    def accept(self, link: Link) -> Connection: ...


def host_of(address: object) -> str:
    """A Twisted address's IP address as people write it, or `local` on a UNIX socket."""
    return str(getattr(address, "host", LOCAL)).removeprefix("::ffff:")


def peer_host(transport: Any) -> str:
    return host_of(transport.getPeer())


@implementer(IPushProducer)
@define(eq=False)
class StreamLink:
    """It is the transport's producer, which is how it learns that the peer has fallen behind."""

    _server: Acceptor
    _transport: Any
    kind: str
    address: str
    _frame: Callable[[bytes], bytes]
    _hang_up: Callable[[], None]
    _frame_binary: Callable[[bytes], bytes] | None = None
    _backlog: int | None = None
    """Bytes written since the transport's buffer filled up; None while it has room."""
    _closing: bool = False
    _paused: bool = False
    _timer: IDelayedCall | None = None
    _reader: TickReader | None = None
    connection: Connection = field(init=False)

    def __attrs_post_init__(self) -> None:
        if is_plain_tcp(self._transport):
            self._reader = tick_reader_of(self._server.ticker)
        self._transport.registerProducer(self, True)
        self.connection = self._server.accept(self)

    def send(self, message: bytes) -> None:
        if self._closing:
            return
        if self._backlog is not None:
            self._backlog += len(message)
            if self._backlog > self._server.limits.unsent_bytes:
                self._drop_slow_reader()
                return
        self._transport.write(self._frame(message))

    def offer(self, message: bytes) -> None:
        self._offer(self._frame(message))

    def offer_update(self, update: bytes) -> bool:
        if self._frame_binary is None:
            return self._offer(self._frame(codec.encode(StreamedUpdate(update))))
        return self._offer(self._frame_binary(update))

    def pause(self) -> None:
        if not self._closing:
            self._paused = True
            self._leave_reader()
            self._transport.pauseProducing()

    def resume(self) -> None:
        if not self._closing:
            self._paused = False
            self._transport.resumeProducing()

    def close(self) -> None:
        if self._closing:
            return
        self._closing = True
        self._leave_reader()
        self._transport.unregisterProducer()
        self._cancel_timer()
        clock = self._server.clock
        self._timer = clock.callLater(LINGER_SECONDS, self._transport.abortConnection)
        self._hang_up()

    def ended(self, reason: str) -> None:
        """The transport is gone."""
        self._leave_reader()
        self._cancel_timer()
        # Unless we closed it ourselves, which the connection knows of already.
        fell_behind = self._closing
        self._closing = True
        self.connection.lost("too slow a reader" if fell_behind else reason)

    def pauseProducing(self) -> None:
        if self._backlog is None and not self._closing:
            self._backlog, patience = 0, self._server.limits.slow_reader_seconds
            self._timer = self._server.clock.callLater(patience, self._drop_slow_reader)

    def resumeProducing(self) -> None:
        self._backlog = None
        if not self._closing:
            self._cancel_timer()

    def stopProducing(self) -> None:
        pass

    def _offer(self, framed: bytes) -> bool:
        transport, reader = self._transport, self._reader
        if self._backlog is not None or self._closing:
            self._server.counts.skipped_states += 1
            return False
        if reader is None:
            transport.write(framed)
        else:
            write_now(transport, framed)
            if transport not in reader.transports and not self._paused:
                reader.add(transport)
        return True

    def _drop_slow_reader(self) -> None:
        if not self._closing:
            self._closing = True
            self._server.counts.slow_readers += 1
            self._leave_reader()
            self._transport.abortConnection()

    def _leave_reader(self) -> None:
        if self._reader is not None:
            self._reader.discard(self._transport)

    def _cancel_timer(self) -> None:
        if self._timer is not None and self._timer.active():
            self._timer.cancel()
