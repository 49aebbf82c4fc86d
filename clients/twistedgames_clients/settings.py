"""What the client remembers. Each open window holds one numbered file, so it is one player."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Literal, Self

import msgspec
from filelock import FileLock, Timeout

from twistedgames.client import Address

MAX_FILES = 100
MAX_RECENT = 8


class NoSettings(Exception):
    """The message is for a person."""


class Recent(msgspec.Struct, frozen=True):
    address: str
    name: str


class Settings(msgspec.Struct):
    version: Literal[1] = 1
    name: str = ""
    muted: bool = False
    window: tuple[int, int] | None = None
    full_screen: bool = False
    recent: list[Recent] = []
    keys: dict[str, str] = {}
    """By the address at which each one's server was last seen, the latest last."""

    def recent_names(self) -> dict[Address, str]:
        names = {}
        for server in self.recent:
            with suppress(ValueError):
                names[Address.parse(server.address)] = server.name
        return names


class SettingsFile:
    def __init__(self, path: Path, lock: FileLock, saved: Settings) -> None:
        self.path = path
        self.saved = saved
        self._lock = lock

    @classmethod
    def claim(cls, folder: Path, name: str | None = None) -> Self:
        """Take the first free file; given a name, that player's, or else an unused one."""
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            files = list(_readable(folder))
            if name:
                files.sort(key=lambda pair: (pair[1].name != name, bool(pair[1].name)))
            for path, saved in files:
                lock = FileLock(path.with_suffix(".lock"), mode=0o600, thread_local=False)
                with suppress(Timeout):
                    lock.acquire(blocking=False)
                    return cls(path, lock, saved)
        except OSError as error:
            raise NoSettings(f"cannot keep settings in {folder}: {error.strerror}") from None
        raise NoSettings(f"all {MAX_FILES} settings files in {folder} are in use")

    @property
    def hosting_folder(self) -> Path:
        """The state directory of a daemon that this window hosts."""
        return self.path.with_name(f"{self.path.stem}-server")

    def keep_key(self, address: str, key: str) -> None:
        """The server that had this address before may turn up at another, so its key stays."""
        keys = {where: other for where, other in self.saved.keys.items() if other != key}
        if (displaced := keys.pop(address, None)) is not None:
            places = (f"{address}, earlier ({n})" for n in count(1))
            keys[next(place for place in places if place not in keys)] = displaced
        self.saved.keys = {**keys, address: key}

    def visited(self, address: str, name: str) -> None:
        others = [server for server in self.saved.recent if server.address != address]
        self.saved.recent = [Recent(address, name), *others][:MAX_RECENT]

    def save(self, complain: Callable[[str], object]) -> None:
        try:
            self._write()
        except OSError as error:
            complain(f"Your settings could not be saved: {error.strerror}.")

    def release(self) -> None:
        self._lock.release()

    def _write(self) -> None:
        """Replace the file whole or not at all. A temporary file is private to its owner."""
        with NamedTemporaryFile(dir=self.path.parent, suffix=".tmp", delete=False) as file:
            file.write(msgspec.json.format(msgspec.json.encode(self.saved)))
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, self.path)


def _readable(folder: Path) -> Iterator[tuple[Path, Settings]]:
    """A file that is damaged, or from a later release, is passed over and left as it is."""
    for number in range(1, MAX_FILES + 1):
        path = folder / f"player-{number}.json"
        try:
            yield path, msgspec.json.decode(path.read_text("utf-8-sig"), type=Settings)
        except FileNotFoundError:
            yield path, Settings()
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            continue
