"""`--web-port`: the browser client and its message stream."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from twisted.internet.defer import gatherResults, maybeDeferred

from twistedgames.daemon.config.settings import Settings
from twistedgames.daemon.listeners.sockets import reachable_hosts
from twistedgames.daemon.listeners.stream import StreamDoor
from twistedgames.server.server import Server
from twistedgames.web.files import Files
from twistedgames.web.origins import Origins
from twistedgames.web.site import WebSite
from twistedgames.wire.address import Address


class WebDoor:
    """One site, on `--web-port`, on `--web-tls-port` or on both."""

    def __init__(self, reactor: Any, settings: Settings, secure: Callable[[Any], Any]) -> None:
        self._settings = settings
        self._site: WebSite | None = None
        self._doors: dict[str, StreamDoor] = {}
        door = partial(StreamDoor, reactor, settings.interface)
        if (port := settings.web_port) is not None:
            self._doors["http"] = door(port, "--web-port", lambda _: self._site)
        if (port := settings.web_tls_port) is not None:
            self._doors["https"] = door(port, "--web-tls-port", lambda _: secure(self._site))

    def open(self, server: Server) -> Mapping[str, object]:
        settings, files = self._settings, Files.installed()
        for bad in files.rejected:
            server.log.error(
                "scene.rejected", game=bad.entry_point, package=bad.package, cause=bad.cause
            )
        scheme, first = next(iter(self._doors.items()))
        here = Address(reachable_hosts(settings.interface)[0], first.number)
        server.web_url = settings.web_url or f"{scheme}://{here}/"
        origins = Origins(filter(None, (settings.web_url, *settings.web_origins)))
        self._site = WebSite(server, files, origins)
        ports = {k: v for door in self._doors.values() for k, v in door.open(server).items()}
        return {**ports, "web": server.web_url}

    def trust_nodes(self, pages: list[str], sockets: list[str]) -> None:
        if self._site is not None:
            self._site.origins.trust_nodes(pages, sockets)

    def close(self) -> object:
        return gatherResults([maybeDeferred(door.close) for door in self._doors.values()])
