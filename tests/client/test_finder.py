"""The finder on a LAN in memory, against real responders."""

import errno
from collections import Counter
from ipaddress import IPv4Interface
from random import Random

from attrs import evolve
from twisted.internet.address import IPv4Address
from twisted.internet.error import CannotListenError
from twisted.trial.unittest import SynchronousTestCase

from twistedgames.cli.commands.find import table
from twistedgames.client import Address, finder
from twistedgames.client.finder import Finder
from twistedgames.testing import World
from twistedgames.testing.clock import SteppingClock
from twistedgames.transports.queries import QueryResponder
from twistedgames.wire import a2s

DELAY = 0.01
STRANGER = ("10.0.0.66", 7420)
INFO = a2s.Info(
    name="x", map="", players=0, max_players=0, bots=0, password=False, version="", port=1, id="x"
)


class Lan(SteppingClock):
    """A reactor with one IPv4 socket and no IPv6."""

    def __init__(self):
        super().__init__()
        self.nameResolver = self
        self.subnets = ["10.0.0.2/24", "192.168.1.2/24"]
        self.names = {}
        self.daemons = {}
        self.sent = []
        self.ear = None

    def listenUDP(self, port, protocol, interface):
        if ":" in interface:
            raise CannotListenError(interface, port, OSError(errno.EAFNOSUPPORT, "no IPv6"))
        self.ear, self.may_broadcast = protocol, False
        return self

    def setBroadcastAllowed(self, allowed):
        self.may_broadcast = allowed

    def stopListening(self):
        self.ear = None

    def write(self, data, target):
        host = target[0]
        if host.startswith("10.9."):
            raise OSError(errno.ENETUNREACH, "the adapter is down")
        self.sent.append(target)
        broadcast = self.may_broadcast and host.endswith(".255") and target[1] == 7421
        for peer, responder in self.daemons.items():
            if peer == target or (broadcast and peer[0].startswith(host[:-3])):
                self.callLater(2 * DELAY, self.deliver, responder.answer(data, "us"), peer)

    def deliver(self, data, peer):
        if self.ear is not None:
            self.ear.datagramReceived(data, peer)

    def resolveHostName(self, receiver, name):
        for host in self.names.get(name, ()):
            receiver.addressResolved(IPv4Address("TCP", host, 0))
        self.callLater(DELAY, receiver.resolutionComplete)


