"""Imports the game that the page has unpacked, in place of the one before."""

import importlib
import shutil
import sys
from functools import reduce
from pathlib import Path
from traceback import TracebackException
from typing import NamedTuple

from twistedgames.api import AnyGame, Game
from twistedgames.engine.game_file import import_file
from twistedgames_clients.runners.finder import SceneType, as_scene, scene_in

GAMES = "/games/"


class Loaded(NamedTuple):
    game: AnyGame
    scene: SceneType


def load(folder: str, name: str, version: int, module: str, scene: str | None) -> Loaded:
    """`module` is a module's name or a single file's, and `scene` an entry point's value."""
    for key, old in list(sys.modules.items()):
        if str(getattr(old, "__dict__", {}).get("__file__")).startswith(GAMES):
            del sys.modules[key]
    for old_folder in set(Path(GAMES).iterdir()) - {Path(folder)}:
        shutil.rmtree(old_folder)
    sys.path[:] = [path for path in sys.path if not path.startswith(GAMES)] + [folder]
    importlib.invalidate_caches()
    path = Path(folder, module)
    rules = import_file(path) if path.is_file() else importlib.import_module(module)
    games = (value for value in vars(rules).values() if isinstance(value, Game))
    game = next((one for one in games if (one.name, one.version) == (name, version)), None)
    if game is None:
        raise LookupError(f"{module} has no Game called {name} at its top level")
    if scene is None:
        return Loaded(game, as_scene(scene_in(rules)))
    holder, _, attribute = scene.partition(":")
    found = reduce(getattr, attribute.strip().split("."), importlib.import_module(holder.strip()))
    return Loaded(game, as_scene(found))


def explain(error: BaseException) -> dict[str, str]:
    """A line that says what went wrong and where in the game's own code, and the whole story."""
    story = TracebackException.from_exception(error)
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError):
        message = f"It imports {error.name}, which the browser lacks"
    if own := [frame for frame in story.stack if frame.filename.startswith(GAMES)]:
        message += f" ({Path(own[-1].filename).name}, line {own[-1].lineno})"
    return {"message": message, "traceback": "".join(story.format())}
