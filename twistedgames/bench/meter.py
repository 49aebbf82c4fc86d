"""What the players saw, and the report that is made of it."""

from array import array
from collections import Counter

from attrs import Factory, define
from msgspec import Struct

# Above this share of a core, the generator's own delays are in the figures.
BUSY = 0.9


@define
class Meter:
    gaps: "array[float]" = Factory(lambda: array("f"))
    """Seconds between one state and the next, for each client."""
    latencies: "array[float]" = Factory(lambda: array("f"))
    states: int = 0
    by_lane: int = 0
    inputs: int = 0
    bytes_in: int = 0
    bytes_out: int = 0
    refusals: Counter[str] = Factory(Counter)

    def restart(self) -> None:
        """Forget the warm-up, but not what was refused in it."""
        del self.gaps[:], self.latencies[:]
        self.states = self.by_lane = self.inputs = self.bytes_in = self.bytes_out = 0


class Spread(Struct):
    median: float
    p99: float


class Report(Struct):
    game: str
    transport: str
    rooms: int
    rooms_held: int
    """Those in which every client got at least 95% of their states."""
    clients: int
    fill_seconds: float
    seconds: float
    states_per_second: float
    states_per_client_second: float
    inputs_per_client_second: float
    share_by_udp: float
    lateness_ms: Spread
    """How much longer after the one before a state came than it was due."""
    latency_ms: Spread
    """From sending an input to the first state that has played it."""
    bytes_to_client_per_second: float
    bytes_from_client_per_second: float
    generator_cpu: float
    generator_limited: bool
    refusals: dict[str, int]


def spread(seconds: "array[float]", less: float = 0) -> Spread:
    ordered = sorted(seconds) or [less]
    median, p99 = (ordered[int(len(ordered) * share)] for share in (0.5, 0.99))
    return Spread(*(round(max(0, value - less) * 1000, 1) for value in (median, p99)))
