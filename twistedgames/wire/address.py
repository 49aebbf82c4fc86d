"""A daemon's address, as people type and read it."""

from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from attrs import frozen

from twistedgames.wire.requests import DEFAULT_PORT

DEFAULT_TLS_PORT = 7422
_TLS = "tls://"


@frozen
class Address:
    host: str
    port: int = DEFAULT_PORT
    tls: bool = False

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `HOST`, `HOST:PORT`, `[IPV6]:PORT` or a bare IPv6 address, or raise ValueError.

        Any of them may follow `tls://`.
        """
        text = text.strip()
        tls = text.lower().startswith(_TLS)
        place = text[len(_TLS) :].removesuffix("/") if tls else text
        usual = DEFAULT_TLS_PORT if tls else DEFAULT_PORT
        try:
            if place.count(":") > 1 and not place.startswith("["):
                return cls(str(ip_address(place)), usual, tls)
            parts = urlsplit(f"//{place}")
            if parts.hostname and parts.netloc == place and parts.port != 0 and " " not in place:
                return cls(parts.hostname, parts.port or usual, tls)
        except ValueError:
            pass
        raise ValueError(f"{text!r} is not HOST or HOST:PORT, with a port from 1 to 65535")

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{_TLS * self.tls}{host}:{self.port}"
