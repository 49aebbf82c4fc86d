"""A daemon's address, as people type and read it."""

from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from attrs import frozen

from twistedgames.wire.requests import DEFAULT_PORT


@frozen
class Address:
    host: str
    port: int = DEFAULT_PORT

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `HOST`, `HOST:PORT`, `[IPV6]:PORT` or a bare IPv6 address, or raise ValueError."""
        text = text.strip()
        try:
            if text.count(":") > 1 and not text.startswith("["):
                return cls(str(ip_address(text)))
            parts = urlsplit(f"//{text}")
            if parts.hostname and parts.netloc == text and parts.port != 0 and " " not in text:
                return cls(parts.hostname, parts.port or DEFAULT_PORT)
        except ValueError:
            pass
        raise ValueError(f"{text!r} is not HOST or HOST:PORT, with a port from 1 to 65535")

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
