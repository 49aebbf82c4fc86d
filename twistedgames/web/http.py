"""twisted.web with limits fit for an open network, and nothing to say in the log."""

from http import HTTPStatus
from typing import Any

from twisted.internet.interfaces import IReactorTime
from twisted.web.http import HTTPChannel
from twisted.web.resource import Resource
from twisted.web.server import Site

REQUEST_SECONDS = 20
MAX_REQUESTS = 100
# In one read. No browser pipelines, and a hundred answers in a row would hold up the ticker.
MAX_PIPELINED = 4


class _Channel(HTTPChannel):
    """A request is a head of at most 16 KiB (twisted.web's own limit), and has no body."""

    transport: Any
    _served = _pipelined = 0
    _backed_up = False

    def resetTimeout(self) -> None:
        """Time runs from the last response, so a trickle of bytes does not buy more."""

    def timeoutConnection(self) -> None:
        self.transport.abortConnection()

    def dataReceived(self, data: bytes) -> None:
        self._pipelined = 0
        super().dataReceived(data)  # type: ignore[no-untyped-call]

    def allHeadersReceived(self) -> None:
        if self.length != 0:
            self.transport.write(b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\n\r\n")
            self.loseConnection()  # type: ignore[no-untyped-call]
            self.rawDataReceived = lambda data: None  # type: ignore[method-assign]
            return
        self._served += 1
        self._pipelined += 1
        # A peer that asks again without reading would have us queue its answers without end.
        if self._served == MAX_REQUESTS or self._pipelined == MAX_PIPELINED or self._backed_up:
            self.requests[-1].requestHeaders.setRawHeaders(b"Connection", [b"close"])
        super().allHeadersReceived()  # type: ignore[no-untyped-call]

    def requestDone(self, request: Any) -> None:
        super().requestDone(request)  # type: ignore[no-untyped-call]
        if not self.persistent:
            self.setTimeout(REQUEST_SECONDS)  # type: ignore[no-untyped-call]

    def pauseProducing(self) -> None:
        self._backed_up = True
        super().pauseProducing()  # type: ignore[no-untyped-call]

    def resumeProducing(self) -> None:
        self._backed_up = False
        super().resumeProducing()  # type: ignore[no-untyped-call]


class Page(Resource):
    """A route that can only be read. twisted.web's own handling of HEAD writes to the log."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]

    def body(self, request: Any) -> bytes:
        raise NotImplementedError

    def render(self, request: Any) -> bytes:
        if request.method not in (b"GET", b"HEAD"):
            request.setHeader("Allow", "GET, HEAD")
            return refuse(request, HTTPStatus.METHOD_NOT_ALLOWED, "This can only be read.")
        body = self.body(request)
        request.setHeader("Content-Length", str(len(body)))
        return b"" if request.method == b"HEAD" else body


def refuse(request: Any, status: HTTPStatus, why: str) -> bytes:
    request.setResponseCode(status)
    request.setHeader("Content-Type", "text/plain; charset=utf-8")
    return f"{why}\n".encode()


class QuietSite(Site):
    protocol: Any = _Channel
    noisy = False
    displayTracebacks = False

    def __init__(self, root: Resource, clock: IReactorTime) -> None:
        super().__init__(root, timeout=REQUEST_SECONDS, reactor=clock)  # type: ignore[no-untyped-call]

    def startFactory(self) -> None:
        """There is no access log to open, and no timer to keep its date."""

    def log(self, request: Any) -> None:
        pass
