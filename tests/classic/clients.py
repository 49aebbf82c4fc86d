"""Clients with the classic programs' habits. They share no code with the doors."""

import re
import struct
from random import Random

from twisted.internet.error import ConnectionDone
from twisted.internet.protocol import Protocol
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from tests.support import ServerCase
from twistedgames.classic.doors import door_factory
from twistedgames.wire.address import Address

RECORD = struct.Struct(">fffffii")


class Classic(Protocol):
    closed = False

    def connectionLost(self, reason):
        self.closed, self.reset = True, not reason.check(ConnectionDone)

    def send(self, data):
        self.transport.write(data)


class Pong(Classic):
    """Each frame it keeps the last record, moves 8 pixels and reports. At a 5 it goes quiet."""

    def __init__(self, follows=False):
        self.records, self.x, self.follows = [], 400, follows
        self._buffer = b""

    def dataReceived(self, data):
        self._buffer += data
        while len(self._buffer) >= RECORD.size:
            self.records.append(RECORD.unpack_from(self._buffer))
            self._buffer = self._buffer[RECORD.size :]

    @property
    def score(self):
        """Its own first."""
        return self.records[-1][:4:-1] if self.records else (0, 0)

    @property
    def over(self):
        return max(self.score) >= 5

    def frame(self):
        if self.over or self.closed:
            return
        if self.follows and self.records and abs(gap := self.records[-1][1] - self.x) > 8:
            self.x = min(max(self.x + (8 if gap > 0 else -8), 50), 750)
        self.send(RECORD.pack(self.x, 0, 0, 0, 0, 0, 0))


class Page(Classic):
    """The tic-tac-toe page. It says nothing on opening."""

    def __init__(self, origin="http://localhost:8080"):
        self.messages = []
        self.wire = ClientProtocol(parse_uri("ws://localhost:8081/"), origin=origin)

    def connectionMade(self):
        request = self.wire.connect()
        request.headers["Sec-WebSocket-Extensions"] = "permessage-deflate; client_max_window_bits"
        self.wire.send_request(request)
        self._flush()

    def click(self, text):
        self.send(Frame(Opcode.TEXT, text.encode()).serialize(mask=True))

    def dataReceived(self, data):
        self.wire.receive_data(data)
        for event in self.wire.events_received():
            if isinstance(event, Frame) and event.opcode is Opcode.TEXT:
                self.messages.append(bytes(event.data).decode())
        self._flush()
        if self.wire.state is State.CLOSING:
            self.transport.loseConnection()

    @property
    def close_code(self):
        return self.wire.close_rcvd and self.wire.close_rcvd.code

    def _flush(self):
        self.send(b"".join(self.wire.data_to_send()))


class CardBot(Classic):
    """Answers every read with one byte of it."""

    def __init__(self, seed=0):
        self.reads, self.asleep = [], False
        self._random = Random(seed)

    def connectionMade(self):
        self.send(b"1048575")

    def dataReceived(self, data):
        self.reads.append(data)
        if not self.asleep:
            self.answer()

    def answer(self):
        self.send(bytes([self._random.choice(self.reads[-1].replace(b"\0", b""))]))


class Terminal(Classic):
    """Sends bare words. With `plays`, someone takes the first card or row that is offered."""

    def __init__(self, plays=False):
        self.reads, self.plays = [], plays
        self._answered = 0

    def dataReceived(self, data):
        self.reads.append(data)
        if self.plays:
            self.answer()

    @property
    def screen(self):
        return re.sub(r"\x1b\[\d+m|\r", "", b"".join(self.reads).decode(errors="replace"))

    def answer(self):
        screen = self.screen
        if asked := re.search(r"(?s)(\d+): \[.*Your card\?|Which row", screen[self._answered :]):
            self._answered = len(screen)
            self.send((asked[1] or "2").encode())


def words(*numbers):
    return b"".join(abs(n).to_bytes(3, "little") + (b"\1" if n < 0 else b"\0") for n in numbers)


def shooter_frame(x, bullets=20, enemies=4):
    """Everything in it is at this x."""
    return words(x, 1000, -3000, bullets, *(x, 2000) * bullets, enemies, *(x, 9000) * enemies)


class Shooter(Classic):
    """It answers nothing by itself. A frame that does not come in one piece fails the test."""

    def __init__(self):
        self.frames = []

    def dataReceived(self, data):
        assert len(data) % 4 == 0 and set(data[3::4]) <= {0, 1} and len(data) <= 1400, data
        numbers = [
            int.from_bytes(data[n : n + 3], "little") * (-1 if data[n + 3] else 1)
            for n in range(0, len(data), 4)
        ]
        plane, lists, rest = tuple(numbers[:3]), [], numbers[3:]
        for _ in range(2):
            end = 1 + 2 * rest[0]
            lists.append(list(zip(rest[1:end:2], rest[2:end:2], strict=True)))
            assert len(lists[-1]) == rest[0] > 0, "an empty list hides the other"
            rest = rest[end:]
        assert not rest
        self.frames.append((plane, *lists))


class DoorCase(ServerCase):
    door = None

    def build(self, **options):
        super().build(**options)
        self.world.listen(7001, lambda server: door_factory(self.door, server))

    def arrive(self, client):
        self.world.network.connect(Address("server.test", 7001), client)
        self.world.run()
        return client

    def drop(self, client):
        client.transport.loseConnection()
        self.world.run()

    @property
    def the_room(self):
        [room] = self.world.server.rooms.values()
        return room
