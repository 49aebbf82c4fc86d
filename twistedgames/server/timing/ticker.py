"""One timer for every real-time match."""

from collections.abc import Callable
from typing import Protocol

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from twistedgames.api import STEPS_PER_SECOND

# After a longer stall the lost time is let go: a ball that jumps is worse than one that is late.
MAX_CATCH_UP = 6
# In ticks. Floating point must not make a timer that is on time look early.
_ROUNDING = 1e-3
_LOAD_TICKS = 20
# After a tick that took this long, the matches are timed for a while, to find out whose it was.
SLOW_TICK_SECONDS = 0.004
MATCH_SECONDS = 20e-6
TIMED_SECONDS = 5


class Ticked(Protocol):
    def advance(self, steps: int) -> None:
        """Play this many steps. It must not raise."""

    def advance_timed(self, steps: int, began: float) -> float:
        """The same, counted against the match's share of the processor. Returns when it ended."""


class Polled(Protocol):
    """A transport that does its reading and writing in one go, on either side of each tick."""

    def polled(self, by_ticker: bool) -> None:
        """The ticker has woken, or is going to sleep."""

    def poll(self) -> None: ...

    def flush(self) -> None: ...


class Ticker:
    """Counts whole ticks from a fixed origin, so it never drifts, and sleeps when idle."""

    def __init__(self, clock: IReactorTime) -> None:
        self.now = clock.seconds()
        """When the last tick began."""
        self.load = 0.0
        """The share of the last half second or so that went on ticking."""
        self._clock = clock
        self._members: dict[Ticked, None] = {}
        self.observe: Callable[[float, float], None] | None = None
        """Hears of each tick how late it began and how long it took, in seconds."""
        self._transports: list[Polled] = []
        self._call: IDelayedCall | None = None
        self._origin = 0.0
        self._ticks = 0
        self._timed_until = 0.0

    def __len__(self) -> int:
        return len(self._members)

    def attach(self, transport: Polled) -> None:
        self._transports.append(transport)
        transport.polled(self._call is not None)

    def detach(self, transport: Polled) -> None:
        self._transports.remove(transport)

    def add(self, member: Ticked) -> None:
        self._members[member] = None
        if self._call is None:
            self.now = self._origin = self._clock.seconds()
            self._ticks = 0
            self._schedule()
            for transport in self._transports:
                transport.polled(True)

    def discard(self, member: Ticked) -> None:
        self._members.pop(member, None)
        if not self._members and self._call is not None and self._call.active():
            self._call.cancel()
            self._sleep()

    def _schedule(self) -> None:
        due = self._origin + (self._ticks + 1 - _ROUNDING / 2) / STEPS_PER_SECOND
        self._call = self._clock.callLater(max(0, due - self._clock.seconds()), self._tick)

    def _sleep(self) -> None:
        self._call, self.load = None, 0
        for transport in self._transports:
            transport.polled(False)

    def _advance(self, steps: int) -> None:
        members = tuple(self._members)
        began = self._clock.seconds()
        if began < self._timed_until:
            now = began
            for member in members:
                now = member.advance_timed(steps, now)
        else:
            for member in members:
                member.advance(steps)
        # Many small matches are no reason to look for a slow one.
        if self._clock.seconds() - began > SLOW_TICK_SECONDS + len(members) * MATCH_SECONDS:
            self._timed_until = self._clock.seconds() + TIMED_SECONDS

    def _tick(self) -> None:
        self.now = self._clock.seconds()
        ticks = int((self.now - self._origin) * STEPS_PER_SECOND + _ROUNDING)
        late = self.now - self._origin - (self._ticks + 1) / STEPS_PER_SECOND
        steps, self._ticks = min(ticks - self._ticks, MAX_CATCH_UP), ticks
        for transport in self._transports:
            transport.poll()
        self._advance(steps)
        for transport in self._transports:
            transport.flush()
        took = self._clock.seconds() - self.now
        # Capped, so that one long stall does not look like overload.
        self.load += (min(1, took * STEPS_PER_SECOND) - self.load) / _LOAD_TICKS
        if self.observe is not None:
            self.observe(max(0, late), took)
        if self._members:
            self._schedule()
        else:
            self._sleep()
