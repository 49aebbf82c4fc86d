"""A classic client's ordinary session.

To the server it is a link like any other, which carries JSON. A door says requests to it and hears
replies from it. Replies wait for the reactor's next turn, so a door never runs inside a room: it
may answer at once, and its bugs end one connection and no match.
"""

from collections import deque
from typing import Any, Protocol

from twisted.internet.interfaces import IPushProducer, ITCPTransport
from twisted.python.failure import Failure
from zope.interface import implementer

from twistedgames.server.boundary import FailureBoundary
from twistedgames.server.timing.timers import Timers
from twistedgames.transports.stream import Acceptor, peer_host
from twistedgames.wire import codec
from twistedgames.wire.replies import AnyReply
from twistedgames.wire.requests import PROTOCOL, AnyRequest, Hello, Leave


class Translator(Protocol):
    def heard(self, reply: AnyReply) -> None: ...

    def hang_up(self) -> None:
        """The link is over, and all that the server said has been heard."""


@implementer(IPushProducer)
class ClassicLink:
    def __init__(self, server: Acceptor, transport: Any, door: str, translator: Translator) -> None:
        self.kind = f"classic-{door}"
        self.address = peer_host(transport)
        self.over = False
        self.boundary = FailureBoundary(self._failed)
        self.timers = Timers(server.clock, self.boundary)
        """The door's too. They close with the link."""
        self._log = server.log
        self._transport = transport
        self._translator = translator
        self._replies: deque[bytes | None] = deque()
        self._greeted = False
        self._holds: set[str] = set()
        if ITCPTransport.providedBy(transport):
            transport.setTcpNoDelay(True)
        transport.registerProducer(self, True)
        self._connection = server.accept(self)

    def hello(self, name: str, *, bot: bool = False, password: str | None = None) -> None:
        self._greeted = True
        self.say(Hello(PROTOCOL, name, password=password, bot=bot, local=True))

    def say(self, request: AnyRequest) -> None:
        if not self.over:
            self._connection.received(codec.encode(request))

    def end(self, reason: str) -> None:
        """Leave, since a classic client has no key to come back with, and hang up."""
        if self.over:
            return
        if self._greeted:
            self.say(Leave())
        self.over = True
        self.timers.close()
        self._connection.lost(reason)
        self._transport.unregisterProducer()
        self._translator.hang_up()

    def rest(self, seconds: float) -> None:
        """Read nothing from the client for a while."""
        self._hold("rest")
        self.timers.start("rest", seconds, lambda: self._release("rest"))

    # The link, for the server.

    def send(self, message: bytes) -> None:
        self._queue(message)

    def offer(self, message: bytes) -> None:
        self._queue(message)

    def close(self) -> None:
        self._queue(None)

    def offer_update(self, update: bytes) -> bool:
        """No door asks for differences."""
        return False

    def pause(self) -> None:
        self._hold("server")

    def resume(self) -> None:
        self._release("server")

    # The producer, for the transport.

    def pauseProducing(self) -> None:
        """The system's buffer and Twisted's are both full, which is minutes of any door's talk."""
        self.timers.start("unread", 0, lambda: self.end("too slow a reader"))

    def resumeProducing(self) -> None:
        pass

    def stopProducing(self) -> None:
        pass

    def _queue(self, reply: bytes | None) -> None:
        if not self.over:
            self._replies.append(reply)
            self.timers.start("replies", 0, self._deliver)

    def _deliver(self) -> None:
        while self._replies and not self.over:
            if (message := self._replies.popleft()) is None:
                self.end("closed by the server")
            elif (reply := codec.decode_reply(message)) is not None:
                self._translator.heard(reply)

    def _hold(self, reason: str) -> None:
        if not self._holds and not self.over:
            self._transport.pauseProducing()
        self._holds.add(reason)

    def _release(self, reason: str) -> None:
        self._holds.discard(reason)
        if not self._holds and not self.over:
            self._transport.resumeProducing()

    def _failed(self, failure: Failure) -> None:
        self._log.failure("classic.failed", failure, transport=self.kind, address=self.address)
        self.end("its door has a bug")
