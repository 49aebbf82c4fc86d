"""Real datagram sockets on loopback, which deliver during the call that sends."""

import select
import socket
import sys
from collections import Counter

from twisted.internet.testing import MemoryReactorClock
from twisted.trial.unittest import SkipTest, SynchronousTestCase

from tests.support import ServerCase
from twistedgames.transports import datagram_socket
from twistedgames.transports.udp import UdpPort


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
    wrap = staticmethod(datagram_socket.DatagramSocket)

    def exchange(self, listen, target, client_host):
        """The address that the answer comes from."""
        server, client = self.wrap(listening := bound(self, listen)), bound(self, client_host)
        client.sendto(b"ping", (target, listening.getsockname()[1]))
        arrived(server)
        [(data, source)] = server.read(10)
        server.sender(*source, Counter())(data.upper())
        server.flush()
        answer, address = client.recvfrom(100)
        self.assertEqual(answer, b"PING")
        return address[0]

    def test_ipv4(self):
        self.assertEqual(self.exchange("127.0.0.1", "127.0.0.1", "127.0.0.1"), "127.0.0.1")

    def test_ipv6(self):
        self.assertEqual(self.exchange("::1", "::1", "::1"), "::1")

    def test_a_failed_write_is_counted_and_costs_the_others_nothing(self):
        server, client, dropped = (
            self.wrap(bound(self, "127.0.0.1")),
            bound(self, "127.0.0.1"),
            Counter(),
        )
        send = server.sender(client.getsockname(), None, dropped)
        send(b"before")
        server.sender(("127.0.0.1", 0), None, dropped)(b"to no port")
        send(b"after")
        server.flush()
        self.assertEqual([client.recv(99), client.recv(99)], [b"before", b"after"])
        self.assertEqual(dropped, {"unsent": 1})


class NativeTests(PortableTests):
    wrap = staticmethod(datagram_socket.wrap)

    def test_a_host_with_several_addresses_answers_from_the_one_that_was_asked(self):
        if sys.platform != "linux":
            raise SkipTest("only Linux is told which address a datagram came to")
        for wildcard in ("0.0.0.0", "::"):
            self.assertEqual(self.exchange(wildcard, "127.0.0.7", "127.0.0.1"), "127.0.0.7")


class PortTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.reactor, self.listening = MemoryReactorClock(), bound(self, "127.0.0.1")
        self.udp = UdpPort(self.reactor, datagram_socket.wrap(self.listening), self.world.server)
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
