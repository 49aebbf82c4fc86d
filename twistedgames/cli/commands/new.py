"""`twistedgames new`: a small game that already plays, as a package or as one file."""

import keyword
import re
import shutil
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from importlib.metadata import distributions, packages_distributions
from importlib.resources import files
from pathlib import Path
from string import Template

from twistedgames.catalog import Catalog

_TEMPLATES = files("twistedgames.cli") / "templates"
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
_MEDIA = {"turns": (), "realtime": (".png", ".wav")}

_NEXT = """\
Wrote {name}, {what}. Its rules are in {rules}.

Next:{install}
  twistedgames browser-python    # once, so that browsers can draw it
  twistedgames dev {game}
  twistedgames check {game}
  twistedgames-play {to_play} --host"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name", metavar="NAME", help="of the game and its package; NAME.py writes one file instead"
    )
    parser.add_argument(
        "--realtime",
        "--real-time",
        action="store_true",
        help="a real-time game for 2 to 4 (default: turn-based, for two)",
    )


def run(options: Namespace) -> int:
    typed = options.name.strip().lower()
    name, kind = typed.removesuffix(".py"), "realtime" if options.realtime else "turns"
    if (objection := _objection(name)) is not None:
        raise SystemExit(f"twistedgames: cannot call a game {options.name!r}: {objection}")
    try:
        (write if name == typed else write_file)(Path(typed), kind)
    except FileExistsError as error:
        there = error.filename
        raise SystemExit(f"twistedgames: {there} is here already, and was left alone") from None
    except OSError as error:
        raise SystemExit(f"twistedgames: cannot write {typed}: {error.strerror}") from None
    what = "a real-time game for 2 to 4" if options.realtime else "a turn-based game for two"
    if name == typed:
        rules, install = Path(name, "src", name, "rules.py"), f"\n  pip install -e ./{name}"
        how = {"rules": rules, "install": install, "to_play": name}
    else:
        how = {"rules": typed, "install": "", "to_play": f"--game-file {typed}"}
    print(_NEXT.format(name=name, game=typed, what=what, **how))
    return 0


def write(folder: Path, kind: str) -> None:
    """All of the package or none of it, into a folder that must not exist."""
    name = folder.name
    contents = {
        folder / target.format(name=name): _filled(source.format(kind=kind), name).encode()
        for source, target in _LAYOUT.items()
    }
    folder.mkdir()
    try:
        _create(contents | _media(folder / "src" / name / name, kind))
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def write_file(path: Path, kind: str) -> None:
    """The rules and the scene together, with any picture and sound beside them."""
    rules, scene = (_filled(f"{kind}-{part}.py", path.stem) for part in ("rules", "scene"))
    imports, _, body = scene[scene.index("from twistedgames_clients") :].partition("\n\n")
    place = rules.index("\n\n", rules.index("from twistedgames.api"))
    text = f"{rules[:place]}\n{imports}{rules[place:]}\n\n{body}"
    _create({path: text.encode()} | _media(path, kind))


def _filled(template: str, name: str) -> str:
    text = Template((_TEMPLATES / f"{template}.in").read_text("utf-8"))
    return text.substitute(name=name, title=name.replace("_", " ").capitalize())


def _media(beside: Path, kind: str) -> dict[Path, bytes]:
    return {
        beside.with_suffix(suffix): (_TEMPLATES / f"{kind}{suffix}").read_bytes()
        for suffix in _MEDIA[kind]
    }


def _create(contents: dict[Path, bytes]) -> None:
    """All or none, and over no file that exists."""
    with ExitStack() as undo:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                undo.callback(path.unlink)
                file.write(content)
        undo.pop_all()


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
