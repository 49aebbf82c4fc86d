"""`/healthz`: 200 and `ok`, or 503 and what is stuck."""

from http import HTTPStatus
from typing import Any

from twisted.internet.defer import CancelledError, Deferred
from twisted.web.server import NOT_DONE_YET

from twistedgames.server.health import Health
from twistedgames.web.http import Page


class HealthPage(Page):
    isLeaf = True

    def __init__(self, health: Health) -> None:
        super().__init__()
        self._health = health

    def render(self, request: Any) -> Any:
        if request.method not in (b"GET", b"HEAD"):
            return super().render(request)
        answering = Deferred.fromCoroutine(self._answer(request))
        if not answering.called:
            answering.addErrback(lambda failure: failure.trap(CancelledError))
            request.notifyFinish().addErrback(lambda _: answering.cancel())
        return NOT_DONE_YET

    async def _answer(self, request: Any) -> None:
        faults = await self._health.faults()
        body = "\n".join([*(faults or ["ok"]), ""]).encode()
        request.setResponseCode(HTTPStatus.SERVICE_UNAVAILABLE if faults else HTTPStatus.OK)
        request.setHeader("Content-Type", "text/plain; charset=utf-8")
        request.setHeader("Content-Length", str(len(body)))
        request.setHeader("Cache-Control", "no-store")
        request.write(b"" if request.method == b"HEAD" else body)
        request.finish()
