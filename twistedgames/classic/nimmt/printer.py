"""Text for a person, at a pace that the classic client can print.

It reads 2,047 bytes at a time and adds a newline to each read, which would break a colour code or
a letter in two. So text leaves in whole lines, and in bursts that are smaller than that.
"""

from collections import deque
from typing import Any

from twisted.internet.interfaces import IReactorTime

from twistedgames.classic.link import ClassicLink

BURST_BYTES = 2000
BURST_SECONDS = 0.04
MAX_BACKLOG = 256 * 1024
# With this much waiting, the game goes first.
MAX_BACKLOG_FOR_CHAT = 8 * 1024


class Printer:
    def __init__(self, link: ClassicLink, transport: Any, clock: IReactorTime) -> None:
        self._link = link
        self._transport = transport
        self._clock = clock
        self._lines: deque[bytes] = deque()
        self._backlog = 0
        self._free_at = 0.0

    @property
    def busy(self) -> bool:
        return self._backlog > MAX_BACKLOG_FOR_CHAT

    def print(self, *lines: str) -> None:
        if self._link.over or not lines:
            return
        for line in lines:
            # The carriage return is for telnet.
            self._lines.append(encoded := line.encode() + b"\r\n")
            self._backlog += len(encoded)
        if self._backlog > MAX_BACKLOG:
            self._lines.clear()
            self._link.end("too slow a reader")
        else:
            self._schedule()

    def flush(self) -> None:
        self._transport.write(b"".join(self._lines))
        self._lines.clear()

    def _schedule(self) -> None:
        wait = max(0, self._free_at - self._clock.seconds())
        self._link.timers.start("print", wait, self._burst)

    def _burst(self) -> None:
        burst = self._lines.popleft()
        while self._lines and len(burst) + len(self._lines[0]) <= BURST_BYTES:
            burst += self._lines.popleft()
        self._backlog -= len(burst)
        self._free_at = self._clock.seconds() + BURST_SECONDS
        self._transport.write(burst)
        if self._lines:
            self._schedule()
