"""The commands that a client has made, until the server says that it has taken them.

The server takes any command whose `seq` is above the last. So that none is skipped, the stream
and each datagram start from the oldest that they could be missing.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Raw

from twistedgames.wire.requests import Command

# Over half a minute of drawing, at one command a frame.
MAX_WAITING = 2000


class SentCommand(NamedTuple):
    seq: int
    ask: int | None
    seen: float | None
    encoded: bytes


class SentCommands:
    def __init__(self, send: Callable[[Command], object]) -> None:
        self.waiting: deque[SentCommand] = deque()
        self._send = send
        self._seq = self._taken = 0
        self._streamed: int | None = None
        """The last that went on this stream. None until its first state says what is needed."""

    def add(self, encoded: bytes, ask: int | None, seen: float | None) -> bool:
        if len(self.waiting) >= MAX_WAITING:
            return False
        self._seq += 1
        self.waiting.append(SentCommand(self._seq, ask, seen, encoded))
        return True

    def taken(self, seq: int) -> None:
        self._seq, self._taken = max(self._seq, seq), seq
        while self.waiting and self.waiting[0].seq <= seq:
            self.waiting.popleft()

    def stream_lost(self) -> None:
        self._streamed = None

    def state_came(self, taken: int, *, realtime: bool) -> None:
        if self._streamed is None and taken < self._taken and not realtime:
            # Another device has left the seat and taken it again, so ours were for an earlier stay.
            self.waiting.clear()
        self.taken(taken)
        first, self._streamed = self._streamed is None, self._streamed or 0
        # Outside real time no datagram will repeat them.
        if first or not realtime:
            self.stream()

    def stream(self) -> None:
        """Put on the stream all that it has not had."""
        if self._streamed is None:
            return
        for seq, ask, seen, encoded in [each for each in self.waiting if each.seq > self._streamed]:
            self._send(Command(Raw(encoded), ask, seq, seen))
            self._streamed = seq
