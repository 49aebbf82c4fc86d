"""`twistedgames new`: a small game that already plays, as a package."""

import keyword
import re
import shutil
import sys
from argparse import ArgumentParser, Namespace
from importlib.metadata import distributions, packages_distributions
from importlib.resources import files
from pathlib import Path
from string import Template

from twistedgames.catalog import Catalog

_NAME = re.compile(r"[a-z]([a-z0-9_]{0,30}[a-z0-9])?")
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")

# Where each template goes. The kind is "turns" or "realtime".
_LAYOUT = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "__init__.py": "src/{name}/__init__.py",
    "{kind}-rules.py": "src/{name}/rules.py",
    "{kind}-scene.py": "src/{name}/scene.py",
    "{kind}-test.py": "tests/test_rules.py",
}

_NEXT = """\
Wrote {name}, {what}. Its rules are in {rules}.

Next:
  pip install -e ./{name}
  twistedgames check {name}
  twistedgames-play {name} --host

Or host it without installing, and play at http://localhost:7480/
  twistd -n twistedgames --game-file {rules}"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="of the game, its package and its new folder")
    parser.add_argument(
        "--realtime",
        "--real-time",
        action="store_true",
        help="a real-time game for 2 to 4 (default: turn-based, for two)",
    )


def run(options: Namespace) -> int:
    name = options.name.strip().lower()
    if (objection := _objection(name)) is not None:
        raise SystemExit(f"twistedgames: cannot call a game {options.name!r}: {objection}")
    try:
        write(Path(name), "realtime" if options.realtime else "turns")
    except FileExistsError:
        raise SystemExit(f"twistedgames: {name} is here already, and was left alone") from None
    except OSError as error:
        raise SystemExit(f"twistedgames: cannot write {name}: {error.strerror}") from None
    what = "a real-time game for 2 to 4" if options.realtime else "a turn-based game for two"
    print(_NEXT.format(name=name, what=what, rules=Path(name, "src", name, "rules.py")))
    return 0


def write(folder: Path, kind: str) -> None:
    """All of the package or none of it, into a folder that must not exist."""
    name = folder.name
    folder.mkdir()
    try:
        for source, target in _LAYOUT.items():
            template = files(__package__) / "templates" / f"{source.format(kind=kind)}.in"
            text = Template(template.read_text("utf-8"))
            path = folder / target.format(name=name)
            path.parent.mkdir(parents=True, exist_ok=True)
            title = name.replace("_", " ").capitalize()
            path.write_text(text.substitute(name=name, title=title), "utf-8")
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _objection(name: str) -> str | None:
    if not _NAME.fullmatch(name):
        mended = "_".join(re.findall(r"[a-z0-9]+", name))
        rule = "a package's name has up to 32 letters, digits and _, and starts with a letter"
        return rule + (f". Try {mended}" if _NAME.fullmatch(mended) else "")
    if keyword.iskeyword(name):
        return "that is a Python keyword"
    if name in sys.stdlib_module_names or name in ("test", "tests"):
        return "Python uses that name for a module"
    if _WINDOWS_DEVICES.fullmatch(name):
        return "Windows allows no folder of that name"
    if Catalog.installed().find(name) is not None:
        return "a game of that name is installed"
    if name in packages_distributions() or any(distributions(name=name)):
        return "a package of that name is installed"
    return None
