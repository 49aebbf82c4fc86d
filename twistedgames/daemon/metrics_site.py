"""`--metrics-port`: `/metrics` and `/healthz`."""

from typing import Any

from twisted.web.resource import Resource

from twistedgames.daemon.log.writer import LogWriter
from twistedgames.daemon.metrics import Metrics
from twistedgames.server.server import Server
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.web.health import HealthPage
from twistedgames.web.http import Page, QuietSite

# Counting a full server takes milliseconds, and anyone who reaches the port may ask. Faster
# scrapes get the last text again.
SCRAPES_PER_SECOND = 5


def metrics_site(server: Server, writer: LogWriter) -> QuietSite:
    root: Any = Resource()
    root.putChild(b"metrics", _MetricsPage(server, Metrics(server, writer)))
    root.putChild(b"healthz", HealthPage(server.health))
    return QuietSite(root, server.clock)


class _MetricsPage(Page):
    isLeaf = True

    def __init__(self, server: Server, metrics: Metrics) -> None:
        super().__init__()
        self._clock = server.clock
        self._metrics = metrics
        self._scrapes = RateLimit()
        self._text = b""

    def body(self, request: Any) -> bytes:
        if not self._scrapes.take(self._clock.seconds(), SCRAPES_PER_SECOND, SCRAPES_PER_SECOND):
            self._text = self._metrics.text()
        request.setHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
        return self._text
