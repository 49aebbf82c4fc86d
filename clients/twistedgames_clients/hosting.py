"""A daemon in a child process, for as long as the window is open."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from attrs import define, field, frozen
from twisted.internet.defer import Deferred

from twistedgames.client import Address

STOP_SECONDS = 10
_TWISTD = "from twisted.scripts.twistd import run; run()"
_READY = re.compile(r"\S+ \[\S+\] daemon\.ready ")
_FIELD = re.compile(r'(\w+)=(?:"((?:[^"\\]|\\.)*)"|(\S*))')


class CannotHost(Exception):
    """The message is for a person."""


@frozen
class Listening:
    """Where a hosted daemon can be reached."""

    address: Address
    for_friends: list[str]


@define
class HostedDaemon:
    """With `only`, it listens at that address and nowhere else."""

    reactor: Any
    folder: Path
    port: int | None = None
    only: Address | None = None
    _child: "subprocess.Popen[str] | None" = field(default=None, init=False)
    _ready: Deferred[Listening] = field(factory=Deferred, init=False)
    _ended: Deferred[None] = field(factory=Deferred, init=False)

    def start(self, name: str) -> Deferred[Listening]:
        """Fires once the daemon listens, or fails with `CannotHost`."""
        flags = [f"--name={name}", f"--state-dir={self.folder}", "--until-stdin-closes"]
        if self.only:
            flags += [f"--interface={self.only.host}", "--web-port=off", "--discovery-port=off"]
        port = self.only.port if self.only and self.port is None else self.port
        if port is not None:
            flags.append(f"--port={port}")
        if port == 0 and not self.only:
            flags.append("--web-port=0")
        self._ready, self._ended = Deferred(), Deferred()
        # Not spawnProcess, which on Windows needs pywin32.
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", _TWISTD, "-n", "--pidfile=", "twistedgames", *flags],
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
                if _READY.match(line):
                    self.reactor.callFromThread(self._listening, line)
                # The daemon must outlive a closed or narrow-minded terminal.
                with suppress(OSError, UnicodeError):
                    print(line, end="", flush=True)
        self.reactor.callFromThread(self._exited, last)

    def _listening(self, line: str) -> None:
        fields = {key: quoted or bare for key, quoted, bare in _FIELD.findall(line)}
        address = Address(self.only.host if self.only else "127.0.0.1", int(fields["port"]))
        self._ready.callback(Listening(address, re.findall(r"[^, ]+", fields["addresses"])))

    def _exited(self, last_line: str) -> None:
        self._child = None
        if not self._ready.called:
            self._ready.errback(CannotHost(re.sub(r"^(\S+ \[\S+\]|twistedgames:) ", "", last_line)))
        self._ended.callback(None)
