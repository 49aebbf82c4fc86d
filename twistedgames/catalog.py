"""The games that are installed."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from traceback import TracebackException, extract_tb
from types import ModuleType
from typing import Self

from attrs import frozen

from twistedgames.api import AnyGame, Game
from twistedgames.engine.game_file import games_in, import_file
from twistedgames.engine.vetting import Unfit, vet
from twistedgames.wire import codec
from twistedgames.wire.options import describe_game

ENTRY_POINT_GROUP = "twistedgames.games"
_BUILT_IN = "twistedgames"
_Found = tuple[ModuleType, Iterable[object]]


@frozen
class Rejected:
    """An entry point that did not give a game. For a game's file, `package` is its path."""

    entry_point: str
    package: str
    cause: str


class Catalog:
    """Games by name and version. New matches use the newest version; replays name theirs."""

    def __init__(self, games: Iterable[AnyGame] = ()) -> None:
        self._versions: dict[str, dict[int, AnyGame]] = {}
        self._owners: dict[str, str] = {}
        self._files: set[str] = set()
        self._modules: dict[AnyGame, ModuleType] = {}
        self.rejected: list[Rejected] = []
        for game in games:
            self.add(game)

    @classmethod
    def installed(
        cls, points: Iterable[EntryPoint] | None = None, *, files: Iterable[Path] = ()
    ) -> Self:
        """Load every registered game. One that is broken costs the others nothing.

        A name belongs to the first that takes it: the built-in games, then `files`, and then
        the other packages in alphabetical order.
        """
        catalog = cls()
        points = entry_points(group=ENTRY_POINT_GROUP) if points is None else points
        ordered = sorted(points, key=_package)
        for point in ordered:
            if _package(point) == _BUILT_IN:
                catalog._load(point.name, _BUILT_IN, partial(_game_at, point))
        for path in files:
            catalog._files.add(str(path))
            catalog._load(path.stem, str(path), partial(_games_in_file, path))
        for point in ordered:
            if _package(point) != _BUILT_IN:
                catalog._load(point.name, _package(point), partial(_game_at, point))
        return catalog

    def add(self, game: AnyGame) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"expected a twistedgames.api.Game, got {type(game).__name__}")
        versions = self._versions.setdefault(game.name, {})
        if game.version in versions:
            raise ValueError(f"there is already a version {game.version} of {game.name}")
        versions[game.version] = game

    def find(self, name: str, version: int | None = None) -> AnyGame | None:
        versions = self._versions.get(name.strip().lower())
        if not versions:
            return None
        return versions.get(max(versions) if version is None else version)

    def module_of(self, game: AnyGame) -> ModuleType | None:
        """The one that it was loaded from, where its scene may be too."""
        return self._modules.get(game)

    def versions(self, name: str) -> list[int]:
        return sorted(self._versions.get(name, ()))

    def __iter__(self) -> Iterator[AnyGame]:
        """The newest version of each game, by name."""
        return (versions[max(versions)] for _, versions in sorted(self._versions.items()))

    def _load(self, label: str, package: str, load: Callable[[], _Found]) -> None:
        try:
            module, found = load()
            for game in [vet(each) for each in found]:
                codec.encode(describe_game(game))  # As each `welcome` will.
                owner = self._owners.setdefault(game.name, package)
                # A file may be installed as well, or import a game to build on.
                if self._files & {owner, package} and self.find(game.name, game.version) is game:
                    continue
                if owner != package:
                    raise Unfit(f"the name {game.name} is taken by {owner}")
                self.add(game)
                self._modules[game] = module
        except BaseException as error:
            self.rejected.append(Rejected(label, package, _cause(error)))


def _cause(error: BaseException) -> str:
    """One line, which says where if a module raised while it was being imported."""
    if isinstance(error, Unfit):
        return str(error)
    frames = [frame for frame in extract_tb(error.__traceback__) if frame.name == "<module>"]
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    # Even its `__str__` may raise, which a TracebackException allows for.
    return f"{type(error).__name__}: {TracebackException.from_exception(error)}{where}"


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.value.partition(":")[0]


def _game_at(point: EntryPoint) -> _Found:
    return import_module(point.module), [point.load()]


def _games_in_file(path: Path) -> _Found:
    return import_file(path), games_in(path)
