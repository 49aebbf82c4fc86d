"""Readers of a setting's value, which is text from a flag or any TOML value from the file."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path
from urllib.parse import urlsplit

from twistedgames.catalog import Catalog
from twistedgames.classic import DEFAULT_PORTS as CLASSIC_PORTS
from twistedgames.server.access.admission import MAX_PASSWORD
from twistedgames.web.origins import origin_of
from twistedgames.wire.text import clean


class Expected(Exception):
    """Its words complete "--flag takes ..."."""


installed_games = cache(Catalog.installed)


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise Expected("some text")
    return value.strip()


def line(most: int) -> Callable[[object], str]:
    """Text that players will see."""

    def read(value: object) -> str:
        if not isinstance(value, str) or not 0 < len(shown := clean(value)) <= most:
            raise Expected(f"1 to {most} visible characters")
        return shown

    return read


def one_of(*words: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (word := str(value).strip().lower()) not in words:
            raise Expected(f"{', '.join(words[:-1])} or {words[-1]}")
        return word

    return read


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise Expected("true or false")
    return value


def port(value: object) -> int:
    digits = str(value).strip()
    if not (digits.isascii() and digits.isdigit() and len(digits) <= 5 and int(digits) <= 65535):
        raise Expected("a number from 0 to 65535")
    return int(digits)


def port_or_off(value: object) -> int | None:
    if value is False or str(value).strip().lower() == "off":
        return None
    try:
        return port(value)
    except Expected as expected:
        raise Expected(f"{expected} or off") from None


def classic_door(value: object) -> tuple[str, int | None]:
    name, colon, number = (part.strip() for part in str(value).lower().partition(":"))
    with suppress(Expected):
        if name in CLASSIC_PORTS or (name == "all" and not colon):
            return name, port(number) if colon else None
    raise Expected(f"all, or one of {', '.join(CLASSIC_PORTS)} with an optional :PORT")


def interface(value: object) -> str:
    address = str(value).strip().strip("[]")
    try:
        return str(ip_address("127.0.0.1" if address.lower() == "localhost" else address))
    except ValueError:
        raise Expected("an IP address") from None


def host(value: object) -> str:
    name = str(value).strip().strip("[]")
    with suppress(ValueError):
        return str(ip_address(name))
    with suppress(ValueError):
        if not set(name) & set(":/?#"):
            return origin_of(f"http://{name}").removeprefix("http://")
    raise Expected("a host's name or an IP address, without a port")


def network(value: object) -> IPv4Network | IPv6Network:
    try:
        return ip_network(str(value).strip(), strict=False)
    except ValueError:
        raise Expected("an IP address, or a network such as 10.0.0.0/8") from None


def path(value: object) -> Path:
    """A relative one starts at the working directory for a flag, and beside the file for a key."""
    try:
        return Path(text(value)).expanduser()
    except (Expected, RuntimeError):
        raise Expected("a path") from None


def page(value: object) -> str:
    return f"{_origin(value)}{urlsplit(str(value).strip()).path.rstrip('/')}/"


def origins(value: object) -> tuple[str, ...]:
    urls = value if isinstance(value, list) else str(value).replace(",", " ").split()
    return tuple(map(_origin, urls))


def _origin(value: object) -> str:
    try:
        return origin_of(str(value))
    except ValueError:
        raise Expected("an address such as https://games.example.org") from None


def line_or_none(most: int) -> Callable[[object], str | None]:
    return lambda value: None if value == "" else line(most)(value)


def password(value: object) -> str | None:
    if not isinstance(value, str) or len(value) > MAX_PASSWORD or value.isspace():
        raise Expected(f"up to {MAX_PASSWORD} characters, in quotes")
    return value or None


def games(value: object) -> tuple[str, ...]:
    given = value if isinstance(value, list) else str(value).replace(",", " ").split()
    if not given:
        raise Expected("one or more games")
    return tuple(str(name).strip().lower() for name in given)
