"""Settings from the flags and the config file."""

import math
import re
import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import field, fields_dict, frozen

from twistedgames.api import AnyGame
from twistedgames.daemon.config.settings import (
    SECRETS,
    SETTINGS,
    BadConfig,
    Setting,
    Settings,
    spelt,
)
from twistedgames.daemon.config.values import Expected, installed_games
from twistedgames.server.limits import Limits
from twistedgames.wire.errors import Refusal
from twistedgames.wire.options import change_options, describe_game

if TYPE_CHECKING:  # It needs the `tls` extra.
    from twistedgames.daemon.config.certificate import Certificate

MAX_FILE_BYTES = 1024 * 1024


@frozen
class Config:
    """Where settings come from. Flags win over the file."""

    flags: Mapping[str, Any] = field(factory=dict, repr=False)
    file: Path | None = None

    def load(self) -> Settings:
        if self.file is None:
            return _settle(dict(self.flags))
        try:
            return _settle({**_read_file(self.file), **self.flags})
        except BadConfig as error:
            raise BadConfig(f"{self.file}: {error}") from None


def read_setting(setting: Setting, label: str, given: object, folder: Path) -> object:
    def read(value: object) -> object:
        result = _read(setting.read, label, value, quote=label.lstrip("-") not in SECRETS)
        # Absolute, because twistd changes directory when it daemonises.
        return folder / result if isinstance(result, Path) else result

    if setting.many:
        return tuple(map(read, given if isinstance(given, list) else [given]))
    return read(given)


def _read(read: Callable[[object], object], label: str, value: object, *, quote: bool) -> object:
    try:
        return read(value)
    except Expected as expected:
        raise BadConfig(f"{label} takes {expected}" + f", not {value!r}" * quote) from None


def _settle(chosen: dict[str, Any]) -> Settings:
    """Check what depends on more than one setting."""
    if chosen.keys() & {"games", "defaults"}:
        games = {game.name: game for game in installed_games(files=chosen.get("game_file", ()))}
        if unknown := set(chosen.get("games", ())) - games.keys():
            raise BadConfig(f"games takes one or more of {', '.join(games)}, not {min(unknown)!r}")
        chosen["defaults"] = _defaults(chosen.get("defaults", {}), games)
    settings = Settings(**chosen)
    secure = settings.tls_port is not None or settings.web_tls_port is not None
    if settings.tls_certificate is None and (secure or settings.tls_key):
        raise BadConfig("tls-port, web-tls-port and tls-key need a tls-certificate")
    if settings.tls_certificate is not None and not secure:
        raise BadConfig("tls-certificate needs a tls-port or a web-tls-port")
    return settings


def _read_file(path: Path) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in _entries(_parse(path), [*SETTINGS, "limits", "defaults"]):
        if name == "limits":
            found[name] = _limits(value)
        elif name == "defaults":
            found[name] = value
        else:
            found[name] = read_setting(SETTINGS[name], spelt(name), value, path.parent)
    return found


def _parse(path: Path) -> dict[str, Any]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
        if len(text) > MAX_FILE_BYTES:
            raise BadConfig(f"a config file has at most {MAX_FILE_BYTES} characters")
        return tomllib.loads(text)
    except OSError as error:
        raise BadConfig(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise BadConfig(f"byte {error.start} is not UTF-8: save the file as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise BadConfig(f"{_culprit(text, error)}not TOML: {error}{_advice(error)}") from None


def _culprit(text: str, error: Exception) -> str:
    """The key on the line that tomllib complains of, but never its value."""
    at = re.search(r"at line (\d+)", str(error))
    line = text.rstrip().split("\n")[int(at[1]) - 1 if at else -1 :][:1]
    key = line and re.match(r"\s*([\w.-]+)\s*=", line[0])
    return f"{key[1]}: " if key else ""


def _advice(error: Exception) -> str:
    if "Invalid value" in str(error):
        return '; text goes in "straight quotes"'
    if "Unescaped" in str(error) or "hex value" in str(error):
        return "; a Windows path goes in 'single quotes'"
    return ""


def _entries(table: object, known: Collection[str], within: str = "") -> Iterator[tuple[str, Any]]:
    """A table's values by known name, in whichever case, and with - or _, the key is written."""
    if not isinstance(table, dict):
        raise BadConfig(f"{within} takes a table, under [{within}], not {table!r}")
    names = {spelt(name).lower(): name for name in known}
    seen = set()
    for key, value in table.items():
        word = spelt(key.strip().lower())
        label = f"{within}.{key}" if within else key
        if word not in names:
            raise BadConfig(f"there is no key {label!r}; {_hint(word, names, within)}")
        if word in seen:
            raise BadConfig(f"{label} is given twice")
        seen.add(word)
        yield names[word], value


def _hint(word: str, names: Collection[str], within: str) -> str:
    if within and word in map(spelt, SETTINGS):
        return f"{word} belongs above the first [table]"
    if not within and word in map(spelt, fields_dict(Limits)):
        return f"{word} belongs under [limits]"
    if close := get_close_matches(word, names, 1):
        return f"did you mean {close[0]}?"
    return f"expected one of: {', '.join(names)}" if names else "expected none"


def _limits(table: object) -> Limits:
    declared = fields_dict(Limits)
    chosen: dict[str, Any] = {}
    for name, value in _entries(table, declared, "limits"):
        limit = declared[name]
        read = partial(_number, whole=limit.type is int, least=limit.metadata.get("least"))
        chosen[name] = _read(read, f"limits.{spelt(name)}", value, quote=True)
    return Limits(**chosen)


def _number(value: Any, *, whole: bool, least: int | None) -> object:
    if isinstance(value, str):
        with suppress(ValueError):
            value = int(value) if whole else float(value)
    kinds = (int,) if whole else (int, float)
    floor = math.ulp(0) if least is None else least
    if type(value) not in kinds or not floor <= value <= 2**53:
        bound = "above 0" if least is None else f"from {least}"
        raise Expected(f"a {'whole ' * whole}number {bound}")
    return value


def _defaults(table: object, games: Mapping[str, AnyGame]) -> dict[str, dict[str, Any]]:
    defaults: dict[str, dict[str, Any]] = {}
    for name, options in _entries(table, games, "defaults"):
        standard = games[name].options()
        known = [option.name for option in describe_game(games[name]).options]
        defaults[name] = dict(_entries(options, known, f"defaults.{name}"))
        try:
            change_options(standard, defaults[name])
        except Refusal as refusal:
            key = ".".join(filter(None, ("defaults", name, refusal.field)))
            raise BadConfig(f"{key}: {refusal}") from None
    return defaults


def load_certificate(settings: Settings) -> "Certificate | None":
    if settings.tls_certificate is None:
        return None
    try:
        from twistedgames.daemon.config.certificate import Certificate
    except ImportError:
        raise BadConfig("tls-certificate needs `pip install twistedgames[tls]`") from None
    return Certificate(settings.tls_certificate, settings.tls_key)
