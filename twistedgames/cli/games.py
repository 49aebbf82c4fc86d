"""Finding the game that a command names."""

from pathlib import Path

from twistedgames.api import AnyGame
from twistedgames.catalog import Catalog
from twistedgames.engine.game_file import games_in


def find_game(name_or_file: str) -> tuple[Catalog, AnyGame]:
    """An installed game or a file's, with a catalog that has it. Otherwise exit with the cause."""
    if name_or_file.strip().lower().endswith(".py"):
        return _from_file(Path(name_or_file.strip()).expanduser())
    catalog, name = Catalog.installed(), name_or_file.strip().lower()
    if (game := catalog.find(name)) is not None:
        return catalog, game
    known = ", ".join(game.name for game in catalog)
    lines = [f"twistedgames: there is no game {name_or_file!r}; there are: {known}"]
    lines += [
        f"{bad.entry_point}, of the package {bad.package}, did not load: {bad.cause}"
        for bad in catalog.rejected
    ]
    raise SystemExit("\n".join(lines))


def _from_file(path: Path) -> tuple[Catalog, AnyGame]:
    catalog = Catalog.installed(files=[path])
    for bad in catalog.rejected:
        if bad.package == str(path):
            raise SystemExit(f"twistedgames: {path}: {bad.cause}")
    # The last, since any that the file imports come before its own.
    return catalog, games_in(path)[-1]
