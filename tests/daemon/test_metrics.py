from prometheus_client.parser import text_string_to_metric_families
from twisted.internet.defer import Deferred
from twisted.internet.testing import StringTransport

from tests.daemon.support import DaemonCase
from twistedgames.daemon.metrics_site import metrics_site
from twistedgames.server.ports.archive import StoreError


class MetricsTests(DaemonCase):
    def setUp(self):
        super().setUp()
        self.site = metrics_site(self.server, self.writer)

    def ask(self, path):
        channel, transport = self.site.buildProtocol(None), StringTransport()
        channel.makeConnection(transport)
        channel.dataReceived(f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        return channel, transport

    def fetch(self, path):
        _, transport = self.ask(path)
        self.world.run_until(transport.value)
        head, _, body = transport.value().decode().partition("\r\n\r\n")
        return int(head.split()[1]), body

    def scrape(self):
        return {
            (sample.name.removeprefix("twistedgames_"), *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(self.fetch("/metrics")[1])
            for sample in family.samples
        }

    def test_what_happened_before_they_were_opened_is_counted(self):
        self.match("pong", "Ada", "Bo")
        self.site = metrics_site(self.server, self.writer)
        self.assertEqual(self.scrape()["match_events_total", "started", "pong"], 1)

    def test_they_follow_play(self):
        ada, _ = self.match("pong", "Ada", "Bo")
        ada.say("nonsense")
        self.world.run(1)
        found = self.scrape()
        self.assertEqual(found["connections", "tcp"], 2)
        self.assertEqual((found["rooms", "pong", "playing"], found["matches", "pong"]), (1, 1))
        self.assertEqual(found["refusals_total", "unknown_type"], 1)
        self.assertEqual(found["tick_duration_seconds_count",], 60)
        self.assertEqual(found["tick_lateness_seconds_bucket", "0.001"], 60)
        self.assertEqual(found["store_latency_seconds_count", "open_match"], 1)
        ada.say("leave")
        found = self.scrape()
        self.assertEqual(
            (found["matches", "pong"], found["match_events_total", "over", "pong"]), (0, 1)
        )

    def test_a_late_tick_shows(self):
        self.match("pong", "Ada", "Bo")
        self.world.clock.advance(0.3)
        self.assertAlmostEqual(self.scrape()["tick_lateness_seconds_sum",], 0.3 - 1 / 60, 3)

    def test_no_client_can_add_a_series(self):
        def visit(word):
            self.world.network.client_host = f"10.0.0.{len(word)}"
            [peer] = self.room("nimmt", word)
            peer.say(word), peer.say("quick", game=word), peer.say("join", room=word)
            return self.scrape().keys()

        self.assertEqual(visit("one"), visit("another"))

    def test_health_fails_while_the_store_hangs_or_refuses_and_then_recovers(self):
        async def refuse():
            raise StoreError("/secret/path is full")

        async def hang():
            await Deferred()

        working = self.world.store.probe
        for probe, answer in [
            (working, (200, "ok\n")),
            (hang, (503, "the store does not answer\n")),
            (refuse, (503, "the store cannot write\n")),
            (working, (200, "ok\n")),
        ]:
            self.world.store.probe = probe
            self.ask("/healthz")[0].connectionLost(ConnectionError())
            self.assertEqual(self.fetch("/healthz"), answer)
            self.world.run(1)

    def test_health_fails_when_the_ticker_stops_but_not_when_it_sleeps(self):
        self.world.run(60)
        self.assertEqual(self.fetch("/healthz")[0], 200)
        self.match("pong", "Ada", "Bo")
        self.server.ticker._call.cancel()
        self.world.run(3)
        self.assertEqual(self.fetch("/healthz"), (503, "the ticker is stuck\n"))

    def test_a_crowd_that_asks_costs_the_store_one_write(self):
        for _ in range(50):
            self.fetch("/healthz")
        self.assertEqual(self.scrape()["store_latency_seconds_count", "probe"], 1)
