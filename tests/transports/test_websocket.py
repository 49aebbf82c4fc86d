from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase
from twisted.web.resource import Resource
from twisted.web.server import Site
from websockets.client import ClientProtocol
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory
from websockets.frames import Close, Frame, Opcode
from websockets.uri import parse_uri

from twistedgames.transports import websocket
from twistedgames.transports.websocket import WebSocket, WebSocketResource

LIMIT = 1000


class Echo(WebSocket):
    def __init__(self, clock):
        super().__init__(clock, LIMIT)
        self.life = []

    def admits(self, request):
        return "Origin" not in request.headers

    def opened(self):
        self.life.append("opened")

    def received(self, message):
        self.life.append(message)
        self.send(message)

    def closed(self):
        self.life.append("closed")


class Peer:
    """A WebSocket client, wired to a protocol in memory."""

    def __init__(self, protocol, url="ws://attic:7480/ws", **options):
        self.protocol = protocol
        self.transport = StringTransport()
        self.wire = ClientProtocol(parse_uri(url), **options)
        protocol.makeConnection(self.transport)
        self.wire.send_request(self.wire.connect())
        self.handshake = b"".join(self.wire.data_to_send())

    def open(self):
        self.protocol.dataReceived(self.handshake)
        return self.read()[0]

    def send(self, opcode, data=b"", fin=True, mask=True):
        self.protocol.dataReceived(Frame(opcode, data, fin).serialize(mask=mask))

    def read(self):
        self.wire.receive_data(self.transport.value())
        self.transport.clear()
        return self.wire.events_received()

    def answer(self):
        """Send the pongs and the close frame that are owed."""
        self.read()
        self.protocol.dataReceived(b"".join(self.wire.data_to_send()))


