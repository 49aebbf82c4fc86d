"""Save, then send.

A room changes its state at once and in order, so it needs no locks and has no half-made moves.
What waits for the store is the telling: `save` queues a write, and whatever is passed to `then`
afterwards is held until that write is durable. A failed write is tried again for as long as it
takes. So nobody is ever told of something that a crash could take back.
"""

from collections import deque
from collections.abc import Awaitable, Callable

from attrs import Factory, define
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from twistedgames.server.boundary import FailureBoundary

RETRY_SECONDS = (0.1, 0.25, 0.5, 1.0)
SLOW_SECONDS = 2.0
# While this much waits for a store that is in trouble, the room takes no more requests.
MAX_BACKLOG = 10_000


@define(eq=False)
class _Write:
    write: Callable[[], Awaitable[object]]
    holds: bool
    after: list[Callable[[], object]] = Factory(list)
    flushes: list[Deferred[None]] = Factory(list)


class Outbox:
    """`trouble` is called with the cause when the store fails or hangs, and None when it clears."""

    def __init__(
        self, clock: IReactorTime, boundary: FailureBoundary, trouble: Callable[[str | None], None]
    ) -> None:
        self.holding = 0
        """How many writes must finish before the room's state may be told."""
        self.troubled = False
        self._abandoned = False
        self._clock = clock
        self._boundary = boundary
        self._trouble = trouble
        self._writes: deque[_Write] = deque()
        self._last_held: _Write | None = None
        self._patient: list[Deferred[None]] = []

    @property
    def full(self) -> bool:
        return sum(1 + len(write.after) for write in self._writes) >= MAX_BACKLOG

    @property
    def last_waiting(self) -> object:
        """The last write, if it holds the room and has not been begun."""
        waiting = len(self._writes) > 1 and self._writes[-1].holds
        return self._writes[-1].write if waiting else None

    def save(self, write: Callable[[], Awaitable[object]], *, holds: bool = True) -> None:
        """Queue a write. With `holds=False`, the room may go on talking meanwhile."""
        if self._abandoned:
            return
        queued = _Write(write, holds)
        self._writes.append(queued)
        if holds:
            self.holding += 1
            self._last_held = queued
        if len(self._writes) == 1:
            Deferred.fromCoroutine(self._drain())

    def stall(self, cause: str, until: Callable[[], Awaitable[object]]) -> None:
        """Tell nothing more for now, as if the store hung."""
        self.save(until)
        self._set_trouble(cause)

    def abandon(self) -> None:
        """The room is another node's now. What is unsaved stays so, and is never told."""
        self._abandoned, self._last_held = True, None
        writes, self._writes = self._writes, deque()
        for told in tuple(self._patient):
            self._release(told)
        for write in writes:
            _flush(write)

    def then(self, action: Callable[[], object]) -> None:
        if self._last_held is None:
            action()
        else:
            self._last_held.after.append(action)

    def told(self) -> Deferred[None]:
        """Fires when what is held now has been let out, or the store is found to be in trouble."""
        told: Deferred[None] = Deferred()
        if self._last_held is None or self.troubled:
            told.callback(None)
        else:
            self._patient.append(told)
            self.then(lambda: self._release(told))
        return told

    def flushed(self) -> Deferred[None]:
        """Fires when every write so far is durable, or abandoned."""
        flushed: Deferred[None] = Deferred()
        if self._writes:
            self._writes[-1].flushes.append(flushed)
        else:
            flushed.callback(None)
        return flushed

    async def _drain(self) -> None:
        while self._writes:
            queued = self._writes[0]
            await self._persist(queued.write)
            if self._abandoned:
                return
            self.holding -= queued.holds
            # The list may grow as it is walked.
            for action in queued.after:
                with self._boundary:
                    action()
            if self._last_held is queued:
                self._last_held = None
            if self.troubled:
                self._set_trouble(None)
            self._writes.popleft()
            more = bool(self._writes)
            _flush(queued)
            if not more:
                return  # Whoever heard of that may have started another drain.

    async def _persist(self, write: Callable[[], Awaitable[object]]) -> None:
        slow = self._clock.callLater(SLOW_SECONDS, self._set_trouble, "it does not answer")
        failures = 0
        while not self._abandoned:
            try:
                await write()
                break
            except Exception as error:
                self._set_trouble(str(error) or type(error).__name__)
            await deferLater(self._clock, RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
            failures += 1
        if slow.active():
            slow.cancel()

    def _set_trouble(self, cause: str | None) -> None:
        if self._abandoned or self.troubled == (cause is not None):
            return
        self.troubled = cause is not None
        with self._boundary:
            self._trouble(cause)
        for told in tuple(self._patient):
            self._release(told)

    def _release(self, told: Deferred[None]) -> None:
        if told in self._patient:
            self._patient.remove(told)
            told.callback(None)


def _flush(write: _Write) -> None:
    while write.flushes:
        write.flushes.pop(0).callback(None)
