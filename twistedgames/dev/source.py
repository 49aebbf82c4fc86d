"""A game's files: noticing that one was saved, and importing them afresh."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import invalidate_caches
from importlib.metadata import entry_points
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path

import twistedgames
from twistedgames.api import AnyGame
from twistedgames.catalog import ENTRY_POINT_GROUP, Catalog
from twistedgames.engine.game_file import games_in
from twistedgames.engine.vetting import Unfit
from twistedgames.web.files import TYPES

MAX_WATCHED = 1000
_SUFFIXES = {".py", ".jpeg", *TYPES}
_ENGINE = Path(twistedgames.__file__).resolve().parent


class Source:
    def __init__(self, name_or_file: str) -> None:
        """Raises `LookupError` if there is no such game. One that is only broken may be mended."""
        typed = name_or_file.strip()
        self.files = [Path(typed).expanduser()] if typed.lower().endswith(".py") else []
        """As `--game-file` would have them."""
        self._points = entry_points(group=ENTRY_POINT_GROUP, name=typed.lower())
        self._home = (self.files[0] if self.files else self._installed_file(typed)).resolve()
        if not self._home.is_file():
            raise LookupError(f"there is no file {typed}")
        self._package = _package_of(self._home)
        self._not_its_own = set(sys.modules)
        self._watched: list[Path] = []
        self._loaded = self._seen = self._stamps()

    def saved(self) -> bool:
        """Whether a file has changed since `load`, and has stayed so since the last call."""
        before, self._seen = self._seen, self._stamps()
        return before == self._seen != self._loaded

    def load(self) -> tuple[Catalog, AnyGame]:
        """It raises whatever the game's files do."""
        self._watched = list(islice(self._find_files(), MAX_WATCHED))
        self._loaded = self._stamps()
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if file and self._owns(name, file):
                del sys.modules[name]
        invalidate_caches()
        # The catalog would keep an exception's traceback to itself.
        game = games_in(self.files[0])[-1] if self.files else next(iter(self._points)).load()
        catalog = Catalog.installed(files=self.files)
        for bad in catalog.rejected:
            if bad.package in map(str, self.files) or bad.entry_point in self._points.names:
                raise Unfit(f"The daemon would reject this game: {bad.cause}.")
        return catalog, game

    def _installed_file(self, name: str) -> Path:
        """Without importing the game, which may be broken."""
        for point in self._points:
            top, *rest = point.module.split(".")
            if (spec := find_spec(top)) is not None:
                folders = spec.submodule_search_locations or ()
                paths = [Path(folder, *rest) for folder in folders]
                files = [each for p in paths for each in (p / "__init__.py", p.with_suffix(".py"))]
                return next(filter(Path.is_file, files), Path(spec.origin or ""))
        known = ", ".join(sorted(entry_points(group=ENTRY_POINT_GROUP).names))
        raise LookupError(f"there is no game {name!r}; there are: {known}")

    def _owns(self, name: str, file: str) -> bool:
        if name in self._not_its_own and not name.startswith("twistedgames.games"):
            return False
        path = Path(file).resolve()
        if self._package is not None:
            return path.is_relative_to(self._package)
        # A neighbour is imported by its own name. A venv in the same folder holds none.
        neighbour = self._home.parent / name.partition(".")[0]
        beside = path == neighbour.with_suffix(".py") or path.is_relative_to(neighbour)
        return path == self._home or (beside and bool(self.files) and neighbour != _ENGINE)

    def _find_files(self) -> Iterable[Path]:
        folder = self._package or self._home.parent
        patterns = ["**/*"] if self._package else ["*", "[!.]*/*"] if self.files else []
        found = chain.from_iterable(map(folder.glob, patterns))
        return chain([self._home], (path for path in found if path.suffix.lower() in _SUFFIXES))

    def _stamps(self) -> dict[Path, tuple[int, int]]:
        stamps = {}
        for path in self._watched:
            # Some editors remove a file before they write it.
            with suppress(OSError):
                status = path.stat()
                stamps[path] = status.st_mtime_ns, status.st_size
        return stamps


def _package_of(file: Path) -> Path | None:
    """The outermost that holds the file and not the engine."""
    package = None
    for folder in file.parents:
        if folder == _ENGINE or not (folder / "__init__.py").is_file():
            break
        package = folder
    return package
