"""Which files a game with `share_source` gives to browsers."""

import ast
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from twistedgames.api import AnyGame
from twistedgames.engine.game_file import LOOSE_PREFIX

MAX_GAME_BYTES = 32 * 1024 * 1024
MEDIA = {".png", ".jpg", ".jpeg", ".webp", ".wav", ".mp3", ".ogg"}

# What of this project a scene, its rules and the page's side of it may import.
_LIBRARY = {
    "twistedgames": (
        "*.py",
        "client/match/*.py",
        "engine/**/*.py",
        "games/**/*.py",
        "wire/**/*.py",
    ),
    "twistedgames_clients": (
        "__init__.py",
        "scene.py",
        "wording.py",
        *(f"{name}/**/*.py" for name in ("browser", "devices", "runners", "scenes", "ui")),
    ),
}
_PROVIDED = {*_LIBRARY, "attr", "attrs", "msgspec", "pygame"}


def library() -> dict[str, bytes]:
    files = {}
    for name, patterns in _LIBRARY.items():
        folder = _folder_of(name)
        for path in (path for pattern in patterns for path in folder.glob(pattern)):
            files[path.relative_to(folder.parent).as_posix()] = path.read_bytes()
    # It would import the client's sockets, and with them Twisted.
    return files | {"twistedgames/client/__init__.py": b""}


def shared(game: AnyGame, module: ModuleType) -> dict[str, bytes]:
    """By path from where Python imports them. `module` holds the game."""
    if module.__package__:
        folder = _folder_of(own_package(module))
        depth = own_package(module).count(".") + 1
        root, own = folder.parents[depth - 1], list(_walk(folder, {".py", *MEDIA}))
    else:
        path = Path(module.__file__ or "").resolve()
        root = folder = path.parent
        # An installed module's neighbours are other people's packages.
        own = _named_by(path, follow_imports=module.__name__.startswith(LOOSE_PREFIX))
    for pattern in game.shared_files:
        if not (found := [path for path in folder.glob(pattern) if _inside(path, folder)]):
            raise ValueError(
                f"shared_files has {pattern!r}, and the game's folder has no such file"
            )
        own += found
    paths = {path.relative_to(root).as_posix(): path for path in own}
    for name in game.shared_packages:
        paths |= _pure_package(name)
    if sum(path.stat().st_size for path in paths.values()) > MAX_GAME_BYTES:
        raise ValueError(f"the files that it shares are over {MAX_GAME_BYTES >> 20} MiB")
    return {name: path.read_bytes() for name, path in paths.items()}


def own_package(module: ModuleType) -> str:
    """The outermost that the module is in, but for a namespace, which others share."""
    parts = (module.__package__ or module.__name__).split(".")
    names = [".".join(parts[: count + 1]) for count in range(len(parts))]
    return next((name for name in names if (spec := find_spec(name)) and spec.origin), names[-1])


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes, so a browser's copy outlasts a restart."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return buffer.getvalue()


def _folder_of(package: str) -> Path:
    """Where its files really are: an editable install may hold only links to them."""
    spec = find_spec(package)
    assert spec is not None and spec.submodule_search_locations
    folder = Path(next(iter(spec.submodule_search_locations)))
    return Path(spec.origin).resolve().parent if spec.origin else folder.resolve()


def _pure_package(name: str) -> dict[str, Path]:
    if not name.isidentifier() or (spec := find_spec(name)) is None:
        raise ValueError(f"shared_packages has {name!r}, which is not an installed package")
    if spec.submodule_search_locations:
        folder = _folder_of(name)
        root, paths = folder.parent, list(_walk(folder, {".py", ".so", ".pyd"}))
    else:
        root, paths = Path(spec.origin or "").parent, [Path(spec.origin or "")]
    if any(path.suffix != ".py" for path in paths):
        raise ValueError(f"shared_packages has {name!r}, which is not pure Python")
    return {path.relative_to(root).as_posix(): path for path in paths}


def _named_by(file: Path, *, follow_imports: bool) -> list[Path]:
    """A file, the neighbours that it imports, and the pictures and sounds that any of them name."""
    folder, found = file.parent, [file]
    for path in found:
        if path.suffix != ".py":
            continue
        nodes = list(ast.walk(ast.parse(path.read_bytes(), path)))
        named = [path.parent / text for text in _media_names(nodes)]
        for name in _imports(nodes) if follow_imports else ():
            named += [folder / f"{name}.py"]
            if (folder / name / "__init__.py").is_file():
                named += _walk(folder / name, {".py"})
        found += [one for one in named if one not in found and _inside(one, folder)]
    return found


def _media_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        text = node.value if isinstance(node, ast.Constant) else None
        if isinstance(text, str) and Path(text).suffix.lower() in MEDIA:
            yield text


def _imports(nodes: Iterable[ast.AST]) -> set[str]:
    names = []
    for node in nodes:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return {name.partition(".")[0] for name in names} - _PROVIDED


def _walk(folder: Path, suffixes: set[str]) -> Iterator[Path]:
    paths = (path for path in folder.rglob("*") if path.suffix.lower() in suffixes)
    return (path for path in paths if _inside(path, folder))


def _inside(path: Path, folder: Path) -> bool:
    """A file in the folder that is not hidden, and that no link or `..` leads out of it to."""
    try:
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        return not hidden and path.is_file() and path.resolve().is_relative_to(folder)
    except (OSError, ValueError):
        return False
