from types import SimpleNamespace

from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase

from twistedgames.testing import World
from twistedgames.transports.tcp import LineFactory
from twistedgames.web import addresses
from twistedgames.web.addresses import PageAddresses
from twistedgames.web.redirect import redirect


class AddressTests(SynchronousTestCase):
    def setUp(self):
        self.adapters = {
            "lo": "127.0.0.1",
            "down0": "192.168.5.5",
            "docker0": "10.200.0.1",
            "tun0": "10.8.0.2",
            "wlan0": "172.20.1.9",
        }
        psutil = SimpleNamespace(
            net_if_stats=lambda: {
                name: SimpleNamespace(isup=name != "down0", flags="") for name in self.adapters
            },
            net_if_addrs=lambda: {
                name: [SimpleNamespace(address=each) for each in (host, "00:11:22:33:44:55")]
                for name, host in self.adapters.items()
            },
        )
        self.patch(addresses, "psutil", psutil)
        routes = {"10.8.0.7": "10.8.0.2", "10.200.0.1": "10.200.0.1", "172.20.1.9": "172.20.1.9"}
        self.patch(addresses, "facing", routes.get)
        self.clock = Clock()
        self.pages = PageAddresses(self.clock, "", "http", 7480, None)

    def test_someone_at_this_machine_is_given_its_real_network(self):
        for peer in ("127.0.0.1", "local", "10.200.0.1", "172.20.1.9"):
            self.assertEqual(self.pages.for_player(peer), "http://172.20.1.9:7480/")

    def test_someone_from_elsewhere_is_given_the_way_that_they_came(self):
        self.assertEqual(self.pages.for_player("10.8.0.7"), "http://10.8.0.2:7480/")
        self.assertIn("http://10.8.0.2:7480/", self.pages)
        self.assertNotIn("http://192.168.5.5:7480/", self.pages)

    def test_a_change_of_address_is_followed(self):
        self.pages.for_player("local")
        self.adapters["wlan0"] = "192.168.1.4"
        self.clock.advance(addresses.SURVEY_SECONDS + 1)
        self.assertEqual(self.pages.for_player("local"), "http://192.168.1.4:7480/")
        self.assertNotIn("http://172.20.1.9:7480/", self.pages)

    def test_the_operators_choice_wins(self):
        fixed = PageAddresses(self.clock, "", "http", 7480, "https://games.example.org/")
        self.assertEqual(fixed.for_player("10.8.0.7"), "https://games.example.org/")
        tied = PageAddresses(self.clock, "::1", "http", 7480, None)
        self.assertEqual(tied.for_player("10.8.0.7"), "http://[::1]:7480/")


class GamePortTests(SynchronousTestCase):
    def browse(self, pages, *headers):
        world, transport = World(games=[]), StringTransport()
        factory = LineFactory(world.server, to_browser=lambda *asked: redirect(pages, *asked))
        protocol = factory.buildProtocol(None)
        protocol.makeConnection(transport)
        protocol.dataReceived("\r\n".join(["GET / HTTP/1.1", *headers, "", ""]).encode())
        self.assertTrue(transport.disconnecting)
        self.assertNotIn(b"bad_json", transport.value())
        return transport.value().decode()

    def test_a_browser_is_sent_to_the_page_at_the_host_that_it_typed(self):
        pages = PageAddresses(Clock(), "127.0.0.1", "http", 7480, None)
        for header, host in [
            ("Host: attic.local:7420", "attic.local"),
            ("host:[fd00::1]:7420", "[fd00::1]"),
            ("Host: a/b\rSet-Cookie: c", "127.0.0.1"),
        ]:
            start = f"HTTP/1.1 307 Temporary Redirect\r\nLocation: http://{host}:7480/\r\n"
            self.assertTrue(self.browse(pages, header).startswith(start), header)

    def test_without_a_page_it_is_told_so(self):
        self.assertRegex(self.browse(None), r"(?s)^HTTP/1.1 404 .*switched off")
