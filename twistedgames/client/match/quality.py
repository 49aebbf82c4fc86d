"""How well the connection is doing."""

from collections import deque
from statistics import median

from twistedgames.client.match import timeline

# About five seconds of each.
_ROUND_TRIPS = 10
_STATES = 150


class Quality:
    def __init__(self) -> None:
        self.transport = "tcp"
        """What the last real-time state came by: `udp`, or the stream's `tcp` or `tls`."""
        self.corrections = 0
        """How many states of this match have moved something that was already drawn."""
        self._round_trips: deque[float] = deque(maxlen=_ROUND_TRIPS)
        self._gaps: deque[int] = deque(maxlen=_STATES)

    @property
    def round_trip(self) -> float | None:
        """In seconds."""
        return median(self._round_trips) if self._round_trips else None

    @property
    def slow_round_trip(self) -> float:
        return timeline.slow_round_trip(self._round_trips)

    @property
    def loss(self) -> float:
        """The share of recent real-time states that never came, or came too late to use."""
        missed = sum(self._gaps)
        return missed / (missed + len(self._gaps)) if missed else 0

    def timed(self, round_trip: float, *, by_udp: bool = False) -> None:
        # The stream's retransmissions say nothing about inputs that take the lane.
        if by_udp or self.transport != "udp":
            self._round_trips.append(round_trip)

    def state_came(self, states_on: int, transport: str) -> None:
        self.transport = transport
        self._gaps.append(max(0, states_on - 1))
