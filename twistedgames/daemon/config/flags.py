"""The flags of `twistd twistedgames`, made from the declarations in `settings`."""

from pathlib import Path
from typing import Any, ClassVar

from attrs import fields_dict
from twisted.python import usage

from twistedgames.daemon.config import values
from twistedgames.daemon.config.settings import SETTINGS, BadConfig, Settings, spelt
from twistedgames.daemon.config.sources import Config, read_setting

_FLAGS = {spelt(name): name for name, setting in SETTINGS.items() if setting.flag}
_SWITCHES = [flag for flag, name in _FLAGS.items() if SETTINGS[name].read is values.switch]


def _help(name: str) -> str:
    default = fields_dict(Settings)[name].default
    plain = default and isinstance(default, int | str)
    notes = [f"[default: {default}]"] * bool(plain) + ["Repeatable."] * SETTINGS[name].many
    return " ".join([SETTINGS[name].help, *notes])


class Options(usage.Options):
    synopsis = "[options]"
    longdesc = "Hosts lobbies and matches of every installed game."

    optFlags: ClassVar[list[list[Any]]] = [[flag, None, _help(_FLAGS[flag])] for flag in _SWITCHES]
    optParameters: ClassVar[list[list[Any]]] = [
        ["config", None, None, "A TOML file with these names, and more. Flags win."],
        *([flag, None, None, _help(n)] for flag, n in _FLAGS.items() if flag not in _SWITCHES),
    ]

    config: Config
    settings: Settings

    def __setitem__(self, flag: str, value: Any) -> None:
        if flag in _FLAGS and SETTINGS[_FLAGS[flag]].many and value is not None:
            value = [*(self.get(flag) or ()), value]
        super().__setitem__(flag, value)

    def parseOptions(self, options: Any = None) -> None:
        # twistd would bury the cause under two screens of its own usage.
        try:
            super().parseOptions(options)  # type: ignore[no-untyped-call]
        except usage.UsageError as error:
            raise SystemExit(f"twistedgames: {error} (see twistd twistedgames --help)") from None
        except BadConfig as error:
            raise SystemExit(f"twistedgames: {error}") from None

    def parseArgs(self, *arguments: str) -> None:
        if arguments:
            raise usage.UsageError(f"{arguments[0]!r} is not an option")

    def postOptions(self) -> None:
        flags: dict[str, object] = {}
        for flag, name in _FLAGS.items():
            given = (bool(self[flag]) or None) if flag in _SWITCHES else self[flag]
            if given is not None:
                flags[name] = read_setting(SETTINGS[name], f"--{flag}", given, Path.cwd())
        file = self["config"]
        self.config = Config(flags, None if file is None else Path(file).expanduser().absolute())
        self.settings = self.config.load()
