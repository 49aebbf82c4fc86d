"""Turns repeats into counts, so that no client can fill the disk.

A line is written if three budgets allow it: that of this event for this player, that of the
player's address, and that of the whole log. Each is far above what people at play use, so one
client's flood costs nobody else a line. A room's lines are charged to whoever opened it, or else
opening room after room would be free.
"""

import time
from collections import Counter
from collections.abc import Callable

from attrs import frozen
from twisted.internet.interfaces import IDelayedCall, IReactorTime

from twistedgames.daemon.log.entries import LogEntry
from twistedgames.server.access.addresses import address_block
from twistedgames.server.timing.rate_limit import KeyedRateLimit


@frozen
class Budget:
    per_second: float
    burst: int


REPEATS = Budget(0.1, 60)
COMPLAINTS = Budget(0.1, 10)
ADDRESS = Budget(5, 2500)
WHOLE_LOG_BURST = 20_000

SUMMARY_SECONDS = 10
MAX_SUMMARIES = 50
# Only the operator can cause these.
_NEVER_FOLDED = ("daemon.ready", "daemon.start", "daemon.stop", "admin.", "config.")


class LineFolder:
    def __init__(
        self, clock: IReactorTime, write: Callable[[LogEntry], None], lines_per_second: float
    ) -> None:
        self.lines_per_second = lines_per_second
        self.folded = 0
        self._clock = clock
        self._write = write
        self._budgets = KeyedRateLimit()
        self._openers: dict[object, tuple[object, str | None]] = {}
        self._counts: Counter[tuple[str, str, str | None]] = Counter()
        self._call: IDelayedCall | None = None

    def offer(self, entry: LogEntry) -> None:
        who, address = self._blame(entry)
        if entry.event.startswith(_NEVER_FOLDED) or self._afford(entry, who, address):
            self._write(entry)
            return
        self.folded += 1
        key = (entry.level, entry.event, address)
        if key not in self._counts and len(self._counts) >= MAX_SUMMARIES:
            key = (entry.level, entry.event, None)
        self._counts[key] += 1
        if self._call is None:
            self._call = self._clock.callLater(SUMMARY_SECONDS, self.summarise)

    def summarise(self) -> None:
        if self._call is not None and self._call.active():
            self._call.cancel()
        counts, self._counts, self._call = self._counts, Counter(), None
        for (level, event, address), count in counts.items():
            fields = {"of": event, **({"address": address} if address else {}), "count": count}
            self._write(LogEntry(time.time(), level, "log.folded", fields))

    def _blame(self, entry: LogEntry) -> tuple[object, str | None]:
        fields = entry.fields
        room, address = fields.get("room"), fields.get("address")
        if address is None:
            blamed = self._openers.get(room, (room or fields.get("source"), None))
        else:
            blamed = (fields.get("player") or address_block(address), address)
        if entry.event == "room.created":
            self._openers[room] = blamed
        elif entry.event == "room.closed":
            self._openers.pop(room, None)
        return blamed

    def _afford(self, entry: LogEntry, who: object, address: str | None) -> bool:
        now = self._clock.seconds()
        charges: dict[object, Budget] = {
            (entry.event, who): REPEATS if entry.level in ("debug", "info") else COMPLAINTS,
            None: Budget(self.lines_per_second, WHOLE_LOG_BURST),
        }
        if address is not None:
            charges[address_block(address)] = ADDRESS
        if any(self._budgets.wait(key, now, a.per_second, a.burst) for key, a in charges.items()):
            return False
        for key, budget in charges.items():
            self._budgets.take(key, now, budget.per_second, budget.burst)
        return True
