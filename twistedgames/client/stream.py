"""One connection to a daemon: messages out, messages in, and noticing when it has died."""

from collections import deque
from collections.abc import Callable
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime, ITCPTransport
from twisted.internet.protocol import connectionDone
from twisted.internet.task import LoopingCall
from twisted.protocols.basic import LineOnlyReceiver
from twisted.python.failure import Failure

from twistedgames.client.match.quality import Quality
from twistedgames.wire import codec
from twistedgames.wire.replies import AnyReply, Pong
from twistedgames.wire.requests import AnyRequest, Command, Input, Ping

BEAT_SECONDS = 2
# In a match on a cluster, where another node takes over within seconds.
HASTY_BEAT_SECONDS = 0.75
# Counted in beats and not in seconds, so a frozen window does not blame the daemon.
PATIENT_BEATS = 3
# Outside a match we ping seldom, so that a crowd of idle players costs the daemon little.
IDLE_BEATS = 15
REQUESTS_KEPT = 16


class Stream(LineOnlyReceiver):
    """`closed` fires with the reason, in words for a person."""

    delimiter = b"\n"
    MAX_LENGTH = 4 * 1024 * 1024
    transport: Any

    def __init__(self, clock: IReactorTime, receive: Callable[[AnyReply], None]) -> None:
        self.closed: Deferred[str] = Deferred()
        self.hasty = False
        self._receive = receive
        self._reason = "the connection was closed"
        self._clock = clock
        self._quality = Quality()
        self._in_match: Callable[[], bool] = lambda: False
        self._silent = self._overdue = self._pings = 0
        self._expecting = self._aborted = False
        self._pinged_at = 0.0
        self._count = 0
        self._sent: deque[tuple[int, AnyRequest]] = deque(maxlen=REQUESTS_KEPT)
        self._heartbeat = LoopingCall(self._beat)
        self._heartbeat.clock = clock

    @property
    def own_host(self) -> str:
        return str(getattr(self.transport.getHost(), "host", ""))

    @property
    def peer_host(self) -> str:
        return str(self.transport.getPeer().host)

    def watch(self, quality: Quality, in_match: Callable[[], bool]) -> None:
        """Time the round trip: now, so that a match starts with one, and then in matches."""
        self._quality, self._in_match = quality, in_match
        self._ping()

    def sent_after(self, count: int) -> list[AnyRequest]:
        """The latest requests that followed so many messages, inputs, commands and pings aside."""
        return [request for number, request in self._sent if number > count]

    def send(self, request: AnyRequest) -> None:
        self._count += 1
        if not isinstance(request, Input | Command | Ping):
            self._sent.append((self._count, request))
        self._expecting = True
        self.transport.write(codec.encode(request) + self.delimiter)

    def abort(self, reason: str) -> None:
        self._reason, self._aborted = reason, True
        self.transport.abortConnection()

    def connectionMade(self) -> None:
        if ITCPTransport.providedBy(self.transport):
            self.transport.setTcpNoDelay(True)
        self._heartbeat.start(BEAT_SECONDS, now=False)

    def lineReceived(self, line: bytes) -> None:
        if self._aborted:
            return
        self._silent = self._overdue = 0
        self._expecting = False
        try:
            if isinstance(reply := codec.decode_reply(line), Pong) and reply.id == self._pings:
                self._quality.timed(self._clock.seconds() - self._pinged_at)
            if reply is not None:
                self._receive(reply)
        except codec.Garbled as error:
            self.abort(f"its answer makes no sense here ({error})")

    def lineLengthExceeded(self, line: bytes) -> None:
        self.abort("its answer is too long")

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._heartbeat.stop()
        self.closed.callback(_tls_complaint(reason) or self._reason)

    def _beat(self) -> None:
        hasty = self.hasty and self._in_match()
        self._heartbeat.interval = HASTY_BEAT_SECONDS if hasty else BEAT_SECONDS
        self._silent += 1
        self._overdue += self._expecting
        if self._overdue > PATIENT_BEATS:
            self.abort("it does not answer")
        elif self._expecting or self._in_match() or self._silent >= IDLE_BEATS:
            self._ping()

    def _ping(self) -> None:
        self._pings += 1
        self._pinged_at = self._clock.seconds()
        self.send(Ping(self._pings))


def _tls_complaint(reason: Failure) -> str | None:
    """The classes are known by name, because TLS is an extra that may not be installed."""
    if reason.check("service_identity.exceptions.VerificationError"):
        return "its certificate is for another name"
    if not reason.check("OpenSSL.SSL.Error"):
        return None
    if "certificate verify failed" in reason.getErrorMessage():
        return "its certificate has expired or is not trusted (TWISTEDGAMES_CA names a private CA)"
    return "TLS failed: is that the daemon's TLS port?"
