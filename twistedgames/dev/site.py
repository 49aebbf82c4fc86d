"""The daemon's own site, with the author's page in front of it."""

from http import HTTPStatus
from importlib.resources import files
from ipaddress import ip_address
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from msgspec import json

from twistedgames.api import AnyGame
from twistedgames.catalog import Catalog
from twistedgames.dev.bad_network import BadNetwork
from twistedgames.dev.controls import Controls, ControlSocket
from twistedgames.server.server import Server
from twistedgames.transports.websocket import WebSocketResource
from twistedgames.web.files import TYPES, File, Files
from twistedgames.web.http import Page, refuse
from twistedgames.web.messages import MessageSocket
from twistedgames.web.origins import Origins
from twistedgames.web.site import WebSite

_NO_SCENE = "there is no Scene beside the Game, nor at an installed entry point"


class DevSite(WebSite):
    def __init__(
        self, server: Server, controls: Controls, network: BadNetwork, *, loopback: bool
    ) -> None:
        self._server, self._controls, self._network = server, controls, network
        self._loopback = loopback
        super().__init__(server, Files({}), _Framing())
        self._serve(Files.installed(()))

    def serve(self, catalog: Catalog, game: AnyGame) -> list[str]:
        """The game's scene as it is now. Returns what its author should know about that."""
        table = Files.installed(catalog=catalog)
        self._serve(table, game.name)
        why = [bad.cause for bad in table.rejected if bad.entry_point == game.name]
        if game.name in table.lacking_python:
            why += ["run `twistedgames browser-python`, and save again"]
        elif game.name not in json.decode(table.by_path["/scenes.json"].body) and not why:
            why += [_NO_SCENE if game.share_source else "the game does not set share_source=True"]
        return [f"This is the plain view: {cause}." for cause in why]

    def getResourceFor(self, request: Any) -> Any:
        resource = super().getResourceFor(request)
        host = (request.getHeader(b"Host") or b"").decode(errors="replace")
        # Any site can give a name of its own to this machine's loopback address.
        return _Elsewhere() if self._loopback and not is_loopback(host) else resource

    def _serve(self, table: Files, game: str = "") -> None:
        server, origins, by_path = self._server, self.origins, table.by_path
        for entry in (files(__package__) / "static").iterdir():
            if kind := TYPES.get(PurePath(entry.name).suffix):
                by_path[f"/dev/{entry.name}"] = File.of(entry.read_bytes(), kind)
        client = by_path["/index.html"]
        framed = client.body.replace(b'src="main.js"', b'src="dev/seat.js"')
        by_path["/seat.html"] = File.of(framed, client.content_type)
        by_path["/"] = by_path["/dev/page.html"]
        by_path["/dev/game.txt"] = File.of(game.encode(), "text/plain")
        # A seat's frame decides for itself when to load again.
        by_path["/edition.txt"] = File.of(b"dev", by_path["/edition.txt"].content_type)
        self.resource = root = WebSite(server, table, origins).root
        sockets = {
            b"ws": lambda: self._network.wrap(server.clock, MessageSocket(server, origins)),
            b"controls": lambda: ControlSocket(self._controls, origins),
        }
        for path, build in sockets.items():
            root.putChild(path, WebSocketResource(build))


def is_loopback(host: str) -> bool:
    """`host` is as in a URL, perhaps with a port."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False


class _Framing(Origins):
    def content_security_policy(self) -> str:
        rules = super().content_security_policy().split("; ")
        kept = [rule for rule in rules if not rule.startswith("frame-")]
        return "; ".join([*kept, "frame-ancestors 'self'", "frame-src 'self'"])


class _Elsewhere(Page):
    def body(self, request: Any) -> bytes:
        return refuse(request, HTTPStatus.FORBIDDEN, "Ask for localhost, or give --interface.")
