"""A non-blocking UDP socket: the portable way, and Linux's way. Both pass the same tests."""

import socket
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeAlias

from twistedgames.wire.datagrams import MAX_DATAGRAM

# Room for a tick's worth of inputs from thousands of players. The system may grant less.
BUFFER_BYTES = 2 * 1024 * 1024

Source: TypeAlias = tuple[tuple[Any, ...], Any]
"""The sender's address, and which of ours it wrote to, if that is known."""


class DatagramSocket:
    """On a host with several addresses, the system chooses the one that it answers from."""

    def __init__(self, bound: socket.socket) -> None:
        self._socket = bound
        bound.setblocking(False)
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, BUFFER_BYTES)
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, BUFFER_BYTES)

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        self._socket.close()

    def read(self, most: int) -> list[tuple[bytes, Source]]:
        """What is waiting. An oversized datagram is cut to one byte over the limit, or skipped."""
        waiting: list[tuple[bytes, Source]] = []
        for _ in range(most):
            try:
                waiting.append(self._receive())
            except BlockingIOError:
                break
            except OSError:
                # Windows reports here that an earlier datagram was refused.
                continue
        return waiting

    def sender(
        self, address: tuple[Any, ...], arrival: Any, dropped: Counter[str]
    ) -> Callable[[bytes], None]:
        """What it is given is on its way by the next `flush`, or counted in `dropped`."""
        if self._socket.family == socket.AF_INET6 and ":" not in address[0]:
            address = (f"::ffff:{address[0]}", address[1])
        write = self._writer(address, arrival)

        def send(data: bytes) -> None:
            try:
                write(data)
            except OSError:
                dropped["unsent"] += 1

        return send

    def flush(self) -> None:
        pass

    def _receive(self) -> tuple[bytes, Source]:
        data, address = self._socket.recvfrom(MAX_DATAGRAM + 1)
        return data, (address, None)

    def _writer(self, address: tuple[Any, ...], arrival: Any) -> Callable[[bytes], object]:
        sendto = self._socket.sendto
        return lambda data: sendto(data, address)


if sys.platform == "linux":
    _IP_PKTINFO = 8  # The socket module names it from Python 3.12.
    _INFO_SPACE = socket.CMSG_SPACE(20)

    class WildcardSocket(DatagramSocket):
        """Listens on every address, and answers from the one that was written to."""

        def __init__(self, bound: socket.socket) -> None:
            super().__init__(bound)
            if bound.family == socket.AF_INET6:
                bound.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_RECVPKTINFO, 1)
            else:
                bound.setsockopt(socket.IPPROTO_IP, _IP_PKTINFO, 1)

        def _receive(self) -> tuple[bytes, Source]:
            data, arrival, _, address = self._socket.recvmsg(MAX_DATAGRAM + 1, _INFO_SPACE)
            return data, (address, arrival)

        def _writer(self, address: tuple[Any, ...], arrival: Any) -> Callable[[bytes], object]:
            if not arrival:
                return super()._writer(address, None)
            [(level, kind, info)] = arrival
            # Without the interface's index, the routing table still chooses the way out.
            source = info[:16] + bytes(4) if level == socket.IPPROTO_IPV6 else bytes(4) + info[4:]
            control, sendmsg = [(level, kind, source)], self._socket.sendmsg
            return lambda data: sendmsg((data,), control, 0, address)


def wrap(bound: socket.socket) -> DatagramSocket:
    if sys.platform == "linux" and bound.getsockname()[0] in ("0.0.0.0", "::"):
        return WildcardSocket(bound)
    return DatagramSocket(bound)
