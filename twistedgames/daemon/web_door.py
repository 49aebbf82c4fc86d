"""`--web-port`: the browser client and its message stream."""

from collections.abc import Mapping
from typing import Any

from twistedgames.daemon.settings import Settings
from twistedgames.daemon.sockets import adopt_stream, bind_stream, reachable_hosts
from twistedgames.server.server import Server
from twistedgames.web.files import Files
from twistedgames.web.origins import Origins
from twistedgames.web.site import WebSite
from twistedgames.wire.address import Address


class WebDoor:
    def __init__(self, reactor: Any, settings: Settings, port: int) -> None:
        self._reactor = reactor
        self._settings = settings
        self._listener = bind_stream(settings.interface, port, "--web-port")
        self.number: int = self._listener.getsockname()[1]
        self._port: Any = None

    def open(self, server: Server) -> Mapping[str, object]:
        settings, files = self._settings, Files.installed()
        for bad in files.rejected:
            server.resources.log.error(
                "scene.rejected", game=bad.entry_point, package=bad.package, cause=bad.cause
            )
        here = Address(reachable_hosts(settings.interface)[0], self.number)
        server.web_url = settings.web_url or f"http://{here}/"
        origins = Origins(filter(None, (settings.web_url, *settings.web_origins)))
        self._port = adopt_stream(self._reactor, self._listener, WebSite(server, files, origins))
        return {"web_port": self.number, "web": server.web_url}

    def close(self) -> object:
        return self._port and self._port.stopListening()
