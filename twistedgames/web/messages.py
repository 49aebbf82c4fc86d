"""The message stream as one JSON object a text frame."""

from websockets.http11 import Request

from twistedgames.server.access.addresses import behind_proxies
from twistedgames.server.server import Server
from twistedgames.transports.stream import StreamLink, peer_host
from twistedgames.transports.websocket import WebSocket
from twistedgames.web.origins import Origins


class MessageSocket(WebSocket):
    def __init__(self, server: Server, origins: Origins) -> None:
        super().__init__(server.clock, server.limits.message_bytes)
        self._server = server
        self._origins = origins

    def admits(self, request: Request) -> bool:
        self._address = behind_proxies(
            peer_host(self.transport),
            request.headers.get_all("X-Forwarded-For"),
            self._server.admission.proxies,
        )
        return self._origins.admit_socket(request.headers)

    def opened(self) -> None:
        self._link = StreamLink(
            self._server,
            self.transport,
            kind="ws",
            address=self._address,
            frame=self.frame,
            hang_up=self.close,
            frame_binary=self.frame_binary,
        )

    def received(self, message: bytes) -> None:
        self._link.connection.received(message)

    def closing(self) -> None:
        # The link is not there yet if the server turns this connection away as it opens.
        if hasattr(self, "_link"):
            self._link.connection.lost("closed by the client")

    def closed(self) -> None:
        self._link.ended("connection lost")
