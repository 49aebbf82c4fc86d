"""Each reach into Twisted, on a real reactor and real sockets.

tests/e2e/test_service.py tries the two that need twistd or twist.
"""

import socket
import sys
import time
from itertools import count
from unittest import skipUnless
from unittest.mock import patch

from twisted.internet.protocol import Factory, Protocol
from twisted.internet.selectreactor import SelectReactor
from twisted.trial.unittest import SynchronousTestCase
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from twistedgames import internals
from twistedgames.web.http import QuietSite

if sys.platform == "linux":
    from twisted.internet.epollreactor import EPollReactor as Reactor
else:
    Reactor = SelectReactor

PATIENCE = 30
GET = b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"


class Keeper(Protocol):
    def connectionMade(self):
        self.reads, self.lost = [], False

    def dataReceived(self, data):
        self.reads.append(data)

    def connectionLost(self, reason):
        self.lost = True


class ReactorCase(SynchronousTestCase):
    """A reactor of the test's own, which it turns by hand."""

    def setUp(self):
        self.reactor = Reactor()
        self.addCleanup(self.reactor.waker.connectionLost, None)
        self.addCleanup(self.reactor.disconnectAll)
        self.accepted = []
        self.port = self.listen(Factory.forProtocol(self.keeper))

    def keeper(self):
        self.accepted.append(Keeper())
        return self.accepted[-1]

    def listen(self, factory):
        return self.reactor.listenTCP(0, factory, 200, "127.0.0.1")

    def dial(self, port=None):
        peer = socket.create_connection(("127.0.0.1", (port or self.port).getHost().port), PATIENCE)
        self.addCleanup(peer.close)
        return peer

    def connect(self):
        peer, before = self.dial(), len(self.accepted)
        self.until(lambda: len(self.accepted) > before)
        return peer, self.accepted[-1]

    def until(self, done):
        deadline = time.monotonic() + PATIENCE
        while not done():
            self.assertLess(time.monotonic(), deadline, "it never happened")
            self.reactor.iterate(0.005)

    def read(self, peer, enough=lambda data: False):
        """Until there is enough, or else to the end."""
        chunks = []

        def more():
            try:
                chunks.append(peer.recv(1 << 20))
            except BlockingIOError:
                return False
            return not chunks[-1] or enough(b"".join(chunks))

        peer.setblocking(False)
        self.until(more)
        return b"".join(chunks)


class ReactorTests(ReactorCase):
    def test_timers_follow_the_monotonic_clock(self):
        now, rung = [0.0], []
        with patch.object(internals, "perf_counter", lambda: now[0]):
            internals.use_monotonic_time(self.reactor)
            self.reactor.callLater(3600, rung.append, "late")
            self.reactor.callLater(0.001, rung.append, "soon")
            self.reactor.iterate(0.01)
            self.assertEqual(rung, [])
            now[0] = 3601
            self.reactor.iterate(0)
        self.assertEqual(rung, ["soon", "late"])

    @skipUnless(sys.platform == "linux", "epoll")
    def test_a_turn_serves_a_slice_of_the_ready_sockets_and_starves_none(self):
        peers = [self.connect()[0] for _ in range(40)]
        internals.poll_in_slices(self.reactor, 1.5)
        for peer in peers:
            peer.send(b"x")
        with patch.object(internals, "perf_counter", count().__next__):
            self.reactor.iterate(1)
            served = sum(bool(each.reads) for each in self.accepted)
            self.assertIn(served, range(1, 2 * internals.EVENTS_AT_ONCE + 1))
            self.until(lambda: all(each.reads for each in self.accepted))


