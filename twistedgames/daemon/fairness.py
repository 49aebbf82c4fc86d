"""Keeps a crowd of busy sockets from holding up the ticker."""

from typing import Any

EVENTS_A_TURN = 50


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

    def poll(self, timeout: float | None, most: int) -> Any:
        return self._poll(timeout, min(most, EVENTS_A_TURN))
