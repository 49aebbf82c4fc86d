from ipaddress import IPv4Interface

from twisted.trial.unittest import SynchronousTestCase

from twistedgames.transports.discovery import Earshot

SUBNETS = [*map(IPv4Interface, ["127.0.0.1/8", "10.0.0.5/8", "10.1.1.5/24", "192.168.1.5/24"])]


class EarshotTests(SynchronousTestCase):
    def test_a_daemon_on_every_address_answers_everyone(self):
        for interface in ("", "0.0.0.0", "::"):
            earshot = Earshot.of(interface, SUBNETS)
            self.assertEqual((earshot.address, earshot.broadcasts), ("0.0.0.0", ()))
            self.assertTrue(earshot.covers("172.16.0.9"))

    def test_a_daemon_tied_to_one_network_hears_and_answers_only_that(self):
        earshot = Earshot.of("10.1.1.5", SUBNETS)
        self.assertEqual(earshot.broadcasts, ("10.1.1.255", "255.255.255.255"))
        hosts = ["10.1.1.9", "10.0.0.9", "192.168.1.9", "127.0.0.1"]
        self.assertEqual([*filter(earshot.covers, hosts)], ["10.1.1.9"])

    def test_a_daemon_on_loopback_binds_nothing_else(self):
        earshot = Earshot.of("127.0.0.2", SUBNETS)
        self.assertEqual((earshot.address, earshot.broadcasts), ("127.0.0.2", ("127.255.255.255",)))
        self.assertEqual([*filter(earshot.covers, ["127.0.0.1", "192.168.1.5"])], ["127.0.0.1"])

    def test_an_address_with_no_network_has_no_broadcasts(self):
        self.assertEqual(Earshot.of("203.0.113.4", SUBNETS).broadcasts, ())
        self.assertIsNone(Earshot.of("fd00::1", SUBNETS))
