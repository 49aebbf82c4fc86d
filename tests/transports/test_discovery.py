from ipaddress import IPv4Interface

from twisted.trial.unittest import SynchronousTestCase

from twistedgames.transports.discovery import BroadcastDomain

SUBNETS = [*map(IPv4Interface, ["127.0.0.1/8", "10.0.0.5/8", "10.1.1.5/24", "192.168.1.5/24"])]


class BroadcastDomainTests(SynchronousTestCase):
    def test_a_daemon_on_every_address_answers_everyone(self):
        for interface in ("", "0.0.0.0", "::"):
            domain = BroadcastDomain.of(interface, SUBNETS)
            self.assertEqual((domain.address, domain.broadcasts), ("0.0.0.0", ()))
            self.assertTrue(domain.covers("172.16.0.9"))

    def test_a_daemon_tied_to_one_network_hears_and_answers_only_that(self):
        domain = BroadcastDomain.of("10.1.1.5", SUBNETS)
        self.assertEqual(domain.broadcasts, ("10.1.1.255", "255.255.255.255"))
        hosts = ["10.1.1.9", "10.0.0.9", "192.168.1.9", "127.0.0.1"]
        self.assertEqual([*filter(domain.covers, hosts)], ["10.1.1.9"])

    def test_a_daemon_on_loopback_binds_nothing_else(self):
        domain = BroadcastDomain.of("127.0.0.2", SUBNETS)
        self.assertEqual((domain.address, domain.broadcasts), ("127.0.0.2", ("127.255.255.255",)))
        self.assertEqual([*filter(domain.covers, ["127.0.0.1", "192.168.1.5"])], ["127.0.0.1"])

    def test_an_address_with_no_network_has_no_broadcasts(self):
        self.assertEqual(BroadcastDomain.of("203.0.113.4", SUBNETS).broadcasts, ())
        self.assertIsNone(BroadcastDomain.of("fd00::1", SUBNETS))
