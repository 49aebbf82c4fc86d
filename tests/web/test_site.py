from http.client import HTTPResponse
from io import BytesIO
from types import SimpleNamespace
from urllib.parse import quote

from twisted.internet.testing import EventLoggingObserver, StringTransport
from twisted.logger import globalLogPublisher
from twisted.trial.unittest import SynchronousTestCase
from twisted.web.resource import Resource

from tests.transports.test_websocket import Peer
from twistedgames import internals
from twistedgames.testing import World
from twistedgames.web import http, qr
from twistedgames.web.files import Files
from twistedgames.web.origins import Origins
from twistedgames.web.site import WebSite

FILES = Files.installed()


def request(path, *headers, method="GET"):
    return "\r\n".join([f"{method} {path} HTTP/1.1", "Host: attic:7480", *headers, "", ""]).encode()


class SiteCase(SynchronousTestCase):
    def setUp(self):
        self.world = World(games=[])
        self.site = WebSite(
            self.world.server,
            FILES,
            Origins(["HTTPS://Node2.example:443/"]),
            ["http://192.168.1.9:7480/"],
        )
        self.site.doStart()
        self.addCleanup(self.site.doStop)

    def connect(self):
        channel, transport = self.site.buildProtocol(None), StringTransport(lenient=True)
        channel.makeConnection(transport)
        return channel, transport

    def fetch(self, path, *headers, method="GET"):
        channel, transport = self.connect()
        channel.dataReceived(request(path, *headers, method=method))
        stream = SimpleNamespace(makefile=lambda mode: BytesIO(transport.value()))
        response = HTTPResponse(stream, method=method)
        response.begin()
        return response


class PageTests(SiteCase):
    def test_files_have_their_types(self):
        for path, kind in {
            "/": "text/html",
            "/?from=chat": "text/html",
            "/main.js": "text/javascript",
            "/style/base.css": "text/css",
            "/icon.svg": "image/svg+xml",
        }.items():
            response = self.fetch(path)
            self.assertEqual((response.status, response.headers.get_content_type()), (200, kind))
            self.assertEqual(response.read(), FILES.by_path[path.partition("?")[0]].body)

    def test_an_unchanged_file_is_not_sent_again(self):
        etag = self.fetch("/main.js").headers["ETag"]
        self.assertEqual(self.fetch("/main.js", f'If-None-Match: "old", W/{etag}').status, 304)
        self.assertEqual(self.fetch("/dom.js", f"If-None-Match: {etag}").status, 200)

    def test_the_policy_allows_nothing_inline_and_only_trusted_sockets(self):
        for path in ("/", "/missing"):
            policy = self.fetch(path).headers["Content-Security-Policy"].split("; ")
            self.assertIn("default-src 'none'", policy)
            self.assertIn("script-src 'self'", policy)
            self.assertIn("connect-src 'self' wss://node2.example https://node2.example", policy)
            self.assertNotIn("unsafe", "".join(policy))

    def test_the_policy_allows_a_node_whose_name_it_cannot_spell(self):
        nodes = ["ws://[fd00::1]:7600/ws", "wss://node_2/ws", "ws://node3:7602/ws"]
        self.site.origins.trust_nodes([], nodes)
        sources = self.fetch("/").headers["Content-Security-Policy"].replace(";", "").split()
        for source in ("ws://*:7600", "http://*:7600", "wss://*", "ws://node3:7602"):
            self.assertIn(source, sources)

    def test_the_edition_changes_with_any_file(self):
        edition = self.fetch("/edition.txt").read()
        self.assertEqual(Files.installed().by_path["/edition.txt"].body, edition)
        self.assertNotEqual(Files.installed([]).by_path["/edition.txt"].body, edition)

    def test_no_url_reaches_another_file(self):
        for path in (
            "/../site.py",
            "/%2e%2e/site.py",
            "/style/..%2f..%2fsite.py",
            "/..%5csite.py",
            "/scenes/twistedgames.web.scenes/__init__.py",
            "/style/",
            "/main.js%00",
            "/%ff",
            "/" + "a/" * 5000,
        ):
            self.assertEqual(self.fetch(path).status, 404, path)

    def test_head_works_and_other_methods_do_not(self):
        self.assertEqual(self.fetch("/", method="HEAD").status, 200)
        self.assertEqual(self.fetch("/", method="DELETE").status, 405)

    def test_a_route_that_raises_shows_no_traceback(self):
        broken = Resource()
        broken.render_GET = lambda request: 1 / 0
        self.site.root.putChild(b"broken", broken)
        response = self.fetch("/broken")
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)
        self.assertEqual(response.status, 500)
        self.assertNotIn(b"ZeroDivision", response.read())

    def test_requests_good_and_bad_leave_nothing_in_the_log(self):
        events = EventLoggingObserver.createWithCleanup(self, globalLogPublisher)
        for path in ("/", "/missing", "/ws", "/qr.svg", "*", "http://[/", "/?%ff=&&="):
            for method in ("GET", "HEAD", "POST", "OPTIONS"):
                self.fetch(path, method=method)
        self.world.run(2 * http.REQUEST_SECONDS)
        self.assertEqual([event for event in events if event["log_level"].name != "debug"], [])


