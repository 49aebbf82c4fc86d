"""One client's messages, taken in the order sent and no faster than the limit."""

from collections.abc import Callable
from typing import Protocol

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IDelayedCall, IReactorTime

from twistedgames.server.counts import Counts
from twistedgames.server.limits import Limits
from twistedgames.server.ports.link import Link
from twistedgames.server.room.member import DatagramLane, InputSink
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.server.timing.work_queue import WorkQueue
from twistedgames.wire import codec
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import AnyReply
from twistedgames.wire.requests import AnyRequest, Command, Input, Resync

# With this many messages waiting, the link stops reading.
MAX_INBOX = 64
# What a transport passes on for a blank line. It has no answer, but counts towards the rate.
BLANK = b"(blank)"


class Handler(Protocol):
    async def answer(self, connection: "Connection", request: AnyRequest) -> None:
        """The next request waits until this returns. It must not raise."""

    def stray_input(self, connection: "Connection", request: Input) -> None:
        """An input that no match takes. It may raise a `Refusal`."""

    def closed(self, connection: "Connection", reason: str) -> None: ...


class Connection:
    """To a room it is a `Channel`."""

    def __init__(
        self,
        link: Link,
        handler: Handler,
        clock: IReactorTime,
        limits: Limits,
        counts: Counts,
        work_queue: WorkQueue,
    ) -> None:
        self.kind, self.address = link.kind, link.address
        self.deliver: Callable[[bytes], None] = link.send
        self.offer: Callable[[bytes], None] = link.offer
        self.offer_update: Callable[[bytes], bool] = link.offer_update
        self.differences = self.wants_whole = False
        self.lane: DatagramLane | None = None
        self.inputs: InputSink | None = None
        """Set while it plays in a match."""
        self.closed = False
        self.taken = 0
        """How many of its messages have been handled."""
        self._link, self._handler, self._work_queue = link, handler, work_queue
        self._clock, self._limits, self._counts = clock, limits, counts
        self._inbox: list[bytes | Command] = []
        self._rate, self._command_rate = RateLimit(), RateLimit()
        self._rest = 0.0
        self._busy = self._paused = self._deaf = False
        self._lost: str | None = None
        self._call: IDelayedCall | None = None
        self._hello_timer: IDelayedCall | None = clock.callLater(
            limits.hello_seconds, self._hello_overdue
        )

    @property
    def ended(self) -> bool:
        """Nothing more will come, though what came before may not have been answered yet."""
        return self.closed or self._lost is not None

    @property
    def backlog(self) -> int:
        return len(self._inbox)

    def received(self, message: bytes | Command) -> None:
        """From the stream, or a command from the fast lane."""
        if self._deaf:
            return
        self._inbox.append(message)
        if not self._busy:
            self._work()
        elif len(self._inbox) >= MAX_INBOX and not self._paused:
            self._paused = True
            self._link.pause()

    def lost(self, reason: str) -> None:
        """Nothing more will come. What came before still takes effect."""
        self._lost = self._lost or reason
        if not self._busy:
            self.close(self._lost)

    def send(self, reply: AnyReply) -> None:
        if not self.closed:
            self._link.send(codec.encode(reply))

    def refuse(self, refusal: Refusal) -> None:
        self._counts.refusals[refusal.code] += 1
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
        self._link.close()
        self._handler.closed(self, reason)

    def greeted(self) -> None:
        if self._hello_timer is not None:
            self._hello_timer.cancel()
            self._hello_timer = None

    def _work(self) -> None:
        limits, now = self._limits, self._clock.seconds()
        self._busy = True
        while self._inbox:
            if wait := self._rate.take(now, limits.messages_per_second, limits.message_burst):
                if self._lost:
                    break
                self._work_later(wait)
                return
            message, inputs = self._inbox.pop(0), self.inputs
            if (
                inputs is not None
                and self.differences
                and type(message) is bytes
                and message[:1] == b"["
                and inputs.take_list(message, self.refuse)
            ):
                self.taken += 1
            elif (answering := self._handle(message)) is not None:
                # Only inputs are cheap enough to take in a row. After the rest, others get a turn.
                answering.addCallback(lambda _: self._work_later(self._rest))
                return
        self._busy = False
        if self._lost:
            self.close(self._lost)
        elif self._paused and not self.closed:
            self._paused = False
            self._link.resume()

    def _work_later(self, seconds: float) -> None:
        if not seconds:
            self._work_queue.add(self._work)
        elif not self.closed:
            self._call = self._clock.callLater(seconds, self._work_later, 0)

    def _handle(self, message: bytes | Command) -> Deferred[None] | None:
        if message is BLANK:
            return None
        if isinstance(message, Command):
            return self._answer(message)
        self.taken += 1
        try:
            if self.differences and message.startswith(b"["):
                self._stray_input_list()
            elif type(request := codec.decode_request(message)) is Resync:
                self.wants_whole = True
            elif type(request) is not Input:
                return self._answer(request)
            elif self.inputs is None:
                self._handler.stray_input(self, request)
            else:
                self.inputs.take(request.seq, request.step, request.action)
        except Refusal as refusal:
            self.refuse(refusal)
            self._rest = 0
            return succeed(None)
        return None

    def _stray_input_list(self) -> None:
        """With no match to take it, it only crossed the end of one."""
        if self.inputs is not None:
            raise Refusal(Code.BAD_MESSAGE, "Not a list of inputs, each [seq, step, action].")

    def _answer(self, request: AnyRequest) -> Deferred[None]:
        self._rest, limits = 0, self._limits
        if isinstance(request, Command):
            rate = (limits.commands_per_second, limits.command_burst)
            self._rest = self._command_rate.spend(self._clock.seconds(), *rate, 1)
        return Deferred.fromCoroutine(self._handler.answer(self, request))

    def _hello_overdue(self) -> None:
        self.refuse(Refusal(Code.HELLO_FIRST, "No hello came in time.", fatal=True))
