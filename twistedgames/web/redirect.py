"""The answer to a browser that has come to the game port."""

import re

from twistedgames.web.addresses import PageAddresses

_HOST = re.compile(rb"^host: *(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?\r?$", re.I | re.M)
_NO_PAGE = b"This is a game server's port for programs. Its browser client is switched off.\n"


def redirect(pages: PageAddresses | None, head: bytes, peer: str) -> bytes:
    """To the page at the host that was typed, which may be a router in front of us."""
    if pages is None:
        return _response(b"404 Not Found", _NO_PAGE)
    host = _HOST.search(head)
    page = (pages.at((host[1] or host[2]).decode()) if host else pages.for_player(peer)).encode()
    return _response(b"307 Temporary Redirect\r\nLocation: " + page, page + b"\n")


def _response(status: bytes, body: bytes) -> bytes:
    fields = b"Content-Type: text/plain\r\nContent-Length: %d\r\nConnection: close" % len(body)
    return b"HTTP/1.1 %s\r\n%s\r\n\r\n%s" % (status, fields, body)
