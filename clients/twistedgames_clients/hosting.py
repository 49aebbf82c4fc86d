"""A daemon in a child process, for as long as the window is open."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread
from typing import Any, TypeVar

from attrs import define, field, frozen
from twisted.internet.defer import Deferred

from twistedgames.client import Address

T = TypeVar("T")

STOP_SECONDS = 10
_TWISTD = "from twisted.scripts.twistd import run; run()"
# On Windows twistd always stays in the foreground, and has no --pidfile.
_FOREGROUND = [] if sys.platform == "win32" else ["--nodaemon", "--pidfile="]
_EVENT = re.compile(r"\S+ \[\S+\] (daemon\.ready|player\.connected) ")
_FIELD = re.compile(r'(\w+)=(?:"((?:[^"\\]|\\.)*)"|(\S*))')


class CannotHost(Exception):
    """The message is for a person."""


@frozen
class Listening:
    """Where a hosted daemon can be reached."""

    address: Address
    for_friends: list[str]
    admin_command: str


@define
class HostedDaemon:
    """With `only`, it listens at that address and nowhere else."""

    reactor: Any
    folder: Path
    port: int | None = None
    only: Address | None = None
    game_files: Sequence[Path] = ()
    _child: "subprocess.Popen[str] | None" = field(default=None, init=False)
    _ready: Deferred[Listening] = field(factory=Deferred, init=False)
    _ended: Deferred[None] = field(factory=Deferred, init=False)
    _players: set[str] = field(factory=set, init=False)

    @property
    def has_guests(self) -> bool:
        """Whether anyone but its host has come. One who has dropped may still hold a seat."""
        return len(self._players) > 1

    def start(self, name: str, password: str | None = None) -> Deferred[Listening]:
        """Fires once the daemon listens, or fails with `CannotHost`."""
        flags = [f"--name={name}", f"--state-dir={self.folder}", "--until-stdin-closes"]
        flags += [f"--game-file={path}" for path in self.game_files]
        if self.only:
            flags += [f"--interface={self.only.host}", "--web-port=off", "--discovery-port=off"]
        port = self.only.port if self.only and self.port is None else self.port
        if port is not None:
            flags.append(f"--port={port}")
        if port == 0 and not self.only:
            flags.append("--web-port=0")
        self._ready, self._ended = Deferred(), Deferred()
        if password:
            config = _write_config(password)
            flags.append(f"--config={config}")
            self._ready.addBoth(partial(_remove, config))
        # Not spawnProcess, which on Windows needs pywin32.
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", _TWISTD, *_FOREGROUND, "twistedgames", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"},
            encoding="utf-8",
            errors="replace",
        )
        Thread(target=self._follow, args=[self._child], daemon=True).start()
        return self._ready

    async def stop(self) -> None:
        """Let the daemon save and tell its players, and end it by force only if it will not."""
        if (child := self._child) is not None and child.stdin is not None:
            child.stdin.close()
            force = self.reactor.callLater(STOP_SECONDS, child.kill)
            await self._ended
            if force.active():
                force.cancel()

    def _follow(self, child: "subprocess.Popen[str]") -> None:
        """In a thread: pass the daemon's log on to our own output."""
        assert child.stdout is not None
        last = ""
        with child:
            for line in child.stdout:
                last = line.strip() or last
                if event := _EVENT.match(line):
                    self.reactor.callFromThread(self._logged, event[1], line)
                _print(line)
        self.reactor.callFromThread(self._exited, last)

    def _logged(self, event: str, line: str) -> None:
        fields = {key: quoted or bare for key, quoted, bare in _FIELD.findall(line)}
        if event == "player.connected":
            self._players.add(fields["player"])
            return
        address = Address(self.only.host if self.only else "127.0.0.1", int(fields["port"]))
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        admin = join(
            ["twistedgames", "admin", "--state-dir", str(self.folder.absolute()), "status"]
        )
        _print(f"To look into this server: {admin}\n")
        self._ready.callback(Listening(address, re.findall(r"[^, ]+", fields["addresses"]), admin))

    def _exited(self, last_line: str) -> None:
        self._child, self._players = None, set()
        if not self._ready.called:
            self._ready.errback(CannotHost(re.sub(r"^(\S+ \[\S+\]|twistedgames:) ", "", last_line)))
        self._ended.callback(None)


def _write_config(password: str) -> Path:
    """A flag would show the password to `ps`. This file is private, and goes once it is read."""
    try:
        with NamedTemporaryFile("w", encoding="utf-8", suffix=".toml", delete=False) as file:
            file.write(f"password = {json.dumps(password, ensure_ascii=False)}\n")
    except OSError as error:
        raise CannotHost(f"its password could not be handed over: {error.strerror}") from None
    return Path(file.name)


def _remove(path: Path, result: T) -> T:
    path.unlink(missing_ok=True)
    return result


def _print(line: str) -> None:
    # The daemon must outlive a closed or narrow-minded terminal.
    with suppress(OSError, UnicodeError):
        print(line, end="", flush=True)
