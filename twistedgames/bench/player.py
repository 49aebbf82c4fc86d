"""One simulated player or spectator."""

import socket
from collections import deque
from collections.abc import Callable
from selectors import EVENT_READ, BaseSelector
from time import perf_counter
from typing import Any

from msgspec import Raw, Struct, json, msgpack

from twistedgames.bench.games import BenchGame
from twistedgames.bench.meter import Meter
from twistedgames.bench.streams import Framing
from twistedgames.client.updates import Updates
from twistedgames.wire import codec, datagrams, updates
from twistedgames.wire.address import Address
from twistedgames.wire.datagrams import MAX_INPUTS, Challenge, LaneState
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import (
    Error,
    Layout,
    MatchOver,
    RoomInfo,
    State,
    StreamedUpdate,
    Welcome,
)
from twistedgames.wire.requests import AnyRequest, Input, Ready
from twistedgames.wire.updates import BRIEF_REPORT, REPORT_HEAD, Update, decode_update

CONNECT_SECONDS = 10
# As in the real client: the stream when nothing is heard.
DEAD_SECONDS = 0.3


class _Court(Struct):
    ball: tuple[int, int] | None = None


_decode_court = json.Decoder(_Court).decode


class Player:
    """It asks for differences, and plays in the older way with a daemon that has none."""

    def __init__(
        self,
        selector: BaseSelector,
        address: Address,
        framing: Framing,
        game: BenchGame,
        meter: Meter,
        entered: Callable[[str], None],
    ) -> None:
        self.states = 0
        self.playing = self.failed = False
        self._selector, self._framing, self._meter = selector, framing, meter
        self._entered: Callable[[str], None] | None = entered
        self._seat: int | None = None
        self._game = game
        self._updates: Updates[bytes] | None = None
        self._seats = self._seq = self._serial = self._plays = 0
        self._epoch: int | None = None
        self._ball: int | None = None
        self._unacked: deque[tuple[int, int | None, bytes]] = deque(maxlen=MAX_INPUTS)
        self._sent_at: deque[tuple[int, float]] = deque(maxlen=256)
        self._state_at = self._heard_at = 0.0
        self._token = self._proof = b""
        self._lane: socket.socket | None = None
        self._stream = socket.create_connection((address.host, address.port), CONNECT_SECONDS)
        self._stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._stream.setblocking(False)
        selector.register(self._stream, EVENT_READ, self._read_stream)
        self._write(framing.opening())

    def send(self, request: AnyRequest) -> None:
        self._write(self._framing.write(codec.encode(request)))

    def play(self, now: float) -> None:
        """Call it as often as states come. Some of those calls make an input."""
        if not self.playing:
            return
        self._plays += 1
        hearing, game = now - self._heard_at < DEAD_SECONDS, self._game
        due = self._plays * game.inputs_per_second % game.states_per_second == 0
        if self._seat is not None and due:
            seq = self._seq = self._seq + 1
            action = game.action(self._seat, seq, self._ball)
            self._unacked.append((seq, None, action))
            self._sent_at.append((seq, now))
            self._meter.inputs += 1
            if not hearing and self._updates:
                self._write(self._framing.write(updates.encode_list([(seq, None, action)])))
            elif not hearing:
                self.send(Input(seq, Raw(action)))
        if self._lane is not None and self._epoch is not None:
            try:
                self._meter.bytes_out += self._lane.send(self._report(hearing))
            except OSError:
                self._heard_at = 0

    def close(self) -> None:
        self.playing = False
        for sock in (self._stream, self._lane):
            if sock is not None and sock.fileno() >= 0:
                self._selector.unregister(sock)
                sock.close()

    def _report(self, hearing: bool) -> bytes:
        serial = self._serial = self._serial + 1
        echo = not hearing or serial % (self._game.states_per_second // 2) == 0
        head, inputs = (self._token, self._proof, serial, hearing, echo), list(self._unacked)
        if self._updates is None:
            return datagrams.encode_full_report((*head, self._epoch), inputs, [])
        packed = REPORT_HEAD.pack(BRIEF_REPORT, *head, self._updates.newest)
        return updates.encode_brief_report(packed, inputs, [])

    def _fail(self, cause: str) -> None:
        if not self.failed:
            self.failed = True
            self._meter.refusals[cause] += 1
        self.close()

    def _write(self, data: bytes) -> None:
        if data and not self.failed:
            try:
                self._stream.sendall(data)
            except OSError as error:
                self._fail(f"a write failed: {error.strerror}")
            self._meter.bytes_out += len(data)

    def _read_stream(self) -> None:
        try:
            if not (data := self._stream.recv(65536)):
                raise ConnectionError("the server closed the connection")
            messages, answer = self._framing.read(data)
            self._meter.bytes_in += len(data)
            self._write(answer)
            for message in messages:
                if update := decode_update(message):
                    self._update(update)
                else:
                    self._take(codec.decode_reply(message))
        except codec.Garbled:
            self._fail("that port does not speak the message stream")
        except OSError as error:
            self._fail(error.strerror or str(error))

    def _take(self, message: Any) -> None:
        match message:
            case StreamedUpdate() if update := decode_update(message.data):
                self._update(update)
            case Layout():
                self._updates = Updates(message.epoch, bytes, self.send)
            case State() if message.acks is not None:
                self.playing, self._epoch, self._seats = True, message.epoch, len(message.acks)
                ball = _decode_court(message.view).ball
                self._state(0 if self._seat is None else message.acks[self._seat], ball and ball[0])
            case RoomInfo():
                self._seat = message.seat
                if self._entered is not None:
                    entered, self._entered = self._entered, None
                    entered(message.room)
            case MatchOver():
                self.playing, self._state_at = False, 0
                self._unacked.clear()
                self._sent_at.clear()
                if self._seat is not None:
                    self.send(Ready())
            case Welcome(lane=str(token)):
                self._open_lane(token)
            # With no match, it was only an input that crossed the end of one.
            case Error() if message.code != Code.NO_MATCH:
                self._fail(message.message)

    def _open_lane(self, token: str) -> None:
        self._token = bytes.fromhex(token)
        lane = socket.socket(self._stream.family, socket.SOCK_DGRAM)
        lane.connect(self._stream.getpeername())
        lane.setblocking(False)
        self._selector.register(lane, EVENT_READ, self._read_lane)
        self._lane = lane

    def _read_lane(self) -> None:
        assert self._lane is not None
        try:
            data = self._lane.recv(2048)
        except OSError:
            return
        self._meter.bytes_in += len(data)
        answer = decode_update(data) or datagrams.decode_answer(data)
        if isinstance(answer, Challenge):
            self._proof = answer.proof
            return
        self._heard_at = perf_counter()
        if isinstance(answer, Update):
            self._meter.by_lane += self._update(answer)
        elif isinstance(answer, LaneState) and answer.epoch == self._epoch and self.playing:
            self._meter.by_lane += 1
            self._packed_state(answer.body[self._seat or 0], answer.body[self._seats :])

    def _update(self, update: Update) -> bool:
        view = self._updates.read(update) if self._updates else None
        if view is None or not self.playing:
            return False
        self._packed_state(update.ack, view)
        return True

    def _packed_state(self, ack: int, view: bytes) -> None:
        # Where a view has a ball, it is the first field.
        ball = None if self._ball is None else msgpack.decode(view)[0][0]
        self._state(datagrams.latest(ack, self._seq), ball)

    def _state(self, ack: int, ball: int | None) -> None:
        now, meter = perf_counter(), self._meter
        if self._state_at:
            meter.gaps.append(now - self._state_at)
        self._state_at, self._ball = now, ball
        self.states += 1
        meter.states += 1
        while self._unacked and self._unacked[0][0] <= ack:
            self._unacked.popleft()
        while self._sent_at and self._sent_at[0][0] <= ack:
            meter.latencies.append(now - self._sent_at.popleft()[1])
