"""A game that is loaded from its file, while its author is still writing it."""

import sys
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from zlib import crc32

from twistedgames.api import AnyGame, Game

LOOSE_PREFIX = "twistedgames_file_"


def games_in(path: Path) -> list[AnyGame]:
    """Every `Game` at the file's top level. It raises whatever the file does."""
    found = (value for value in vars(import_file(path)).values() if isinstance(value, Game))
    if not (games := list(dict.fromkeys(found))):
        raise LookupError("it defines no Game at its top level")
    return games


def import_file(path: Path) -> ModuleType:
    """As a part of its package if it is in one. Either way it can import its neighbours."""
    path = path.resolve()
    if not path.is_file():
        raise FileNotFoundError(f"there is no file {path}")
    root = path.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    if root == path.parent:
        return _import_loose(path)
    name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
    module = import_module(name)
    if Path(module.__file__ or "").resolve() != path:
        raise ImportError(f"the module name {name} is taken by {module.__file__}")
    return module


def _import_loose(path: Path) -> ModuleType:
    # A name of our own, and the end of the path: a file called queue.py must shadow nothing.
    name = f"{LOOSE_PREFIX}{crc32(bytes(path)):x}"
    if name in sys.modules:
        return sys.modules[name]
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    loader = SourceFileLoader(name, str(path))
    spec = spec_from_loader(name, loader)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    try:
        loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module
