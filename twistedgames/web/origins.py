"""Which pages may open our socket, and which sockets our page may open."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from websockets.datastructures import Headers

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[\w.-]+|[0-9a-f:.]+", re.ASCII)


def origin_of(url: str) -> str:
    """An address's origin as a browser spells it, or ValueError."""
    try:
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not _HOST.fullmatch(host) or parts.scheme not in _DEFAULT_PORTS or "@" in parts.netloc:
        raise ValueError(f"{url!r} is not an address such as https://games.example.org")
    suffix = "" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{suffix}"


def _policy_source(origin: str) -> str:
    """A policy cannot spell an IPv6 address or an underscore, so those get any host on the port."""
    return re.sub(r"(?<=//)(\[.*\]|[^:]*_[^:]*)", "*", origin)


class Origins:
    """The origin that a request was addressed to, and any others that the operator trusts."""

    def __init__(self, others: Iterable[str] = ()) -> None:
        self._others = sorted({origin_of(other) for other in others})
        self._node_pages: set[str] = set()
        self._node_sockets: list[str] = []

    def trust_nodes(self, pages: Iterable[str], sockets: Iterable[str]) -> None:
        """The origins of a cluster's pages, and its nodes' WebSocket addresses."""
        self._node_pages, self._node_sockets = set(pages), sorted(sockets)

    def admit(self, url: str, host: str) -> bool:
        """Is this address on the `Host` of the request, or on a trusted origin?"""
        try:
            origin = origin_of(url)
            # The scheme is the page's, because a proxy may have ended its TLS.
            scheme = origin.partition(":")[0]
            trusted = origin in self._others or origin in self._node_pages
            return trusted or origin == origin_of(f"{scheme}://{host}")
        except ValueError:
            return False

    def admit_socket(self, headers: Headers) -> bool:
        """Only a browser names an origin, and only a browser can be turned on us by a page."""
        host = ",".join(headers.get_all("Host"))
        return all(self.admit(page, host) for page in headers.get_all("Origin"))

    def content_security_policy(self) -> str:
        nodes = (origin_of(url.replace("ws", "http", 1)) for url in self._node_sockets)
        # The page asks for `/healthz` before it opens a socket.
        pages = dict.fromkeys(map(_policy_source, [*self._others, *nodes]))
        sockets = [page.replace("http", "ws", 1) for page in pages]
        return "; ".join(
            [
                "default-src 'none'",
                *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "font", "media")),
                " ".join(["connect-src 'self'", *sockets, *pages]),
                "base-uri 'none'",
                "form-action 'none'",
                "frame-ancestors 'none'",
                # No string may become markup or script, whatever a scene does with a name.
                "require-trusted-types-for 'script'",
            ]
        )
