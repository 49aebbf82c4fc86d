"""Keeps a crowd of busy sockets from holding up the ticker."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any

from twistedgames.server.timing.work_queue import SLICE_SECONDS

EVENTS_AT_ONCE = 8


def take_turns(reactor: Any) -> None:
    """Twisted serves every ready socket before any timer, and 10,000 may hang up at once.

    epoll hands out ready sockets in rotation, so asking it for fewer starves none. There is no
    public way to ask. The other reactors that twistd picks hold only a thousand sockets.
    """
    if type(reactor).__name__ == "EPollReactor":
        reactor._poller = _FewAtOnce(reactor._poller)


class _FewAtOnce:
    def __init__(self, epoll: Any) -> None:
        self._poll = epoll.poll
        self.register, self.modify, self.unregister = epoll.register, epoll.modify, epoll.unregister

    def poll(self, timeout: float | None, most: int) -> Iterator[tuple[int, int]]:
        events = self._poll(timeout, EVENTS_AT_ONCE)
        until = perf_counter() + SLICE_SECONDS
        yield from events
        while len(events) == EVENTS_AT_ONCE and perf_counter() < until:
            yield from (events := self._poll(0, EVENTS_AT_ONCE))
