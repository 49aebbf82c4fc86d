"""Readiness, the watchdog and socket activation. Without systemd, all of it does nothing."""

import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import count
from stat import S_ISSOCK

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall


def notify(state: str) -> None:
    address = os.environ.get("NOTIFY_SOCKET", "")
    if sys.platform == "win32":
        return
    if not address:
        return
    with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.setblocking(False)
        manager.sendto(state.encode(), f"\0{address[1:]}" if address[0] == "@" else address)


def feed_watchdog(clock: IReactorTime, alive: Callable[[], bool]) -> None:
    def feed() -> None:
        if alive():
            notify("WATCHDOG=1")

    if microseconds := int(os.environ.get("WATCHDOG_USEC", 0)):
        feeding = LoopingCall(feed)
        feeding.clock = clock
        feeding.start(microseconds / 1e6 / 3)


def inherited(kind: socket.SocketKind, port: int) -> socket.socket | None:
    """The socket that systemd holds on this port, to be used in place of binding one."""
    return _inherited().pop((kind, port), None) if port else None


@cache
def _inherited() -> dict[tuple[int, int], socket.socket]:
    found: dict[tuple[int, int], socket.socket] = {}
    for descriptor in _descriptors():
        # A copy, since a `systemd:` endpoint may want the descriptor itself.
        passed = socket.socket(fileno=os.dup(descriptor))
        if passed.family in (socket.AF_INET, socket.AF_INET6):
            passed.setblocking(False)
            found[passed.type, passed.getsockname()[1]] = passed
        else:
            passed.close()
    return found


def _descriptors() -> Iterator[int]:
    """Twisted takes LISTEN_FDS out of the environment as it is imported, so we look for ourselves.

    systemd passes them in a row from 3, and Python makes no inheritable descriptor of its own.
    """
    with suppress(OSError):
        for descriptor in count(3) if sys.platform == "linux" else ():
            if not os.get_inheritable(descriptor) or not S_ISSOCK(os.fstat(descriptor).st_mode):
                return
            yield descriptor
