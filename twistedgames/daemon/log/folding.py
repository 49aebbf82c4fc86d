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

from twistedgames.daemon.log.records import Record
from twistedgames.server.access.addresses import address_block
from twistedgames.server.timing.rate_limit import KeyedRateLimit


@frozen
class Allowance:
    per_second: float
    burst: int


REPEATS = Allowance(0.1, 60)
COMPLAINTS = Allowance(0.1, 10)
ADDRESS = Allowance(5, 2500)
WHOLE_LOG_BURST = 20_000

SUMMARY_SECONDS = 10
MAX_SUMMARIES = 50
# Only the operator can cause these.
_NEVER_FOLDED = ("daemon.ready", "daemon.start", "daemon.stop", "admin.", "config.")


class Folder:
    def __init__(
        self, clock: IReactorTime, write: Callable[[Record], None], lines_per_second: float
    ) -> None:
        self.lines_per_second = lines_per_second
        self.folded = 0
        self._clock = clock
        self._write = write
        self._budgets = KeyedRateLimit()
        self._openers: dict[object, tuple[object, str | None]] = {}
        self._counts: Counter[tuple[str, str, str | None]] = Counter()
        self._call: IDelayedCall | None = None

    def offer(self, record: Record) -> None:
        who, address = self._blame(record)
        if record.event.startswith(_NEVER_FOLDED) or self._afford(record, who, address):
            self._write(record)
            return
        self.folded += 1
        key = (record.level, record.event, address)
        if key not in self._counts and len(self._counts) >= MAX_SUMMARIES:
            key = (record.level, record.event, None)
        self._counts[key] += 1
        if self._call is None:
            self._call = self._clock.callLater(SUMMARY_SECONDS, self.summarise)

    def summarise(self) -> None:
        if self._call is not None and self._call.active():
            self._call.cancel()
        counts, self._counts, self._call = self._counts, Counter(), None
        for (level, event, address), count in counts.items():
            fields = {"of": event, **({"address": address} if address else {}), "count": count}
            self._write(Record(time.time(), level, "log.folded", fields))

    def _blame(self, record: Record) -> tuple[object, str | None]:
        fields = record.fields
        room, address = fields.get("room"), fields.get("address")
        if address is None:
            blamed = self._openers.get(room, (room or fields.get("source"), None))
        else:
            blamed = (fields.get("player") or address_block(address), address)
        if record.event == "room.created":
            self._openers[room] = blamed
        elif record.event == "room.closed":
            self._openers.pop(room, None)
        return blamed

    def _afford(self, record: Record, who: object, address: str | None) -> bool:
        now = self._clock.seconds()
        charges: dict[object, Allowance] = {
            (record.event, who): REPEATS if record.level in ("debug", "info") else COMPLAINTS,
            None: Allowance(self.lines_per_second, WHOLE_LOG_BURST),
        }
        if address is not None:
            charges[address_block(address)] = ADDRESS
        if any(self._budgets.wait(key, now, a.per_second, a.burst) for key, a in charges.items()):
            return False
        for key, allowance in charges.items():
            self._budgets.take(key, now, allowance.per_second, allowance.burst)
        return True
