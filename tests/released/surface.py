"""What outsiders may import and type, as plain data.

To record a release:  python -m tests.released.surface
"""

import inspect
import json
import re
from argparse import ArgumentParser, _SubParsersAction
from enum import Enum
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from twisted.plugins.twistedgames_plugin import twistedgames as plugin

from twistedgames import __version__, cli
from twistedgames_clients import main as play

RECORDS = Path(__file__).parent

# None stands for the module's `__all__`, or else for the classes that it defines.
MODULES = {
    "twistedgames.api": None,
    "twistedgames.catalog": ["Catalog"],
    "twistedgames.client": None,
    "twistedgames.replay_file": ["BadReplay", "Recording", "load"],
    "twistedgames.testing": None,
    "twistedgames.wire.replies": None,
    "twistedgames.wire.requests": None,
    "twistedgames_clients.scene": None,
}
# The docs promise only these members of these classes, and all of any other.
ONLY = {
    "Catalog": "__init__ installed",
    "Client": "__init__ start stop send subscribe status trouble key welcome games rooms room match"
    " quality",
    "MemoryNetwork": "",
    "Playing": "view step seat names ask waiting seconds_left over realtime act steer frame",
    "Quality": "round_trip loss transport corrections",
    "Recording": "game record names replay",
    "Weather": "",
    "World": "",
}


def surface():
    """Maps each public name, command and flag to its parameters, or to None if it has none."""
    return dict(sorted({**_python(), **_commands()}.items()))


def _python():
    found = {}
    for path, names in MODULES.items():
        module = import_module(path)
        for name in names or getattr(module, "__all__", None) or _classes(module):
            found |= _describe(f"{path}.{name}", getattr(module, name))
    return found


def _classes(module):
    classes = inspect.getmembers(module, inspect.isclass)
    return [name for name, each in classes if each.__module__ == module.__name__]


def _describe(path, value):
    found = {path: _parameters(value) if inspect.isroutine(value) else None}
    if inspect.ismodule(value):
        members = [name for name, each in vars(value).items() if name.isupper() or _ours(each)]
    elif inspect.isclass(value) and _ours(value):
        members = _members(value)
    else:
        return found
    for name in members:
        if name == "__init__":
            found[path] = _parameters(value)
        elif not name.startswith("_"):
            member = getattr(value, name, None)
            found[f"{path}.{name}"] = _parameters(member) if inspect.isroutine(member) else None
    return found


def _ours(value):
    return getattr(value, "__module__", "").startswith("twistedgames")


def _members(cls):
    names = set(cls.__members__) if issubclass(cls, Enum) else {"__init__"}
    for base in filter(_ours, cls.__mro__):
        names.update(vars(base))
        made = getattr(vars(base).get("__init__"), "__code__", None)
        if made and Path(made.co_filename).is_file():
            names.update(re.findall(r"self\.(\w+)(?::.+)? = ", inspect.getsource(made)))
    if issubclass(cls, Exception | Enum) or getattr(cls, "_is_protocol", False):
        names.discard("__init__")
    return names & set(ONLY[cls.__name__].split()) if cls.__name__ in ONLY else names


def _parameters(function):
    """As in a `def`, without annotations. A default that is no literal reads `...`."""
    signature = inspect.signature(function)
    plain = [
        each.replace(annotation=each.empty, default=_literal(each.default))
        for each in signature.parameters.values()
    ]
    return str(inspect.Signature(plain)).replace("Ellipsis", "...")


def _literal(default):
    plain = default is inspect.Parameter.empty or type(default) in (bool, int, float, str)
    return default if plain or default is None else ...


def _commands():
    found = _arguments("twistedgames-play", _parser_of(play.main, []))
    for name in cli.COMMANDS:
        found |= _arguments("twistedgames", _parser_of(cli.main, [name]), only=name)
    for flag in plugin.options().longOpt:
        takes = "(value, /)" if flag.endswith("=") else "()"
        found[f"twistd twistedgames --{flag.rstrip('=')}"] = takes
    return found


def _parser_of(main, arguments):
    class Built(Exception):
        pass

    def stop(parser, *_):
        raise Built(parser)

    with patch.object(ArgumentParser, "parse_args", stop):
        try:
            main(arguments)
        except Built as built:
            return built.args[0]


def _arguments(command, parser, only=None):
    """A command's positional arguments, and a flag's value, are written as parameters."""
    found, positional = {}, []
    for action in parser._actions:
        if isinstance(action, _SubParsersAction):
            for name in [only] if only else action.choices:
                found |= _arguments(f"{command} {name}", action.choices[name])
            continue
        for flag in set(action.option_strings) - {"-h", "--help"}:
            takes = {0: "()", "?": "(value=..., /)"}.get(action.nargs, "(value, /)")
            found[f"{command} {flag}"] = takes
            found |= {f"{command} {flag} {choice}": None for choice in action.choices or ()}
        if not action.option_strings:
            positional.append(action.dest + "=..." * (action.nargs in ("?", "*")))
    return {command: f"({', '.join(positional)})", **found}


if __name__ == "__main__":
    (RECORDS / f"{__version__}.json").write_text(json.dumps(surface(), indent=0) + "\n")
