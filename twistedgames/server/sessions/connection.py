"""One client's messages, taken in the order sent and no faster than the limit."""

from typing import TYPE_CHECKING

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IDelayedCall
from twisted.python.failure import Failure

from twistedgames.server.ports.link import Link
from twistedgames.server.sessions.lanes import Lane
from twistedgames.server.sessions.session import Session
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.wire import codec
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import AnyReply, Pong
from twistedgames.wire.requests import AnyRequest, Hello, Input, Ping

if TYPE_CHECKING:
    from twistedgames.server.room.realtime import RealTime
    from twistedgames.server.server import Server

# With this many messages waiting, the link stops reading.
MAX_INBOX = 64
# What a transport passes on for a blank line. It has no answer, but counts towards the rate.
BLANK = b"(blank)"


class Connection:
    __slots__ = (
        "_busy",
        "_call",
        "_deaf",
        "_hello_timer",
        "_inbox",
        "_lost",
        "_paused",
        "_rate",
        "_server",
        "closed",
        "lane",
        "link",
        "realtime",
        "seat",
        "session",
        "taken",
    )

    def __init__(self, server: "Server", link: Link) -> None:
        resources = server.resources
        self.link = link
        self.lane: Lane | None = None
        self.session: Session | None = None
        self.realtime: RealTime | None = None
        """The match in which this connection plays `seat`."""
        self.seat = 0
        self.closed = False
        self.taken = 0
        """How many of its messages have been handled."""
        self._server = server
        self._inbox: list[bytes] = []
        self._rate = RateLimit()
        self._busy = self._paused = self._deaf = False
        self._lost: str | None = None
        self._call: IDelayedCall | None = None
        self._hello_timer: IDelayedCall | None = resources.clock.callLater(
            resources.limits.hello_seconds, self._hello_overdue
        )

    @property
    def ended(self) -> bool:
        """Nothing more will come, though what came before may not have been answered yet."""
        return self.closed or self._lost is not None

    def received(self, message: bytes) -> None:
        if self._deaf:
            return
        self._inbox.append(message)
        if not self._busy:
            self._work()
        elif len(self._inbox) >= MAX_INBOX and not self._paused:
            self._paused = True
            self.link.pause()

    def lost(self, reason: str) -> None:
        """Nothing more will come. What came before still takes effect."""
        self._lost = self._lost or reason
        if not self._busy:
            self.close(self._lost)

    def send(self, reply: AnyReply) -> None:
        if not self.closed:
            self.link.send(codec.encode(reply))

    def refuse(self, refusal: Refusal) -> None:
        self._server.resources.counts.refusals[refusal.code] += 1
        self.send(refusal.reply)
        if refusal.fatal:
            self.close(refusal.code)

    def ignore(self) -> None:
        """Take no more messages, since it is about to be closed."""
        self._deaf = True
        self._inbox.clear()

    def close(self, reason: str) -> None:
        if self.closed:
            return
        self.closed = True
        self.ignore()
        for call in (self._call, self._hello_timer):
            if call is not None and call.active():
                call.cancel()
        self.link.close()
        self._server.disconnected(self, reason)

    def greeted(self, session: Session) -> None:
        self.session = session
        if self._hello_timer is not None:
            self._hello_timer.cancel()
            self._hello_timer = None

    def _work(self) -> None:
        resources = self._server.resources
        limits, now = resources.limits, resources.clock.seconds()
        self._busy = True
        while self._inbox:
            if wait := self._rate.take(now, limits.messages_per_second, limits.message_burst):
                if self._lost:
                    break
                self._work_later(wait)
                return
            if (answering := self._handle(self._inbox.pop(0))) is not None:
                # Only inputs are cheap enough to take in a row. After the rest, others get a turn.
                answering.addCallback(lambda _: self._work_later(0))
                return
        self._busy = False
        if self._lost:
            self.close(self._lost)
        elif self._paused and not self.closed:
            self._paused = False
            self.link.resume()

    def _work_later(self, seconds: float) -> None:
        server = self._server
        if not seconds:
            server.turnstile.join(self._work)
        elif not self.closed:
            self._call = server.resources.clock.callLater(seconds, self._work_later, 0)

    def _handle(self, message: bytes) -> Deferred[None] | None:
        if message is BLANK:
            return None
        self.taken += 1
        try:
            request = codec.decode_request(message)
            if type(request) is not Input or self.session is None:
                return Deferred.fromCoroutine(self._answer(request))
            if self.realtime is None:
                self._server.desk.stray_input(self.session)
            else:
                self.realtime.input(self.seat, request.seq, request.step, request.action)
        except Refusal as refusal:
            self.refuse(refusal)
            return succeed(None)
        return None

    async def _answer(self, request: AnyRequest) -> None:
        try:
            if isinstance(request, Ping):
                self.send(Pong(request.id))
            elif isinstance(request, Hello):
                await self._server.greet(self, request)
            elif self.session is None:
                raise Refusal(Code.HELLO_FIRST, "Say hello first.")
            else:
                await self._server.desk.serve(self.session, request)
        except Refusal as refusal:
            self.refuse(refusal)
        except Exception:
            log = self._server.resources.log
            about = self.session.log_fields if self.session else {"address": self.link.address}
            log.failure("connection.failed", Failure(), **about)
            self.refuse(Refusal(Code.UNAVAILABLE, "The server has a bug.", fatal=True))

    def _hello_overdue(self) -> None:
        self.refuse(Refusal(Code.HELLO_FIRST, "No hello came in time.", fatal=True))
