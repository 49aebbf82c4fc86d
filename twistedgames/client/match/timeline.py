"""The step that a client is showing, which runs a little ahead of the server's.

A state tells where the server was half a round trip ago, and an input takes the other half to get
there. So a client that shows the world one round trip, and a margin, after the states that it
receives has each input arrive just before the step that the player meant it for.

The browser keeps time in the same way. The vectors in tests/vectors hold both to it.
"""

from collections import deque
from collections.abc import Iterable
from statistics import median

from twistedgames.wire.requests import MAX_STEPS_AHEAD

# Time runs up to this much faster or slower to get back in step. Nobody sees a tenth.
SLEW = 0.1
JUMP_SECONDS = 0.25
# For luck, beyond the one step by which an input is stamped with the step that has begun.
MARGIN_SECONDS = 1 / 60
# Time for two more copies of an input to follow a lost one.
LOSS_MARGIN_SECONDS = 2 / 60
MAX_SECONDS_AHEAD = 0.5


def slow_round_trip(round_trips: Iterable[float]) -> float:
    """What nearly every round trip stays under. The slowest is left out, as a fluke."""
    return min(sorted(round_trips)[-2:], default=0)


def player_lead(round_trip: float, steps_per_second: int, *, lossy: bool) -> float:
    """In steps."""
    margin = MARGIN_SECONDS + (LOSS_MARGIN_SECONDS if lossy else 0)
    return (round_trip + margin) * steps_per_second + 1


class Timeline:
    def __init__(self, steps_per_second: int) -> None:
        self._rate = steps_per_second
        self._offsets: deque[float] = deque(maxlen=15)
        self._offset = 0.0
        self._lead = 0.0
        self._step: float | None = None
        self._read_at = 0.0

    def heard(self, step: int, now: float, lead: float) -> None:
        """A state came. `lead` is how many steps ahead of the states to be."""
        self._offsets.append(step - now * self._rate)
        self._offset, self._lead = median(self._offsets), lead

    def at(self, now: float) -> float:
        wanted = now * self._rate + self._offset + self._lead
        passed = (now - self._read_at) * self._rate
        step = wanted if self._step is None else self._step + passed
        error = wanted - step
        jumps = abs(error) > JUMP_SECONDS * self._rate
        step += error if jumps else max(-SLEW * passed, min(SLEW * passed, error))
        self._step, self._read_at = step, now
        return step

    def ahead_of(self, newest: int, now: float) -> float:
        """Steps from the newest state to the picture. The server takes no input beyond the cap."""
        most = min(MAX_STEPS_AHEAD, MAX_SECONDS_AHEAD * self._rate + 1)
        return max(0, min(self.at(now) - newest, most))
