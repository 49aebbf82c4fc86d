"""The server's end of a WebSocket that takes text, on the sans-I/O core of `websockets`.

`WebSocket` is an ordinary Twisted protocol that reads its own opening handshake, so a factory can
serve it on a bare port. Under twisted.web, `WebSocketResource` hands it the connection and reads
the request back to it, which leaves one place where a handshake is judged.

A match is nearly all of two shapes: a read of a short text frame or a few, and a short update
or state. The library costs as much for those as the rest of the server, so they skip it.
"""

import struct
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IReactorTime, ITCPTransport
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from twistedgames.internals import take_over

MAX_HANDSHAKE = 32 * 1024
HANDSHAKE_SECONDS = 10
# A peer is pinged after one silent beat. Silence is counted, not timed, so a stalled daemon
# does not blame its peers.
BEAT_SECONDS = 10
SILENT_BEATS = 3
# Every ping is owed a pong, whether or not its sender reads.
MAX_PINGS_A_BEAT = 100
LINGER_SECONDS = 1

_WHOLE_TEXT, _MASKED, _MASKED_HEADER, _SHORT = 0x81, 0x80, 6, 125
_SHORT_READ = 1024
_number = int.from_bytes
_MEDIUM_HEADER = struct.Struct("!BBH")
_BINARY_HEADERS = [bytes([0x80 | Opcode.BINARY, size]) for size in range(_SHORT + 1)]


