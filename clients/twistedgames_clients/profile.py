"""What the client remembers. Each open window holds one numbered profile, so it is one player."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Literal, Self

import msgspec
from filelock import FileLock, Timeout

MAX_PROFILES = 100
MAX_RECENT = 8


class NoProfile(Exception):
    """The message is for a person."""


class Recent(msgspec.Struct, frozen=True):
    address: str
    name: str


class Saved(msgspec.Struct):
    version: Literal[1] = 1
    name: str = ""
    muted: bool = False
    window: tuple[int, int] | None = None
    recent: list[Recent] = []
    keys: dict[str, str] = {}
    """By the address of the server that issued each."""


class Profile:
    def __init__(self, path: Path, lock: FileLock, saved: Saved) -> None:
        self.path = path
        self.saved = saved
        self._lock = lock

    @classmethod
    def claim(cls, folder: Path, name: str | None = None) -> Self:
        """Take the first free profile; given a name, that player's, or else an unused one."""
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            profiles = list(_readable(folder))
            if name:
                profiles.sort(key=lambda pair: (pair[1].name != name, bool(pair[1].name)))
            for path, saved in profiles:
                lock = FileLock(path.with_suffix(".lock"), mode=0o600, thread_local=False)
                with suppress(Timeout):
                    lock.acquire(blocking=False)
                    return cls(path, lock, saved)
        except OSError as error:
            raise NoProfile(f"cannot keep settings in {folder}: {error.strerror}") from None
        raise NoProfile(f"all {MAX_PROFILES} profiles in {folder} are in use")

    @property
    def hosting_folder(self) -> Path:
        """The state directory of a daemon that this window hosts."""
        return self.path.with_name(f"{self.path.stem}-server")

    def visited(self, address: str, name: str) -> None:
        others = [server for server in self.saved.recent if server.address != address]
        self.saved.recent = [Recent(address, name), *others][:MAX_RECENT]

    def save(self) -> None:
        """Replace the file whole or not at all. A temporary file is private to its owner."""
        with NamedTemporaryFile(dir=self.path.parent, suffix=".tmp", delete=False) as file:
            file.write(msgspec.json.format(msgspec.json.encode(self.saved)))
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, self.path)

    def release(self) -> None:
        self._lock.release()


def _readable(folder: Path) -> Iterator[tuple[Path, Saved]]:
    """A file that is damaged, or from a later release, is passed over and left as it is."""
    for number in range(1, MAX_PROFILES + 1):
        path = folder / f"player-{number}.json"
        try:
            yield path, msgspec.json.decode(path.read_text("utf-8-sig"), type=Saved)
        except FileNotFoundError:
            yield path, Saved()
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            continue