class FinderTests(SynchronousTestCase):
    def setUp(self):
        self.lan = Lan()

    def daemon(self, name, *hosts, port=7420):
        world = World([], seed=len(self.lan.daemons), clock=self.lan)
        world.server.name = name
        responder = QueryResponder(world.server, port, Counter())
        self.lan.daemons |= {(host, port): responder for host in hosts}
        return world

    def start(self, *watched, **options):
        self.finder = Finder(
            self.lan, subnets=lambda: map(IPv4Interface, self.lan.subnets), **options
        )
        for address in watched:
            self.finder.watch(address)
        self.finder.start()
        self.lan.run(0.1)

    def listed(self):
        return [(found.name, str(found.address)) for found in self.finder.servers]

    def hostile(self, reply):
        self.lan.deliver(a2s.Challenge(b"1234").encode(), STRANGER)
        self.lan.deliver(reply, STRANGER)

    def test_each_daemon_is_listed_once_with_its_players_and_ping(self):
        self.lan.subnets += ["127.0.0.1/8", "10.9.0.2/24"]
        self.daemon("cellar", "192.168.1.7", "10.0.0.7").client("Ada")
        self.daemon("Attic", "10.0.0.7", port=7500)
        self.daemon("Attic", "192.168.1.8")
        self.daemon("elsewhere", "172.16.0.1")
        self.start()
        expected = [("Attic", "10.0.0.7:7500"), ("Attic", "192.168.1.8:7420")]
        self.assertEqual(self.listed(), [*expected, ("cellar", "10.0.0.7:7420")])
        self.assertEqual([found.players for found in self.finder.servers], [0, 0, 1])
        self.lan.run(3)
        for found in self.finder.servers:
            self.assertAlmostEqual(found.ping, 2 * DELAY)

    def test_daemons_come_and_go_but_outlast_a_few_lost_rounds(self):
        self.start()
        self.daemon("attic", "10.0.0.7")
        self.lan.run(1)
        self.lan.daemons.clear()
        self.lan.run(3)
        self.assertEqual(self.listed(), [("attic", "10.0.0.7:7420")])
        self.lan.run(3)
        self.assertEqual(self.listed(), [])

    def test_a_network_that_is_joined_later_is_searched(self):
        self.daemon("attic", "10.5.0.7")
        self.start()
        self.lan.subnets.append("10.5.0.2/24")
        self.lan.run(finder.ROUNDS_PER_LOOKUP * finder.ROUND_SECONDS)
        self.assertEqual(self.listed(), [("attic", "10.5.0.7:7420")])

    def test_a_known_address_is_asked_directly_and_keeps_its_spelling(self):
        far, nowhere = Address("far.example"), Address("nowhere.example")
        self.lan.names[far.host] = ["172.16.0.1"]
        self.daemon("far", "172.16.0.1")
        self.daemon("near", "10.0.0.7")
        self.start(far, nowhere, Address("fd00::1"), broadcast=False)
        self.assertEqual(self.listed(), [("far", "far.example:7420")])
        self.assertEqual((self.finder.at(far).name, self.finder.at(nowhere)), ("far", None))
        self.assertEqual(set(self.lan.sent), {("172.16.0.1", 7420)})

    def test_stopping_ends_the_traffic_and_starting_again_resumes_it(self):
        self.start()
        self.finder.stop()
        self.daemon("attic", "10.0.0.7")
        self.lan.sent.clear()
        self.lan.run(5)
        self.assertEqual((self.lan.sent, self.lan.ear), ([], None))
        self.finder.start()
        self.lan.run(0.1)
        self.assertEqual(len(self.listed()), 1)

    def test_no_reply_can_write_to_a_terminal(self):
        self.start()
        name = "\x1b[2J\x9b1m\u202eevil\r\n" + "x" * 500
        self.hostile(evolve(INFO, name=name, version="\x1b]0;").encode())
        [found] = self.finder.servers
        self.assertIn("evil", found.name)
        self.assertTrue(all(map(str.isprintable, [*table([found]).split("\n"), found.version])))
        self.assertLessEqual(len(found.name), finder.MAX_TEXT)

    def test_cut_and_mangled_replies_do_no_harm(self):
        self.start()
        good, random = INFO.encode(), Random(1)
        for length in range(good.index(b"\xa0") + 3):
            self.hostile(good[:length])
        self.assertEqual(self.listed(), [])
        for _ in range(2000):
            mangled = bytearray(good)
            mangled[random.randrange(len(good))] = random.randrange(256)
            self.hostile(bytes(mangled))
            self.assertTrue(all(name.isprintable() for name, _ in self.listed()))

    def test_another_games_server_and_an_unasked_reply_are_not_listed(self):
        self.start()
        self.hostile(INFO.encode().replace(b"twistedgames", b"cstrike"))
        self.lan.deliver(INFO.encode(), ("10.0.0.67", 7420))
        self.assertEqual(self.listed(), [])

    def test_challenges_cannot_make_it_send_without_limit(self):
        self.start()
        self.lan.sent.clear()
        for number in range(5000):
            self.lan.deliver(a2s.Challenge(b"1234").encode(), STRANGER)
            self.lan.deliver(a2s.Challenge(b"1234").encode(), ("10.0.0.67", number + 1))
        self.assertEqual(self.lan.sent.count(STRANGER), finder.MAX_CHALLENGES_A_ROUND)
        self.assertEqual(len(set(self.lan.sent)), finder.MAX_PEERS)