class PortTests(ReactorCase):
    def test_the_watcher_hears_of_each_socket_and_may_refuse_it(self):
        life, verdicts = [], [False, True]

        class Watcher:
            def admits(self, address):
                return verdicts.pop()

            def opened(self, transport):
                life.append(("opened", transport.getPeer().port))

            def closed(self, transport):
                life.append(("closed", transport.getPeer().port))

        internals.watch_sockets(self.port, Watcher())
        peer, protocol = self.connect()
        self.assertEqual(self.read(self.dial()), b"")
        protocol.transport.abortConnection()
        protocol.transport.abortConnection()
        self.until(lambda: protocol.lost)
        number = peer.getsockname()[1]
        self.assertEqual(life, [("opened", number), ("closed", number)])

    def test_a_crowd_is_accepted_a_slice_at_a_time(self):
        internals.accept_in_slices(self.port)
        for _ in range(3 * internals.ACCEPTS_AT_ONCE):
            self.dial()
        for turn in (1, 2):
            self.reactor.iterate(1)
            self.assertIn(len(self.accepted), range(1, turn * internals.ACCEPTS_AT_ONCE + 1))

    def test_a_flood_is_read_a_slice_at_a_time(self):
        internals.read_in_slices(self.port)
        peer, protocol = self.connect()
        peer.sendall(bytes(20_000))
        self.until(lambda: sum(map(len, protocol.reads)) == 20_000)
        self.assertEqual(max(map(len, protocol.reads)), internals.READ_BYTES)

    def test_a_backlog_can_be_lengthened(self):
        port = self.reactor.listenTCP(0, Factory.forProtocol(self.keeper), 1, "127.0.0.1")
        internals.set_backlog(port, 50)
        for _ in range(20):
            self.dial(port)
        self.until(lambda: len(self.accepted) == 20)


class ConnectionTests(ReactorCase):
    def test_a_write_leaves_at_once_unless_others_are_waiting(self):
        peer, protocol = self.connect()
        transport = protocol.transport
        self.assertTrue(internals.is_plain_tcp(transport))
        internals.write_now(transport, b"a")
        self.assertEqual(peer.recv(9), b"a")
        transport.write(b"b")
        internals.write_now(transport, b"c")
        self.assertEqual(self.read(peer, lambda data: len(data) == 2), b"bc")

    def test_what_does_not_fit_keeps_its_place(self):
        peer, protocol = self.connect()
        large = bytes(8 << 20)
        internals.write_now(protocol.transport, large)
        early = peer.recv(1 << 20)
        self.reactor.iterate(0.01)
        early += peer.recv(1 << 20)
        internals.write_now(protocol.transport, b"end")
        protocol.transport.loseConnection()
        self.assertFalse(internals.is_open(protocol.transport))
        self.assertEqual((early + self.read(peer)).index(b"end"), len(large))

    def test_it_is_read_without_the_reactor_which_is_left_the_end(self):
        peer, protocol = self.connect()
        transport = protocol.transport
        transport.stopReading()
        self.assertTrue(internals.is_open(transport) and internals.read_now(transport))
        peer.send(b"x")
        peer.close()
        self.until(lambda: not internals.read_now(transport))
        self.assertEqual((protocol.reads, protocol.lost), ([b"x"], False))
        transport.resumeProducing()
        self.until(lambda: protocol.lost)


class WebTests(ReactorCase):
    def serve(self, render):
        page = Resource()
        page.isLeaf, page.render = True, render
        return self.dial(self.listen(QuietSite(page, self.reactor)))

    def test_a_protocol_takes_over_a_request_with_what_followed_it(self):
        protocol, early = Keeper(), []

        def render(request):
            early.append(internals.take_over(request, protocol))
            return NOT_DONE_YET

        peer = self.serve(render)
        peer.send(GET + b"early")
        self.until(lambda: early)
        peer.send(b"late")
        peer.close()
        self.until(lambda: protocol.lost)
        self.assertEqual((early, protocol.reads), ([b"early"], [b"late"]))

    def test_a_body_is_refused_and_pipelining_is_cut_short(self):
        peer = self.serve(lambda request: b"")
        peer.send(b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 5\r\n\r\n")
        self.assertIn(b" 413 ", self.read(peer))
        peer = self.serve(lambda request: b"")
        peer.send(GET * 10)
        self.assertEqual(self.read(peer).count(b" 200 OK"), internals.MAX_PIPELINED)


class SteppingClockTests(SynchronousTestCase):
    def test_each_call_sees_its_own_time_and_one_that_is_withdrawn_waits(self):
        clock, seen = internals.SteppingClock(), []
        calls = [
            clock.callLater(n, lambda n=n: seen.append((n, clock.seconds()))) for n in (1, 2, 4)
        ]
        held = clock.withdraw(lambda call: call is calls[0])
        clock.run(3)
        clock.restore(held)
        clock.run(3)
        self.assertEqual(seen, [(2, 2), (1, 3), (4, 4)])