class WebSocket(Protocol):
    """Subclass it: override `opened`, `received` and `closed`, and perhaps the others."""

    transport: Any

    def __init__(self, clock: IReactorTime, max_message: int) -> None:
        self._clock = clock
        self._wire = ServerProtocol(max_size=max_message)
        self._timer: IDelayedCall | None = None
        self._fragments = bytearray()
        self._handshake_size = self._silent_beats = self._pings = 0
        self._was_opened = self._open = self._fragmented = self._peer_closed = False
        self._short = min(_SHORT, max_message)
        self._unparsed = 0
        """Bytes that the library has been given and has not yet made a frame of."""

    def admits(self, request: Request) -> bool:
        """False answers the handshake with 403."""
        return True

    def opened(self) -> None:
        """The handshake is done."""

    def received(self, message: bytes) -> None:
        """A whole text message has come. It is valid UTF-8."""

    def closing(self) -> None:
        """Nothing more will be received or sent. An abrupt end goes straight to `closed`."""

    def closed(self) -> None:
        """The connection has ended. Called once, and only after `opened`."""

    def send(self, message: bytes) -> None:
        self.transport.write(self.frame(message))

    def frame(self, message: bytes) -> bytes:
        """UTF-8 as one text frame; or nothing, once the connection is closing."""
        if not self._open:
            return b""
        if _SHORT < (size := len(message)) <= 0xFFFF:
            return _MEDIUM_HEADER.pack(_WHOLE_TEXT, _SHORT + 1, size) + message
        return Frame(Opcode.TEXT, message).serialize(mask=False)

    def frame_binary(self, data: bytes) -> bytes:
        if not self._open:
            return b""
        if (size := len(data)) <= _SHORT:
            return _BINARY_HEADERS[size] + data
        return Frame(Opcode.BINARY, data).serialize(mask=False)

    def close(self, code: int = CloseCode.NORMAL_CLOSURE, reason: str = "") -> None:
        """Flush and hang up, without waiting long for a peer that does not read."""
        if self._open and self._wire.state is State.OPEN:
            self._wire.send_close(code, reason)
            self._flush()
        if self._open:
            self._linger()

    def connectionMade(self) -> None:
        if ITCPTransport.providedBy(self.transport):
            self.transport.setTcpNoDelay(True)
        self._after(HANDSHAKE_SECONDS, self.transport.abortConnection)

    def dataReceived(self, data: bytes) -> None:
        self._silent_beats = 0
        while (
            len(data) > _MASKED_HEADER
            and data[0] == _WHOLE_TEXT
            and 0 < (size := data[1] - _MASKED) <= self._short
            and (end := _MASKED_HEADER + size) <= len(data) <= _SHORT_READ
            and self._open
            and not (self._unparsed or self._fragmented)
        ):
            mask = _number((data[2:_MASKED_HEADER] * 32)[:size])
            message, data = (_number(data[_MASKED_HEADER:end]) ^ mask).to_bytes(size), data[end:]
            (self.received if message.isascii() else self._deliver)(message)
        if data:
            self._parse(data)

    def _parse(self, data: bytes) -> None:
        wire = self._wire
        wire.receive_data(data)
        self._unparsed += len(data)
        for event in wire.events_received():
            if isinstance(event, Request):
                # If the count is ever off, it stays off, and the library reads everything.
                _, blank_line, early = data.partition(b"\r\n\r\n")
                self._unparsed = len(early) if blank_line else MAX_HANDSHAKE
                self._shake_hands(event)
            elif isinstance(event, Frame) and event.opcode is Opcode.CLOSE:
                self._peer_closed = True
            elif self._open and isinstance(event, Frame):
                self._unparsed -= _wire_size(len(event.data))
                self._read(event)
        self._flush()
        if not self._was_opened:
            self._handshake_size += len(data)
            if self._handshake_size > MAX_HANDSHAKE:
                self.transport.abortConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._open = False
        self._cancel_timer()
        if self._was_opened:
            self.closed()

    def _shake_hands(self, request: Request) -> None:
        wire = self._wire
        # What is owed for frames that came before our answer: pongs, or else the end.
        early = wire.data_to_send()
        if wire.state is not State.CONNECTING or b"" in early:
            self._write(early)
            return
        response = wire.accept(request)
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS and not self.admits(request):
            response = wire.reject(
                HTTPStatus.FORBIDDEN, "Pages from that origin may not connect.\n"
            )
        wire.send_response(response)
        self._flush()
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            self._write(early)
            self._was_opened = self._open = True
            self._after(BEAT_SECONDS, self._beat)
            self.opened()

    def _read(self, frame: Frame) -> None:
        match frame.opcode:
            case Opcode.TEXT if frame.fin:
                self._deliver(bytes(frame.data))
            case Opcode.TEXT | Opcode.CONT:
                self._fragments += frame.data
                self._fragmented = not frame.fin
                if frame.fin:
                    message, self._fragments = bytes(self._fragments), bytearray()
                    self._deliver(message)
            case Opcode.BINARY:
                self.close(CloseCode.UNSUPPORTED_DATA, "send text frames")
            case Opcode.PING:
                self._pings += 1
                if self._pings > MAX_PINGS_A_BEAT:
                    self.transport.abortConnection()

    def _deliver(self, message: bytes) -> None:
        try:
            message.decode()
        except UnicodeDecodeError:
            self.close(CloseCode.INVALID_DATA, "text must be UTF-8")
        else:
            self.received(message)

    def _flush(self) -> None:
        self._write(self._wire.data_to_send())

    def _write(self, pieces: list[bytes]) -> None:
        """What the library has to say: a handshake, a control frame, or b"" for the end."""
        for data in pieces:
            if data:
                self.transport.write(data)
            elif self._was_opened and not self._peer_closed:
                self._linger()
            else:
                self._hang_up()

    def _linger(self) -> None:
        """Read on for a moment: closing on unread data resets, which loses the close code."""
        self._shut()
        self.transport.resumeProducing()
        self._after(LINGER_SECONDS, self._hang_up)

    def _hang_up(self) -> None:
        self._shut()
        self._after(LINGER_SECONDS, self.transport.abortConnection)
        self.transport.loseConnection()

    def _shut(self) -> None:
        if self._open:
            self._open = False
            self.closing()

    def _beat(self) -> None:
        self._after(BEAT_SECONDS, self._beat)
        self._pings = 0
        if self._silent_beats >= SILENT_BEATS:
            self.transport.abortConnection()
        elif self._silent_beats:
            self._wire.send_ping(b"")
            self._flush()
        self._silent_beats += 1

    def _after(self, seconds: float, then: Callable[[], object]) -> None:
        """One timer serves in turn for the handshake, the heartbeat and the goodbye."""
        self._cancel_timer()
        self._timer = self._clock.callLater(seconds, then)

    def _cancel_timer(self) -> None:
        if self._timer is not None and self._timer.active():
            self._timer.cancel()


def _wire_size(payload: int) -> int:
    return _MASKED_HEADER + payload + (0 if payload <= _SHORT else 2 if payload <= 0xFFFF else 8)


class WebSocketResource(Resource):
    """Gives each request's connection to a new `WebSocket`."""

    isLeaf = True

    def __init__(self, build: Callable[[], WebSocket]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._build = build

    def render(self, request: Any) -> Any:
        early = take_over(request, socket := self._build())
        head = [b" ".join((request.method, request.uri, request.clientproto))]
        for name, values in request.requestHeaders.getAllRawHeaders():
            head += [name + b": " + value for value in values]
        socket.dataReceived(b"\r\n".join([*head, b"", early]))
        return NOT_DONE_YET
