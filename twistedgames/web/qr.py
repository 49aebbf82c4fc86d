"""QR codes for links to the client: to its lobby, to a room, or with a transfer code."""

import re
from io import BytesIO

import segno
from twisted.internet.interfaces import IReactorTime

from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.web.files import TYPES, File

MAX_LINK = 160
KEPT = 256
# Drawing one takes about 2 ms of the reactor's time, so this caps it at a twentieth.
SECONDS_BETWEEN = 0.04

LINK = re.compile(r"(?P<page>https?://[\w.:/~%\[\]-]+)(#(transfer=)?[A-Z0-9]{3,12})?", re.ASCII)


class QrCodes:
    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._drawn: dict[str, File] = {}
        self._rate = RateLimit()

    def find(self, link: str) -> File | None:
        """None if it is too soon to draw another."""
        now = self._clock.seconds()
        if link not in self._drawn and not self._rate.take(now, 1 / SECONDS_BETWEEN, 1):
            if len(self._drawn) == KEPT:
                del self._drawn[next(iter(self._drawn))]
            self._drawn[link] = File.of(_draw(link), TYPES[".svg"])
        return self._drawn.get(link)


def _draw(link: str) -> bytes:
    svg = BytesIO()
    # Any mask is valid, and trying all eight would triple the cost.
    segno.make_qr(link, mask=2).save(svg, kind="svg", xmldecl=False, omitsize=True, light="#fff")
    return svg.getvalue()
