"""This node's lease, as far as it can tell by its own clock.

The time counts from when a beat was sent, and the database's from when it arrived. So the lease
lapses here before any other node can be given our rooms.
"""

from collections.abc import Awaitable, Callable
from math import inf
from typing import TypeVar

from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.internet.task import deferLater

from twistedgames.cluster.directory import BEAT_SECONDS, LEASE_SECONDS, Fenced
from twistedgames.server.event_log import EventLog
from twistedgames.server.timing.waiters import Waiters

T = TypeVar("T")

# For clocks that run at different rates.
MARGIN_SECONDS = 0.25


class Lease:
    """It is attached to the ticker, so a process that was frozen finds out before it ticks."""

    def __init__(self, clock: IReactorTime, log: EventLog, lapsed: Callable[[], None]) -> None:
        self.node = 0
        """Our number; 0 while we are no member."""
        self._clock, self._log, self._lapsed = clock, log, lapsed
        self._until = -inf
        self._expiry: IDelayedCall | None = None
        self._waiters = Waiters()

    @property
    def held(self) -> bool:
        self.poll()
        return self._expiry is not None

    def renew(self, sent: float) -> None:
        self._cancel()
        self._until = sent + LEASE_SECONDS - MARGIN_SECONDS
        self._expiry = self._clock.callLater(
            max(0, self._until - self._clock.seconds()), self._lapse
        )
        if self.held:
            self._waiters.wake()

    def end(self) -> None:
        self._cancel()
        self.node = 0
        self._waiters.wake()

    async def regained(self) -> None:
        """Wait while the lease is in doubt."""
        while self.node and not self.held:
            await self._waiters.wait()

    async def fenced(self, call: Callable[[int], Awaitable[T]]) -> T:
        """Make a call in our name. Its result is kept back until it is safe to act on."""
        if not (node := self.node):
            raise Fenced
        result = await call(node)
        if node == self.node:
            await self.regained()
        if node != self.node:
            raise Fenced
        return result

    async def insist(self, call: Callable[[int], Awaitable[T]], node: int) -> T | None:
        """Make a fenced call until it is answered. None once we are no longer that `node`."""
        while node and node == self.node:
            try:
                return await self.fenced(call)
            except Exception as error:
                self._log.debug("cluster.retrying", cause=str(error))
            await deferLater(self._clock, BEAT_SECONDS)
        return None

    def poll(self) -> None:
        if self._expiry is not None and self._clock.seconds() >= self._until:
            self._lapse()

    def polled(self, by_ticker: bool) -> None:
        pass

    def flush(self) -> None:
        pass

    def _lapse(self) -> None:
        self._cancel()
        self._lapsed()

    def _cancel(self) -> None:
        if self._expiry is not None and self._expiry.active():
            self._expiry.cancel()
        self._expiry = None
