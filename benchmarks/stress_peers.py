"""Plain sockets to the stress benchmark's own daemon."""

import json
import socket
import struct
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import frozen

HOST = "127.0.0.1"
PATIENCE = 120


@frozen
class Target:
    port: int
    web_port: int
    room: str
    """The witness's."""
    folder: Path
    seconds: float

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text(encoding="utf-8")

    def rounds(self) -> Iterator[None]:
        end = time.monotonic() + self.seconds
        while time.monotonic() < end:
            yield


def connect(port: int, source: str = HOST) -> socket.socket:
    """It closes with a reset, so that a flood does not use up the machine's ports."""
    peer = socket.create_connection((HOST, port), PATIENCE, None if source == HOST else (source, 0))
    peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return peer


def line(type: str, **fields: object) -> bytes:
    return json.dumps({"type": type, **fields}).encode() + b"\n"


def hello(name: str) -> bytes:
    return line("hello", protocol=1, name=name)


class Player:
    def __init__(self, port: int, name: str, source: str = HOST) -> None:
        self.socket = connect(port, source)
        self._lines = self.socket.makefile("rb")
        self.socket.sendall(hello(name))

    def send(self, type: str, **fields: object) -> None:
        with suppress(ConnectionError):
            self.socket.sendall(line(type, **fields))

    def next(self, *types: str) -> dict[str, Any] | None:
        with suppress(ConnectionError):
            for raw in self._lines:
                if (message := json.loads(raw))["type"] in types:
                    return dict(message)
        return None

    def discard_all(self) -> None:
        with suppress(OSError):
            while self.socket.recv(1 << 16):
                pass

    def until(self, *types: str) -> dict[str, Any]:
        message = self.next(*types, "error")
        if message is None or message["type"] == "error":
            raise RuntimeError(f"waited for {types}, and got {message}")
        return message

    def close(self) -> None:
        self._lines.close()
        self.socket.close()
