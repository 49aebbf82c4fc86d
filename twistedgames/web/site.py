"""What the web port serves. A further route is a `Page`, put under `root` beside the others."""

import re
from collections.abc import Container
from http import HTTPStatus
from typing import Any

from twisted.internet.interfaces import IReactorTime
from twisted.web.resource import Resource

from twistedgames.server.server import Server
from twistedgames.transports.websocket import WebSocketResource
from twistedgames.web.files import File, Files
from twistedgames.web.health import HealthPage
from twistedgames.web.http import Page, QuietSite, refuse
from twistedgames.web.messages import MessageSocket
from twistedgames.web.origins import Origins
from twistedgames.web.python.scenes import WORKER, WORKER_POLICY
from twistedgames.web.qr import LINK, MAX_LINK, QrCodes

_BIG_SCREEN = re.compile(r"/screen/(?P<code>[A-Za-z0-9]{0,12})")
_FOR_GOOD = "public, max-age=31536000, immutable"


class WebSite(QuietSite):
    def __init__(
        self, server: Server, files: Files, origins: Origins, pages: Container[str] = ()
    ) -> None:
        self.origins = origins
        self.root: Any = _Pages(files)
        self.root.putChild(b"ws", WebSocketResource(lambda: MessageSocket(server, origins)))
        self.root.putChild(b"healthz", HealthPage(server.health))
        self.root.putChild(b"qr.svg", _RoomQr(server.clock, origins, pages))
        super().__init__(self.root, server.clock)

    def getResourceFor(self, request: Any) -> Any:
        request.setHeader("Server", "twistedgames")
        request.setHeader("Content-Security-Policy", self.origins.content_security_policy())
        request.setHeader("X-Content-Type-Options", "nosniff")
        request.setHeader("Referrer-Policy", "no-referrer")
        return super().getResourceFor(request)  # type: ignore[no-untyped-call]


class _Pages(Page):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files = files

    def getChild(self, path: bytes, request: Any) -> Resource:
        request.prepath, request.postpath = request.prepath + request.postpath, []
        return self

    def body(self, request: Any) -> bytes:
        path = b"/".join([b"", *request.prepath]).decode(errors="replace")
        if found := _BIG_SCREEN.fullmatch(path):
            # The page's own URLs are relative, so it must not lie a level deeper.
            request.redirect(f"../screen?room={found['code']}".encode())
            return b""
        if (file := self._files.by_path.get(path)) is None:
            return refuse(request, HTTPStatus.NOT_FOUND, "There is no such page.")
        if path == WORKER:
            request.setHeader("Content-Security-Policy", WORKER_POLICY)
        return _send(request, file)


class _RoomQr(Page):
    """It never asks whether the room exists, which would let anyone search for private ones."""

    isLeaf = True

    def __init__(self, clock: IReactorTime, origins: Origins, pages: Container[str]) -> None:
        super().__init__()
        self._pages = pages
        self._origins = origins
        self._codes = QrCodes(clock)

    def body(self, request: Any) -> bytes:
        link = request.args.get(b"link", [b""])[0].decode(errors="replace")
        if not self._is_ours(link, (request.getHeader(b"Host") or b"").decode(errors="replace")):
            return refuse(request, HTTPStatus.BAD_REQUEST, "That is not a link to a room here.")
        if (picture := self._codes.find(link)) is None:
            request.setHeader("Retry-After", "1")
            return refuse(request, HTTPStatus.TOO_MANY_REQUESTS, "Ask again in a moment.")
        return _send(request, picture)

    def _is_ours(self, link: str, host: str) -> bool:
        if len(link) > MAX_LINK or not (found := LINK.fullmatch(link)):
            return False
        return self._origins.admit(found["page"], host) or found["page"] in self._pages


def _send(request: Any, file: File) -> bytes:
    request.setHeader("Content-Type", file.content_type)
    # Otherwise browsers always ask, so that nobody runs half an old client after an upgrade.
    request.setHeader("Cache-Control", _FOR_GOOD if file.lasting else "no-cache")
    request.setHeader("ETag", file.etag)
    if file.etag in (request.getHeader(b"If-None-Match") or b""):
        request.setResponseCode(HTTPStatus.NOT_MODIFIED)
        return b""
    if file.gzipped is not None:
        request.setHeader("Vary", "Accept-Encoding")
        if b"gzip" in (request.getHeader(b"Accept-Encoding") or b""):
            request.setHeader("Content-Encoding", "gzip")
            return file.gzipped
    return file.body
