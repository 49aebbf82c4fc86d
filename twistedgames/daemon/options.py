"""The flags of `twistd twistedgames`."""

import os
import socket
from ipaddress import ip_address
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from attrs import frozen
from platformdirs import user_data_path
from twisted.python import usage

from twistedgames.web.origins import origin_of
from twistedgames.wire.requests import DEFAULT_PORT
from twistedgames.wire.text import clean

MAX_SERVER_NAME = 64


@frozen(kw_only=True)
class Settings:
    interface: str
    """Empty for every address."""
    port: int
    web_port: int | None
    web_url: str | None = None
    web_origins: tuple[str, ...] = ()
    discovery_port: int | None
    name: str
    state_dir: Path
    log_level: str
    until_stdin_closes: bool


class Options(usage.Options):
    synopsis = "[options]"
    longdesc = "Hosts lobbies and matches of every installed game."

    optFlags: ClassVar[list[list[Any]]] = [
        ["until-stdin-closes", None, "Stop when standard input closes, as a child process should."],
    ]
    optParameters: ClassVar[list[list[Any]]] = [
        ["interface", None, None, "The address to listen on. [default: all, IPv4 and IPv6]"],
        ["port", None, DEFAULT_PORT, "TCP: the message stream. UDP: the fast lane and A2S."],
        ["web-port", None, 7480, "The browser client, or off."],
        ["web-url", None, None, "The browser client's address in room links, as behind a proxy."],
        ["web-origins", None, "", "Other sites whose pages may connect, separated by commas."],
        ["discovery-port", None, 7421, "UDP: hears clients' broadcasts, or off."],
        ["name", None, None, "Shown in server lists. [default: the host's name]"],
        ["state-dir", None, None, "Where the daemon keeps its files."],
        ["log-level", None, "info", "debug, info, warn or error."],
    ]

    settings: Settings

    def parseOptions(self, options: Any = None) -> None:
        # twistd would bury the cause under two screens of its own usage.
        try:
            super().parseOptions(options)  # type: ignore[no-untyped-call]
        except usage.UsageError as error:
            raise SystemExit(f"twistedgames: {error} (see twistd twistedgames --help)") from None

    def parseArgs(self, *arguments: str) -> None:
        if arguments:
            raise usage.UsageError(f"{arguments[0]!r} is not an option")

    def postOptions(self) -> None:
        self.settings = Settings(
            interface=_interface(self["interface"]),
            port=self._port("port"),
            web_port=self._port_or_off("web-port"),
            web_url=_web_url(self["web-url"]),
            web_origins=tuple(
                _origin("web-origins", url) for url in self["web-origins"].replace(",", " ").split()
            ),
            discovery_port=self._port_or_off("discovery-port"),
            name=_name(self["name"]),
            state_dir=_state_dir(self["state-dir"]),
            log_level=_log_level(self["log-level"]),
            until_stdin_closes=bool(self["until-stdin-closes"]),
        )

    def _port(self, flag: str, also: str = "") -> int:
        text = str(self[flag]).strip()
        if not (text.isascii() and text.isdigit() and len(text) <= 5 and int(text) <= 65535):
            raise usage.UsageError(f"--{flag} takes a number from 0 to 65535{also}, not {text!r}")
        return int(text)

    def _port_or_off(self, flag: str) -> int | None:
        return None if str(self[flag]).strip().lower() == "off" else self._port(flag, " or off")


def _interface(text: str | None) -> str:
    if text is None:
        return ""
    text = text.strip().strip("[]")
    try:
        return str(ip_address("127.0.0.1" if text.lower() == "localhost" else text))
    except ValueError:
        raise usage.UsageError(f"--interface takes an IP address, not {text!r}") from None


def _origin(flag: str, url: str) -> str:
    try:
        return origin_of(url)
    except ValueError as error:
        raise usage.UsageError(f"--{flag}: {error}") from None


def _web_url(url: str | None) -> str | None:
    return url and f"{_origin('web-url', url)}{urlsplit(url.strip()).path.rstrip('/')}/"


def _name(text: str | None) -> str:
    name = clean(socket.gethostname()[:MAX_SERVER_NAME] if text is None else text)
    if not 0 < len(name) <= MAX_SERVER_NAME:
        raise usage.UsageError(f"--name takes 1 to {MAX_SERVER_NAME} visible characters")
    return name


def _state_dir(text: str | None) -> Path:
    if text := text or os.environ.get("STATE_DIRECTORY", "").split(":")[0]:
        # Absolute, because twistd changes directory when it daemonises.
        return Path(text).expanduser().absolute()
    return user_data_path("twistedgames", appauthor=False)


def _log_level(text: str) -> str:
    if (level := text.strip().lower()) not in ("debug", "info", "warn", "error"):
        raise usage.UsageError(f"--log-level takes debug, info, warn or error, not {text!r}")
    return level