class LimitTests(SiteCase):
    def test_a_body_is_refused_before_it_is_read(self):
        for header in ("Content-Length: 5", "Transfer-Encoding: chunked"):
            channel, transport = self.connect()
            channel.dataReceived(request("/", header, method="POST") + b"0\r\n\r\n")
            self.assertEqual(transport.value().count(b"HTTP/1.1"), 1)
            self.assertIn(b" 413 ", transport.value())
            self.assertTrue(transport.disconnecting)

    def test_a_long_head_is_refused(self):
        self.assertEqual(self.fetch("/", *["X: " + "x" * 1000] * 17).status, 400)

    def test_a_trickle_buys_no_time(self):
        channel, transport = self.connect()
        for byte in request("/")[: http.REQUEST_SECONDS]:
            self.assertFalse(transport.disconnecting)
            channel.dataReceived(bytes([byte]))
            self.world.run(1.001)
        self.assertTrue(transport.disconnected)

    def test_one_connection_gets_only_so_many_answers(self):
        channel, transport = self.connect()
        for _ in range(500):
            channel.dataReceived(request("/icon.svg"))
        self.assertEqual(transport.value().count(b" 200 OK"), internals.MAX_REQUESTS)
        channel, transport = self.connect()
        channel.dataReceived(request("/icon.svg") * 500)
        self.assertEqual(transport.value().count(b" 200 OK"), internals.MAX_PIPELINED)

    def test_a_peer_that_does_not_read_gets_one_more_answer_and_is_dropped(self):
        channel, transport = self.connect()
        transport.producer.pauseProducing()
        channel.dataReceived(request("/icon.svg") * 50)
        self.assertEqual(transport.value().count(b" 200 OK"), 1)
        self.world.run(http.REQUEST_SECONDS + 1)
        self.assertTrue(transport.disconnected)


class OriginTests(SiteCase):
    def status(self, origin, url="ws://attic:7480/ws"):
        return Peer(self.site.buildProtocol(None), url, origin=origin).open().status_code

    def test_admitted(self):
        for origin in (None, "http://attic:7480", "http://ATTIC:7480", "https://node2.example"):
            self.assertEqual(self.status(origin), 101, origin)
        self.assertEqual(self.status("http://[::1]:7480", "ws://[::1]:7480/ws"), 101)
        self.assertEqual(self.status("https://attic", "ws://attic/ws"), 101)

    def test_refused(self):
        for origin in (
            "null",
            "http://attic:8080",
            "http://attic",
            "http://attic.example:7480",
            "http://attic:7480@elsewhere",
            "http://node2.example",
            "http://[",
        ):
            self.assertEqual(self.status(origin), 403, origin)
        self.assertEqual(self.world.server.connections, {})

    def test_a_clusters_nodes_are_trusted_as_they_join(self):
        self.assertEqual(self.status("http://node3:7480"), 403)
        self.site.origins.trust_nodes(["http://node3:7480"], ["ws://node3:7480/ws"])
        self.assertEqual(self.status("http://node3:7480"), 101)
        self.assertIn(" ws://node3:7480 ", self.site.origins.content_security_policy())

    def test_a_setting_cannot_add_to_the_policy(self):
        self.assertRaises(ValueError, Origins, ["http://a; script-src *"])


class BigScreenTests(SiteCase):
    def test_a_code_in_the_path_leads_to_the_page_wherever_the_site_is_mounted(self):
        self.assertIn(b"big-screen/main.js", self.fetch("/screen?room=KXQ7").read())
        self.assertEqual(self.fetch("/screen/kxq7").headers["Location"], "../screen?room=kxq7")
        self.assertEqual(self.fetch("/screen/a%0d%0ab").status, 404)


class QrTests(SiteCase):
    def draw(self, link):
        return self.fetch(f"/qr.svg?link={quote(link, safe='')}")

    def test_links_of_this_server(self):
        pictures = set()
        for link in (
            "http://attic:7480/#KXQ7",
            "http://192.168.1.9:7480/#KXQ7",
            "http://attic:7480/",
            "http://attic:7480/#transfer=KXQ7CFGH",
        ):
            self.world.run(1)
            response = self.draw(link)
            self.assertEqual(response.headers.get_content_type(), "image/svg+xml")
            pictures.add(response.read())
        self.assertEqual(len(pictures), 4)

    def test_nothing_else(self):
        for link in (
            "",
            "http://elsewhere/#KXQ7",
            "http://elsewhere/",
            "http://attic:7480/#<script>",
            f"http://attic:7480/{'x' * qr.MAX_LINK}#KXQ7",
        ):
            self.assertEqual(self.draw(link).status, 400, link)

    def test_new_codes_are_rationed_and_known_ones_are_not(self):
        links = [f"http://attic:7480/#{code}" for code in ("AAAA", "BBBB", "AAAA")]
        self.assertEqual([self.draw(link).status for link in links], [200, 429, 200])
        self.world.run(2 * qr.SECONDS_BETWEEN)
        self.assertEqual(self.draw(links[1]).status, 200)
