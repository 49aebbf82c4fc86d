"""The message stream's two framings, from the client's side and without I/O."""

from typing import Protocol

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from twistedgames.wire.address import Address

_DATA = (Opcode.TEXT, Opcode.BINARY)


class Framing(Protocol):
    def opening(self) -> bytes: ...

    def write(self, message: bytes) -> bytes: ...

    def read(self, data: bytes) -> tuple[list[bytes], bytes]:
        """The messages and binary updates that are now whole, and whatever must be sent back."""


class Lines:
    def __init__(self) -> None:
        self._rest = b""

    def opening(self) -> bytes:
        return b""

    def write(self, message: bytes) -> bytes:
        return message + b"\n"

    def read(self, data: bytes) -> tuple[list[bytes], bytes]:
        *lines, self._rest = (self._rest + data).split(b"\n")
        return lines, b""


class WebSocketFrames:
    def __init__(self, address: Address) -> None:
        self._wire = ClientProtocol(parse_uri(f"ws://{address}/ws"))
        self._early: list[bytes] = []

    def opening(self) -> bytes:
        self._wire.send_request(self._wire.connect())
        return b"".join(self._wire.data_to_send())

    def write(self, message: bytes) -> bytes:
        frame = Frame(Opcode.TEXT, message).serialize(mask=True)
        if self._wire.state is State.OPEN:
            return frame
        self._early.append(frame)
        return b""

    def read(self, data: bytes) -> tuple[list[bytes], bytes]:
        wire = self._wire
        wire.receive_data(data)
        if wire.handshake_exc is not None:
            raise ConnectionError("no WebSocket answers there: with ws, give the web port")
        frames = (event for event in wire.events_received() if isinstance(event, Frame))
        messages = [bytes(frame.data) for frame in frames if frame.opcode in _DATA]
        answer = wire.data_to_send()
        if self._early and wire.state is State.OPEN:
            answer, self._early = answer + self._early, []
        return messages, b"".join(answer)
