"""Real datagram sockets on loopback, which deliver during the call that sends."""

import select
import socket
import sys
from collections import Counter

from twisted.internet.testing import MemoryReactorClock
from twisted.trial.unittest import SkipTest, SynchronousTestCase

from tests.support import ServerCase
from twistedgames.transports.datagram_socket import PortableSocket, prepare
from twistedgames.transports.udp import UdpPort, best_socket


def bound(test, host):
    sock = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
    test.addCleanup(sock.close)
    try:
        sock.bind((host, 0))
    except OSError as error:
        raise SkipTest(f"this machine has no {host}: {error}") from None
    sock.settimeout(30)
    return sock


def arrived(sock):
    select.select([sock], [], [], 30)


class PortableTests(SynchronousTestCase):
    kind = PortableSocket

    def serve(self, host):
        self.listening, self.dropped = bound(self, host), Counter()
        prepare(self.listening)
        return type(self).kind(self.listening, self.dropped)

    def exchange(self, listen, target, client_host):
        """The address that the answer comes from."""
        server, client = self.serve(listen), bound(self, client_host)
        client.sendto(b"ping", (target, self.listening.getsockname()[1]))
        arrived(self.listening)
        [(data, source)] = server.read(10)
        self.assertEqual(server.address(source)[1], client.getsockname()[1])
        server.sender(source)(data.upper())
        server.sender(server.source(client.getsockname()))(b"unasked")
        server.flush()
        answer, address = client.recvfrom(100)
        self.assertEqual((answer, client.recv(100)), (b"PING", b"unasked"))
        return address[0]

    def test_more_than_a_batch_of_each_length_in_both_directions(self):
        server, client = self.serve("127.0.0.1"), bound(self, "127.0.0.1")
        sent, came = [bytes([n % 256]) * (n % 40) for n in range(260)], []
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        for data in sent:
            client.sendto(data, self.listening.getsockname())
        while len(came) < len(sent):
            arrived(self.listening)
            came += server.read(259)
        for data, source in came:
            server.sender(source)(data)
        server.flush()
        self.assertEqual([client.recv(99) for _ in sent], sent)

    def test_ipv4(self):
        self.assertEqual(self.exchange("127.0.0.1", "127.0.0.1", "127.0.0.1"), "127.0.0.1")

    def test_ipv6(self):
        self.assertEqual(self.exchange("::1", "::1", "::1"), "::1")

    def test_a_failed_write_is_counted_and_costs_the_others_nothing(self):
        server, client = self.serve("127.0.0.1"), bound(self, "127.0.0.1")
        send = server.sender(server.source(client.getsockname()))
        send(b"before")
        server.sender(server.source(("127.0.0.1", 0)))(b"to no port")
        send(b"after")
        server.flush()
        self.assertEqual([client.recv(99), client.recv(99)], [b"before", b"after"])
        self.assertEqual(self.dropped, {"unsent": 1})


class NativeTests(PortableTests):
    kind = best_socket

    def test_a_host_with_several_addresses_answers_from_the_one_that_was_asked(self):
        if sys.platform != "linux":
            raise SkipTest("only Linux is told which address a datagram came to")
        for wildcard in ("0.0.0.0", "::"):
            self.assertEqual(self.exchange(wildcard, "127.0.0.7", "127.0.0.1"), "127.0.0.7")


class PortTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.reactor, self.listening = MemoryReactorClock(), bound(self, "127.0.0.1")
        self.udp = UdpPort(
            self.reactor, self.listening, self.world.server.lanes, self.world.server.ticker
        )
        self.udp.start()
        self.queries = []
        self.udp.queries = lambda data, peer: self.queries.append((data, peer.host))

    def send(self, data):
        bound(self, "127.0.0.1").sendto(data, self.listening.getsockname())
        arrived(self.listening)

    def test_queries_are_passed_on_and_junk_is_counted(self):
        for data in (b"", b"\xff", b"junk", b"\xff" * 5000, b"\xff\xff\xff\xffT"):
            self.send(data)
            self.udp.doRead()
        self.assertEqual(self.queries, [(b"\xff\xff\xff\xffT", "127.0.0.1")])
        self.assertEqual(self.world.server.lanes.dropped, {"malformed": 4})

    def test_the_ticker_reads_while_it_runs_and_the_reactor_otherwise(self):
        ada, _ = self.match("pong", "Ada", "Bo")
        self.assertEqual(self.reactor.getReaders(), [])
        self.send(b"\xff\xff\xff\xffT")
        self.world.run(1 / 60)
        self.assertEqual(len(self.queries), 1)
        ada.say("leave")
        self.assertEqual(self.reactor.getReaders(), [self.udp])