class BarePortTests(SynchronousTestCase):
    def connect(self, **options):
        self.clock = Clock()
        self.socket = Echo(self.clock)
        return Peer(self.serve(self.socket), **options)

    def serve(self, socket):
        return socket

    def opened(self):
        peer = self.connect()
        self.assertEqual(peer.open().status_code, 101)
        return peer

    def assert_closes_with(self, peer, code):
        [frame] = peer.read()
        self.assertEqual((frame.opcode, Close.parse(frame.data).code), (Opcode.CLOSE, code))
        peer.send(Opcode.TEXT, b"too late")
        self.clock.advance(websocket.LINGER_SECONDS)
        self.assertTrue(peer.transport.disconnecting)
        self.assertEqual(self.socket.life, ["opened"])

    def test_text_split_at_every_byte_arrives_whole(self):
        peer = self.connect()
        for byte in peer.handshake + Frame(Opcode.TEXT, "héllo".encode()).serialize(mask=True):
            peer.protocol.dataReceived(bytes([byte]))
        self.assertEqual(peer.read()[1].data, "héllo".encode())

    def test_frames_that_come_with_the_handshake_are_read(self):
        peer = self.connect()
        frames = [Frame(Opcode.PING, b""), Frame(Opcode.TEXT, b"eager")]
        peer.protocol.dataReceived(
            peer.handshake + b"".join(f.serialize(mask=True) for f in frames)
        )
        self.assertEqual(peer.read()[0].status_code, 101)
        self.assertEqual(self.socket.life, ["opened", b"eager"])

    def test_fragments_are_joined_even_inside_a_character(self):
        peer = self.opened()
        peer.send(Opcode.TEXT, b"h\xc3", fin=False)
        peer.send(Opcode.PING)
        peer.send(Opcode.CONT, b"\xa9")
        self.assertEqual(self.socket.life, ["opened", "hé".encode()])

    def test_a_read_that_only_looks_like_a_short_frame_is_not_taken_for_one(self):
        peer = self.opened()
        inner = Frame(Opcode.TEXT, b"forged").serialize(mask=True)
        peer.protocol.dataReceived(bytes([0x89, 0x80 | len(inner), 0, 0, 0, 0]))
        peer.protocol.dataReceived(inner)
        peer.send(Opcode.TEXT, b"real")
        self.assertEqual(self.socket.life, ["opened", b"real"])
        self.assertEqual(peer.read()[0], Frame(Opcode.PONG, inner))

    def test_a_whole_frame_among_fragments_is_an_error(self):
        peer = self.opened()
        peer.send(Opcode.TEXT, fin=False)
        peer.send(Opcode.TEXT, b"barges in")
        self.assert_closes_with(peer, 1002)

    def test_every_size_makes_the_round_trip(self):
        peer = self.opened()
        for size in range(260):
            peer.send(Opcode.TEXT, text := ("é" * (size // 2) + "x" * (size % 2)).encode())
            self.assertEqual([bytes(frame.data) for frame in peer.read()], [text])

    def test_compression_is_declined(self):
        response = self.connect(extensions=[ClientPerMessageDeflateFactory()]).open()
        self.assertEqual(response.status_code, 101)
        self.assertNotIn("Sec-WebSocket-Extensions", response.headers)

    def test_a_message_of_the_largest_size_passes(self):
        self.opened().send(Opcode.TEXT, b"x" * LIMIT)
        self.assertEqual(self.socket.life, ["opened", b"x" * LIMIT])

    def test_an_oversized_frame_is_refused_from_its_header(self):
        peer = self.opened()
        peer.protocol.dataReceived(b"\x81\xff" + (2**40).to_bytes(8))
        self.assert_closes_with(peer, 1009)

    def test_fragments_count_towards_the_limit(self):
        peer = self.opened()
        peer.send(Opcode.TEXT, b"x" * LIMIT, fin=False)
        peer.send(Opcode.CONT, b"x")
        self.assert_closes_with(peer, 1009)

    def test_binary(self):
        peer = self.opened()
        peer.send(Opcode.BINARY, b"{}")
        self.assert_closes_with(peer, 1003)

    def test_unmasked(self):
        peer = self.opened()
        peer.send(Opcode.TEXT, b"{}", mask=False)
        self.assert_closes_with(peer, 1002)

    def test_bad_utf8(self):
        peer = self.opened()
        peer.send(Opcode.TEXT, b"\xff")
        self.assert_closes_with(peer, 1007)

    def test_a_refused_peer_is_never_opened_or_closed(self):
        peer = self.connect(origin="http://elsewhere")
        self.assertEqual(peer.open().status_code, 403)
        self.assertTrue(peer.transport.disconnecting)
        peer.protocol.connectionLost(None)
        self.assertEqual(self.socket.life, [])

    def test_a_plain_request_is_told_to_upgrade(self):
        peer = self.connect()
        peer.protocol.dataReceived(b"GET /ws HTTP/1.1\r\nHost: attic\r\n\r\n")
        self.assertEqual(peer.read()[0].status_code, 426)

    def test_an_endless_handshake_is_cut_off(self):
        peer = self.connect()
        peer.protocol.dataReceived(b"GET /ws HTTP/1.1\r\n" + b"X: %b\r\n" % (b"x" * 4000) * 9)
        self.assertTrue(peer.transport.disconnecting)

    def test_the_peers_close_is_echoed_after_its_last_message(self):
        peer = self.opened()
        peer.wire.send_text(b"bye")
        peer.wire.send_close(1001)
        peer.answer()
        self.assertEqual([frame.opcode for frame in peer.read()], [Opcode.TEXT, Opcode.CLOSE])
        self.assertTrue(peer.transport.disconnecting)
        peer.protocol.connectionLost(None)
        self.assertEqual(self.socket.life, ["opened", b"bye", "closed"])
        self.assertEqual(self.clock.getDelayedCalls(), [])

    def test_our_close_does_not_wait_for_a_peer_that_never_reads(self):
        peer = self.opened()
        self.socket.close()
        self.clock.pump([websocket.LINGER_SECONDS] * 2)
        self.assertTrue(peer.transport.disconnected)

    def test_a_peer_that_answers_pings_stays_and_a_dead_one_goes(self):
        peer = self.opened()
        for _ in range(20):
            self.clock.advance(websocket.BEAT_SECONDS)
            peer.answer() if peer.transport.value() else None
        self.assertFalse(peer.transport.disconnecting)
        self.clock.pump([websocket.BEAT_SECONDS] * (websocket.SILENT_BEATS + 1))
        self.assertTrue(peer.transport.disconnected)

    def test_a_flood_of_pings_is_cut_off(self):
        peer = self.opened()
        for _ in range(websocket.MAX_PINGS_A_BEAT + 1):
            peer.send(Opcode.PING)
        self.assertTrue(peer.transport.disconnected)


class UnderTwistedWebTests(BarePortTests):
    def serve(self, socket):
        root = Resource()
        root.putChild(b"ws", WebSocketResource(lambda: socket))
        return Site(root, reactor=self.clock).buildProtocol(None)


class HandshakeTimeTests(SynchronousTestCase):
    def test_a_peer_that_never_shakes_hands_is_dropped(self):
        clock = Clock()
        peer = Peer(Echo(clock))
        clock.advance(websocket.HANDSHAKE_SECONDS)
        self.assertTrue(peer.transport.disconnected)
