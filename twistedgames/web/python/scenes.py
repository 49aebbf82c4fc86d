"""What the page needs to run games' Python scenes: the runtime, our library and their sources."""

from functools import cache, cached_property
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from twistedgames.api import AnyGame
from twistedgames.engine.game_file import LOOSE_PREFIX
from twistedgames.web.python import runtime, sources
from twistedgames.web.python.download import Download, Piece

FOLDER = "pieces/"
WORKER = "/python/worker.js"
WORKER_POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'none'"
"""It may compile Pyodide, which the page may not, and it may connect to nothing."""
ADVICE = "run `twistedgames browser-python`, and start the daemon again"

# Spelt out, since the daemon imports nothing of the pygame client's.
_SCENE_POINTS = "twistedgames.scenes"
_SCENE_CLASS = ("twistedgames_clients.scene", "Scene")

_read_runtime = cache(runtime.read)


class PythonScenes:
    def __init__(self) -> None:
        self.pieces: dict[str, Piece] = {}
        """By path. Empty until a game needs them."""

    def add(self, game: AnyGame, module: ModuleType) -> dict[str, Any] | None:
        """The game's entry in `scenes.json`, or None if it has no scene. May raise `NoRuntime`."""
        point = None
        if not any(map(_is_scene, vars(module).values())):
            point = next(iter(entry_points(group=_SCENE_POINTS, name=game.name)), None)
            if point is None:
                return None
        parts = self._parts
        loose = module.__name__.startswith(LOOSE_PREFIX)
        files = sources.shared(game, module)
        if point:
            path = point.module.replace(".", "/")
            if not {f"{path}.py", f"{path}/__init__.py"} & files.keys():
                raise ValueError(f"its scene, {point.value}, is not in the package of its rules")
        return {
            "parts": parts,
            "archive": self._offer(Download.of("game.zip", sources.zipped(files))),
            "game": {
                "name": game.name,
                "version": game.version,
                "module": Path(module.__file__ or "").name if loose else module.__name__,
                "scene": point.value if point else None,
            },
        }

    @cached_property
    def _parts(self) -> dict[str, Any]:
        parts = dict(_read_runtime(runtime.location()))
        parts["library.zip"] = Download.of("library.zip", sources.zipped(sources.library()))
        return {name: self._offer(part) for name, part in parts.items()}

    def _offer(self, download: Download) -> dict[str, Any]:
        self.pieces |= {f"/{FOLDER}{name}": piece for name, piece in download.pieces.items()}
        return download.listed(FOLDER)


def _is_scene(value: object) -> bool:
    bases = value.__mro__[1:] if isinstance(value, type) else ()
    return any((base.__module__, base.__name__) == _SCENE_CLASS for base in bases)
