"""`twistd`, timing its ticks exactly as colyseus/server.mjs does.

Every tenth match notes how much longer than a tick it has been since its last. SIGUSR2 prints the
figures since the signal before, as one JSON line.
"""

import json
import signal
import sys
from itertools import count
from time import perf_counter
from typing import Any

from twisted.scripts.twistd import run

from twistedgames.api import STEPS_PER_SECOND
from twistedgames.server.room.match import driver
from twistedgames.server.room.match.realtime import RealTime

SAMPLED = 10

gaps: list[float] = []
created = count()


class Timed(RealTime):
    last = 0.0

    def advance(self, steps: int) -> None:
        super().advance(steps)
        now = perf_counter()
        if self.last:
            gaps.append((now - self.last - 1 / STEPS_PER_SECOND) * 1000)
        self.last = now


def report(*_: object) -> None:
    ordered = sorted(gaps) or [0.0]
    gaps.clear()
    median, p99 = (ordered[int(len(ordered) * share)] for share in (0.5, 0.99))
    print(json.dumps({"gap50": median, "gap99": p99}), file=sys.__stdout__, flush=True)


if __name__ == "__main__" and sys.platform != "win32":
    patched: Any = driver
    patched.RealTime = lambda *parts: (RealTime if next(created) % SAMPLED else Timed)(*parts)
    signal.signal(signal.SIGUSR2, report)
    run()
