"""twisted.web with limits fit for an open network, and nothing to say in the log."""

from http import HTTPStatus
from typing import Any

from twisted.internet.interfaces import IReactorTime
from twisted.web.resource import Resource
from twisted.web.server import Site

from twistedgames.internals import LimitedChannel

REQUEST_SECONDS = 20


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
    protocol: Any = LimitedChannel
    noisy = False
    displayTracebacks = False

    def __init__(self, root: Resource, clock: IReactorTime) -> None:
        super().__init__(root, timeout=REQUEST_SECONDS, reactor=clock)  # type: ignore[no-untyped-call]

    def startFactory(self) -> None:
        """There is no access log to open, and no timer to keep its date."""

    def log(self, request: Any) -> None:
        pass
