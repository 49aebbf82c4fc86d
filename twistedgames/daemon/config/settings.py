"""What an operator may choose.

One declaration makes a flag, its help and its key in the config file. docs/config.md lists them.
"""

import os
import socket
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from attrs import Factory, asdict, frozen
from platformdirs import user_data_path

from twistedgames.daemon.config import values
from twistedgames.server.access.addresses import LOOPBACK, Network
from twistedgames.server.limits import Limits
from twistedgames.wire.a2s import DISCOVERY_PORT
from twistedgames.wire.requests import DEFAULT_PORT
from twistedgames.wire.text import clean

MAX_SERVER_NAME = 64
MAX_MOTD = 500
# Their values appear in no log line, error or listing.
SECRETS = ("password", "database")


class BadConfig(Exception):
    """It names the file, the key and what was expected."""


@frozen
class Setting:
    read: Callable[[object], object]
    """Raises `values.Expected`. With `values.switch`, the flag takes no value."""
    help: str
    many: bool = False
    """The flag may be repeated and the key may be a list. The setting is a tuple."""
    live: bool = False
    """A reload changes it."""
    flag: bool = True


def default_state_dir() -> Path:
    if systemds := os.environ.get("STATE_DIRECTORY", "").split(":")[0]:
        return Path(systemds)
    return user_data_path("twistedgames", appauthor=False)


def _host_name() -> str:
    return clean(socket.gethostname()[:MAX_SERVER_NAME]) or "twistedgames"


@frozen(kw_only=True, repr=False)
class Settings:
    interface: Annotated[
        str, Setting(values.interface, "The address to listen on. [default: all, IPv4 and IPv6]")
    ] = ""
    port: Annotated[
        int, Setting(values.port, "TCP: the message stream. UDP: the fast lane and A2S.")
    ] = DEFAULT_PORT
    web_port: Annotated[int | None, Setting(values.port_or_off, "The browser client, or off.")] = (
        7480
    )
    web_url: Annotated[
        str | None,
        Setting(values.page, "The browser client's address in room links, as behind a proxy."),
    ] = None
    web_origins: Annotated[
        tuple[str, ...],
        Setting(values.origins, "Other sites whose pages may connect, separated by commas."),
    ] = ()
    discovery_port: Annotated[
        int | None, Setting(values.port_or_off, "UDP: hears clients' broadcasts, or off.")
    ] = DISCOVERY_PORT
    metrics_port: Annotated[
        int | None, Setting(values.port_or_off, "Prometheus text at /metrics. [default: off]")
    ] = None
    listen: Annotated[
        tuple[str, ...],
        Setting(values.text, "A further message stream, on a Twisted endpoint.", many=True),
    ] = ()
    classic: Annotated[
        tuple[tuple[str, int | None], ...],
        Setting(
            values.classic_door,
            "NAME[:PORT]: a door for classic pong, shooter, nimmt or tictactoe, or all.",
            many=True,
        ),
    ] = ()
    tls_port: Annotated[
        int | None,
        Setting(values.port_or_off, "The message stream under TLS. Clients assume 7422."),
    ] = None
    web_tls_port: Annotated[
        int | None, Setting(values.port_or_off, "The browser client under HTTPS.")
    ] = None
    tls_certificate: Annotated[
        Path | None, Setting(values.path, "A PEM file of the certificate and its chain.")
    ] = None
    tls_key: Annotated[
        Path | None, Setting(values.path, "Its key. [default: in the certificate's file]")
    ] = None
    proxy: Annotated[
        tuple[Network, ...],
        Setting(
            values.network, "A proxy whose forwarded addresses are believed.", many=True, live=True
        ),
    ] = ()
    exempt: Annotated[
        tuple[Network, ...],
        Setting(
            values.network,
            "A network that is spared the limits by address. [default: loopback]",
            many=True,
            live=True,
        ),
    ] = LOOPBACK
    game_file: Annotated[
        tuple[Path, ...],
        Setting(values.path, "A game's .py file, to host without installing.", many=True),
    ] = ()
    games: Annotated[
        tuple[str, ...],
        Setting(values.games, "The games on offer, separated by commas. [default: all]", live=True),
    ] = ()
    motd: Annotated[
        str | None, Setting(values.line_or_none(MAX_MOTD), "A welcome message.", live=True)
    ] = None
    log_chat: Annotated[
        bool, Setting(values.switch, "Write the players' chat to the log. They are told of it.")
    ] = False
    password: Annotated[
        str | None,
        Setting(values.password, "No flag, since `ps` shows flags to all.", live=True, flag=False),
    ] = None
    name: Annotated[
        str,
        Setting(
            values.line(MAX_SERVER_NAME),
            "Shown in server lists. [default: the host's name]",
            live=True,
        ),
    ] = Factory(_host_name)
    state_dir: Annotated[Path, Setting(values.path, "Where the daemon keeps its files.")] = Factory(
        default_state_dir
    )
    database: Annotated[
        str | None,
        Setting(values.text, "A database's URL. [default: SQLite in the state directory]"),
    ] = None
    advertise: Annotated[
        str | None,
        Setting(
            values.host,
            "Where other nodes send players to reach this one. "
            "[default: --interface, else the host's name]",
        ),
    ] = None
    advertise_url: Annotated[
        str | None,
        Setting(values.page, "The same for browsers, if a proxy is in front of this node."),
    ] = None
    log_level: Annotated[
        str,
        Setting(
            values.one_of("debug", "info", "warn", "error"),
            "debug, info, warn or error.",
            live=True,
        ),
    ] = "info"
    log_format: Annotated[
        str | None,
        Setting(values.one_of("text", "json"), "text or json. [default: text]", live=True),
    ] = None
    until_stdin_closes: Annotated[
        bool, Setting(values.switch, "Stop when standard input closes, as a child process should.")
    ] = False

    # The config file's tables.
    limits: Limits = Factory(Limits)
    defaults: Mapping[str, Mapping[str, Any]] = Factory(dict)
    """By game, the options that a new room starts with."""


SETTINGS: dict[str, Setting] = {
    name: hint.__metadata__[0]
    for name, hint in get_type_hints(Settings, include_extras=True).items()
    if hasattr(hint, "__metadata__")
}


def spelt(name: str) -> str:
    """A setting's name as operators write it."""
    return name.replace("_", "-")


def differences(old: Settings, new: Settings) -> dict[str, object]:
    """The new values, by their names in the config file."""
    before, after = _flat(old), _flat(new)
    names = sorted(before.keys() | after.keys())
    return {name: after.get(name) for name in names if before.get(name) != after.get(name)}


def _flat(settings: Settings) -> dict[str, object]:
    flat = {spelt(name): getattr(settings, name) for name in SETTINGS}
    flat |= {f"limits.{spelt(name)}": limit for name, limit in asdict(settings.limits).items()}
    for game, options in settings.defaults.items():
        flat |= {f"defaults.{game}.{name}": value for name, value in options.items()}
    return flat
