"""One connection to a daemon: messages out, messages in, and noticing when it has died."""

from collections.abc import Callable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime, ITCPTransport
from twisted.internet.protocol import connectionDone
from twisted.internet.task import LoopingCall
from twisted.protocols.basic import LineOnlyReceiver
from twisted.python.failure import Failure

from twistedgames.wire import codec
from twistedgames.wire.replies import AnyReply
from twistedgames.wire.requests import AnyRequest, Ping

PING_SECONDS = 2
# Counted in pings and not in seconds, so a frozen window does not blame the daemon.
SILENT_PINGS = 4


class Stream(LineOnlyReceiver):
    """`closed` fires with the reason, in words for a person."""

    delimiter = b"\n"
    MAX_LENGTH = 4 * 1024 * 1024
    transport: ITCPTransport

    def __init__(self, clock: IReactorTime, receive: Callable[[AnyReply], None]) -> None:
        self.closed: Deferred[str] = Deferred()
        self._receive = receive
        self._reason = "the connection was closed"
        self._silent = 0
        self._heartbeat = LoopingCall(self._beat)
        self._heartbeat.clock = clock

    def send(self, request: AnyRequest) -> None:
        self.transport.write(codec.encode(request) + self.delimiter)

    def abort(self, reason: str) -> None:
        self._reason = reason
        self.transport.abortConnection()

    def connectionMade(self) -> None:
        if ITCPTransport.providedBy(self.transport):
            self.transport.setTcpNoDelay(True)
        self._heartbeat.start(PING_SECONDS, now=False)

    def lineReceived(self, line: bytes) -> None:
        self._silent = 0
        try:
            if (reply := codec.decode_reply(line)) is not None:
                self._receive(reply)
        except codec.Garbled as error:
            self.abort(f"its answer makes no sense here ({error})")

    def lineLengthExceeded(self, line: bytes) -> None:
        self.abort("its answer is too long")

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._heartbeat.stop()
        self.closed.callback(_tls_complaint(reason) or self._reason)

    def _beat(self) -> None:
        self._silent += 1
        if self._silent > SILENT_PINGS:
            self.abort("it does not answer")
        else:
            self.send(Ping())


def _tls_complaint(reason: Failure) -> str | None:
    """The classes are known by name, because TLS is an extra that may not be installed."""
    if reason.check("service_identity.exceptions.VerificationError"):
        return "its certificate is for another name"
    if not reason.check("OpenSSL.SSL.Error"):
        return None
    if "certificate verify failed" in reason.getErrorMessage():
        return "its certificate has expired or is not trusted (TWISTEDGAMES_CA names a private CA)"
    return "TLS failed: is that the daemon's TLS port?"
