"""A UDP socket on Linux's `recvmmsg` and `sendmmsg`: one call for a whole tick's datagrams.

It also learns which of the host's addresses each datagram came to, and answers from that one.

A `struct mmsghdr` is eight machine words, so a batch of them is a plain array of words, and one
field of all of them is a slice. That keeps the work for each datagram out of Python:

    name  namelen  iov  iovlen  control  controllen  flags  len

A source is the bytes that `name` and `control` point to: a `sockaddr`, and then a `cmsghdr` with
the packet's information.
"""

import ctypes
import mmap
import socket
import struct
import sys
from array import array
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any

from twistedgames.transports.datagram_socket import in_family
from twistedgames.wire.datagrams import MAX_DATAGRAM

AVAILABLE = sys.platform == "linux" and sys.byteorder == "little" and sys.maxsize > 2**32

BATCH = 256
_WORDS, _WORD = 8, 8
_SLOT = MAX_DATAGRAM + 1
_NAME, _CONTROL = 32, 40
_SOURCE = _NAME + _CONTROL
_IP_PKTINFO, _IPV6_RECVPKTINFO, _IPV6_PKTINFO = 8, 49, 50
_CMSG = struct.Struct("=Qii")
_PLACES = [(n * _SLOT, slice(n * _SOURCE, (n + 1) * _SOURCE)) for n in range(BATCH)]


class _Batch:
    def __init__(self, name_length: int, control_length: int) -> None:
        self.data = mmap.mmap(-1, BATCH * _SLOT)
        self.sources = mmap.mmap(-1, BATCH * _SOURCE)
        self.data_at, sources_at = _where(self.data), _where(self.sources)
        self.vectors, self.headers = array("Q"), array("Q")
        for index in range(BATCH):
            self.vectors.extend((self.data_at + index * _SLOT, _SLOT))
        for index in range(BATCH):
            name, vector = sources_at + index * _SOURCE, _where(self.vectors) + index * 2 * _WORD
            self.headers.extend((name, name_length, vector, 1, name + _NAME, control_length, 0, 0))
        self.headers_at = _where(self.headers)


class LinuxSocket:
    def __init__(self, bound: socket.socket, dropped: Counter[str]) -> None:
        self._socket = bound
        self._dropped = dropped
        self._ipv6 = bound.family == socket.AF_INET6
        if self._ipv6:
            bound.setsockopt(socket.IPPROTO_IPV6, _IPV6_RECVPKTINFO, 1)
            self._control = _CMSG.pack(_CMSG.size + 20, socket.IPPROTO_IPV6, _IPV6_PKTINFO)
        else:
            bound.setsockopt(socket.IPPROTO_IP, _IP_PKTINFO, 1)
            self._control = _CMSG.pack(_CMSG.size + 12, socket.IPPROTO_IP, _IP_PKTINFO)
        lengths = (28, 40) if self._ipv6 else (16, 32)
        self._in, self._out = _Batch(*lengths), _Batch(*lengths)
        self._fresh_headers = self._in.headers[:]
        self._queue: list[bytes] = []
        """A source and its datagram, by turns."""
        libc = ctypes.CDLL(None)
        self._recvmmsg, self._sendmmsg = libc.recvmmsg, libc.sendmmsg
        self._sendmmsg.argtypes = [ctypes.c_int, ctypes.c_void_p, ctypes.c_uint, ctypes.c_int]
        self._recvmmsg.argtypes = [*self._sendmmsg.argtypes, ctypes.c_void_p]

    def read(self, most: int) -> list[tuple[bytes, Any]]:
        batch, waiting = self._in, []
        data, sources = batch.data, batch.sources
        while most > 0:
            wanted = min(most, BATCH)
            count = max(0, self._recvmmsg(self._socket.fileno(), batch.headers_at, wanted, 0, None))
            words = count * _WORDS
            lengths = batch.headers[_WORDS - 1 : words : _WORDS]
            waiting += [
                (data[at : at + length], sources[source])
                for length, (at, source) in zip(lengths, _PLACES, strict=False)
            ]
            if count < wanted:
                most = 0
            most -= count
            if count:
                # The kernel has written lengths over the sizes that it must be told again.
                batch.headers[:words] = self._fresh_headers[:words]
        return waiting

    def address(self, source: Any) -> tuple[Any, ...]:
        host = source[8:24] if self._ipv6 else source[4:8]
        return socket.inet_ntop(self._socket.family, host), int.from_bytes(source[2:4])

    def source(self, address: tuple[Any, ...]) -> Any:
        host, port, *_ = in_family(self._socket, address)
        packed = socket.inet_pton(self._socket.family, host)
        name = struct.pack("=H", self._socket.family) + port.to_bytes(2)
        name += bytes(4) + packed if self._ipv6 else packed
        # No address of ours, in the peer's family, lets the system choose.
        ours = packed[:12] if host.startswith("::ffff:") else b""
        return name.ljust(_NAME, b"\0") + (self._control + ours).ljust(_CONTROL, b"\0")

    def sender(self, source: Any) -> Callable[[bytes], None]:
        # Without the interface's index, the routing table still chooses the way out.
        info = source[_NAME + _CMSG.size :]
        info = info[:16] + bytes(8) if self._ipv6 else bytes(4) + info[4:]
        return partial(_enqueue, self._queue, source[:_NAME] + self._control + info)

    def flush(self) -> None:
        queue, batch = self._queue, self._out
        for first in range(0, len(queue), 2 * BATCH):
            sources = b"".join(queue[first : first + 2 * BATCH : 2])
            datagrams = queue[first + 1 : first + 2 * BATCH : 2]
            data, count = b"".join(datagrams), len(datagrams)
            batch.sources[: len(sources)], batch.data[: len(data)] = sources, data
            lengths = array("Q", map(len, datagrams))
            starts = array("Q", accumulate(lengths[:-1], initial=batch.data_at))
            batch.vectors[0 : 2 * count : 2], batch.vectors[1 : 2 * count : 2] = starts, lengths
            self._send(count)
        queue.clear()

    def _send(self, count: int) -> None:
        done = 0
        while done < count:
            at = self._out.headers_at + done * _WORDS * _WORD
            sent = self._sendmmsg(self._socket.fileno(), at, count - done, 0)
            if sent <= 0:
                self._dropped["unsent"] += 1
            done += max(1, sent)


def _enqueue(queue: list[bytes], source: bytes, data: bytes) -> None:
    queue += (source, data)


def _where(buffer: Any) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(buffer))
