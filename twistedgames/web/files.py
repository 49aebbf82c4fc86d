"""The browser client's files, read once into a table. A URL is a key, and never becomes a path."""

from collections.abc import Container, Iterable, Iterator
from hashlib import blake2b
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import PurePath
from typing import Any, Self
from urllib.parse import quote

from attrs import Factory, define, frozen

from twistedgames import __version__
from twistedgames.catalog import Catalog, Rejected
from twistedgames.web.python.runtime import NoRuntime
from twistedgames.web.python.scenes import PythonScenes
from twistedgames.wire import codec

ENTRY_POINT_GROUP = "twistedgames.web_scenes"
MAX_PACKAGE_BYTES = 32 * 1024 * 1024

# Only these are served, so a game's source and data may share a folder with its scene.
# The standard library's table would do, but on Windows the registry can change it.
TYPES = {
    ".avif": "image/avif",
    ".css": "text/css; charset=utf-8",
    ".flac": "audio/flac",
    ".gif": "image/gif",
    ".html": "text/html; charset=utf-8",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".js": "text/javascript; charset=utf-8",
    ".m4a": "audio/mp4",
    ".mjs": "text/javascript; charset=utf-8",
    ".mp3": "audio/mpeg",
    ".ogg": "audio/ogg",
    ".otf": "font/otf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
    ".wav": "audio/wav",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}

_SCENE_PARTS = {"script": ".js", "style": ".css", "picture": ".svg"}


@frozen
class File:
    body: bytes
    content_type: str
    etag: bytes
    gzipped: bytes | None = None
    lasting: bool = False
    """Its path holds its digest, so a browser may keep it for good."""

    @classmethod
    def of(cls, body: bytes, content_type: str) -> Self:
        return cls(body, content_type, f'"{blake2b(body, digest_size=12).hexdigest()}"'.encode())


@define
class Files:
    by_path: dict[str, File]
    rejected: list[Rejected] = Factory(list)
    lacking_python: dict[str, str] = Factory(dict)
    """The games whose Python scenes need a runtime that is not there, and what is wrong."""

    @classmethod
    def installed(
        cls, points: Iterable[EntryPoint] | None = None, catalog: Catalog | None = None
    ) -> Self:
        """The client and every registered scene. One that is broken costs the others nothing."""
        table = cls(dict(_read(files("twistedgames.web") / "static", "/")))
        scenes: dict[str, dict[str, Any]] = {}
        for point in entry_points(group=ENTRY_POINT_GROUP) if points is None else points:
            try:
                if point.name in scenes:
                    raise ValueError(f"{point.name} has a browser scene already")
                scenes[point.name] = table._add_scene(point)
            except BaseException as error:
                package = point.dist.name if point.dist else point.module
                cause = f"{type(error).__name__}: {error}"
                table.rejected.append(Rejected(point.name, package, cause))
        if catalog is not None:
            scenes |= table._add_python_scenes(catalog, scenes)
        table.by_path["/scenes.json"] = File.of(codec.encode(scenes), "application/json")
        table.by_path["/edition.txt"] = table._edition()
        table.by_path["/"] = table.by_path["/index.html"]
        table.by_path["/screen"] = table.by_path["/screen.html"]
        return table

    def _edition(self) -> File:
        """It changes with any file, so that an open tab can tell when to reload."""
        etags = sorted((path, file.etag) for path, file in self.by_path.items())
        digest = blake2b(codec.encode([__version__, etags]), digest_size=12).hexdigest()
        return File.of(digest.encode(), "text/plain; charset=utf-8")

    def _add_python_scenes(self, catalog: Catalog, scripted: Container[str]) -> dict[str, Any]:
        python, scenes = PythonScenes(), {}
        for game in catalog:
            module = catalog.module_of(game)
            if not game.share_source or game.name in scripted or module is None:
                continue
            try:
                if entry := python.add(game, module):
                    scenes[game.name] = {"python": entry}
            except NoRuntime as error:
                self.lacking_python[game.name] = str(error)
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                self.rejected.append(Rejected(game.name, module.__file__ or "", cause))
        for path, (body, gzipped) in python.pieces.items():
            kind = TYPES.get(PurePath(path).suffix, "application/octet-stream")
            self.by_path[path] = File(body, kind, f'"{path}"'.encode(), gzipped, lasting=True)
        return scenes

    def _add_scene(self, point: EntryPoint) -> dict[str, str]:
        """`GAME = some.package` names the package that holds GAME.js. Returns its parts' URLs."""
        package = import_module(point.module)
        if point.attr or not hasattr(package, "__path__"):
            raise ValueError(f"expected the package that holds {point.name}.js, got {point.value}")
        folder = f"/scenes/{point.module}/"
        found, size = {}, 0
        for path, file in _read(files(package), folder):
            found[path] = file
            size += len(file.body)
            if size > MAX_PACKAGE_BYTES:
                raise ValueError(f"its web files are over {MAX_PACKAGE_BYTES >> 20} MiB")
        paths = {part: folder + point.name + suffix for part, suffix in _SCENE_PARTS.items()}
        if paths["script"] not in found:
            raise FileNotFoundError(f"there is no {point.name}.js in {point.module}")
        self.by_path |= found
        return {part: quote(path[1:]) for part, path in paths.items() if path in found}


def _read(folder: Traversable, prefix: str) -> Iterator[tuple[str, File]]:
    for entry in folder.iterdir():
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from _read(entry, f"{prefix}{entry.name}/")
        elif content_type := TYPES.get(PurePath(entry.name).suffix.lower()):
            yield prefix + entry.name, File.of(entry.read_bytes(), content_type)
