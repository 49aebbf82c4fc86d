"""The browser's Python as it lies on disk: Pyodide, and the wheels that views and rules need."""

import os
import zlib
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from twistedgames.web.python.download import Download

PYODIDE = "314.0.8"
WHEELS = {"attrs": "26.1.0", "msgspec": "0.23.0"}
HOME_VARIABLE = "TWISTEDGAMES_BROWSER_PYTHON"
INDEX = "parts.json"


class NoRuntime(Exception):
    """The message is for a person."""


def location() -> Path:
    """Each set of versions has its own folder, so two releases can share a user."""
    home = os.environ.get(HOME_VARIABLE)
    default = user_data_path("twistedgames-browser-python", appauthor=False)
    return Path(home or default, "-".join(["pyodide", PYODIDE, *WHEELS.values()]))


def write(folder: Path, parts: dict[str, Download]) -> None:
    folder.mkdir()
    (folder / INDEX).write_bytes(
        msgspec.json.encode({name: list(part.pieces) for name, part in parts.items()})
    )
    for part in parts.values():
        for name, piece in part.pieces.items():
            (folder / f"{name}.gz").write_bytes(piece.gzipped)


def read(folder: Path) -> dict[str, Download]:
    """Every piece is checked against its name, which is its digest."""
    if not folder.exists():
        raise NoRuntime("Python for browsers is not installed")
    try:
        index = msgspec.json.decode((folder / INDEX).read_bytes(), type=dict[str, list[str]])
        return {
            part: Download.restore({name: (folder / f"{name}.gz").read_bytes() for name in names})
            for part, names in index.items()
        }
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise NoRuntime(f"Python for browsers is damaged ({error})") from None
