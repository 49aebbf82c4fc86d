"""The games that are installed."""

from collections.abc import Iterable, Iterator
from importlib.metadata import EntryPoint, entry_points
from typing import Self

from attrs import frozen

from twistedgames.api import AnyGame, Game

ENTRY_POINT_GROUP = "twistedgames.games"


@frozen
class Rejected:
    """An entry point that did not give a game."""

    entry_point: str
    package: str
    cause: str


class Catalog:
    """Games by name and version. New matches use the newest version; replays name theirs."""

    def __init__(self, games: Iterable[AnyGame] = ()) -> None:
        self._versions: dict[str, dict[int, AnyGame]] = {}
        self.rejected: list[Rejected] = []
        for game in games:
            self.add(game)

    @classmethod
    def installed(cls, points: Iterable[EntryPoint] | None = None) -> Self:
        """Load every registered game. One that is broken costs the others nothing."""
        catalog = cls()
        for point in entry_points(group=ENTRY_POINT_GROUP) if points is None else points:
            try:
                catalog.add(point.load())
            except Exception as error:
                package = point.dist.name if point.dist else point.module
                cause = f"{type(error).__name__}: {error}"
                catalog.rejected.append(Rejected(point.name, package, cause))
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

    def __iter__(self) -> Iterator[AnyGame]:
        """The newest version of each game, by name."""
        return (versions[max(versions)] for _, versions in sorted(self._versions.items()))
