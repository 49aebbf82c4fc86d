"""A non-blocking UDP socket, the portable way. `linux_socket` has a faster one."""

import socket
from collections import Counter
from collections.abc import Callable
from typing import Any, Protocol

from twistedgames.wire.datagrams import MAX_DATAGRAM

# Room for a tick's worth of inputs from thousands of players. The system may grant less.
BUFFER_BYTES = 2 * 1024 * 1024


class DatagramSocket(Protocol):
    """A source stands for a peer. It can be compared, and only the socket can look inside it."""

    def read(self, most: int) -> list[tuple[bytes, Any]]:
        """What is waiting, with its source. A datagram over the limit is cut, but stays over."""

    def address(self, source: Any) -> tuple[Any, ...]: ...

    def source(self, address: tuple[Any, ...]) -> Any: ...

    def sender(self, source: Any) -> Callable[[bytes], None]:
        """What it is given is on its way by the next `flush`, or counted as dropped."""

    def flush(self) -> None: ...


class PortableSocket:
    """On a host with several addresses, the system chooses the one that it answers from."""

    def __init__(self, bound: socket.socket, dropped: Counter[str]) -> None:
        self._socket = bound
        self._dropped = dropped

    def read(self, most: int) -> list[tuple[bytes, Any]]:
        waiting = []
        for _ in range(most):
            try:
                waiting.append(self._socket.recvfrom(MAX_DATAGRAM + 1))
            except BlockingIOError:
                break
            except OSError:
                # Windows reports here a datagram that is too long, or an earlier one refused.
                continue
        return waiting

    def address(self, source: Any) -> tuple[Any, ...]:
        return tuple(source)

    def source(self, address: tuple[Any, ...]) -> Any:
        return in_family(self._socket, address)

    def sender(self, source: Any) -> Callable[[bytes], None]:
        def send(data: bytes) -> None:
            try:
                self._socket.sendto(data, source)
            except OSError:
                self._dropped["unsent"] += 1

        return send

    def flush(self) -> None:
        pass


def in_family(bound: socket.socket, address: tuple[Any, ...]) -> tuple[Any, ...]:
    """An IPv4 address as a socket for both families wants it."""
    if bound.family == socket.AF_INET6 and ":" not in address[0]:
        return f"::ffff:{address[0]}", address[1]
    return address


def prepare(bound: socket.socket) -> None:
    bound.setblocking(False)
    bound.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, BUFFER_BYTES)
    bound.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, BUFFER_BYTES)
