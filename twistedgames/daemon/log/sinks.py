"""Where lines go. No sink raises, and none keeps the reactor waiting for a reader."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Full, Queue
from threading import Event, Thread
from typing import TextIO

MAX_WAITING_LINES = 10_000
FLUSH_SECONDS = 1


class Sink:
    lost = 0
    """How many lines could not be written."""

    def write(self, level: str, text: str) -> None:
        raise NotImplementedError

    def start(self) -> None:
        """twistd has forked."""

    def reopen(self) -> None:
        """Raises OSError, and then goes on with what it had open."""

    def flush(self) -> None:
        """Wait a moment for what has been written to get out."""


class FileSink(Sink):
    """It appends and holds nothing back, so a file may be renamed or truncated at any moment."""

    def __init__(self, path: Path, owner: int | None = None) -> None:
        """A new file goes to `owner`, or else logrotate could not read it as that user."""
        self._path = path.absolute()
        if sys.platform != "win32" and owner is not None:
            # Never an existing one, which the owner may have made a link to any file.
            with suppress(OSError), open(self._path, "xb") as new:
                os.fchmod(new.fileno(), 0o640)
                os.fchown(new.fileno(), owner, -1)
        self._file = self._open()

    def write(self, level: str, text: str) -> None:
        try:
            os.write(self._file, f"{text}\n".encode(errors="backslashreplace"))
        except OSError:
            self.lost += 1

    def reopen(self) -> None:
        # After --uid, a file that has not been rotated may no longer be ours to open.
        if self._path.exists() and os.path.samestat(self._path.stat(), os.fstat(self._file)):
            return
        old, self._file = self._file, self._open()
        os.close(old)

    def _open(self) -> int:
        return os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o640)


class SpooledSink(Sink):
    """Writes on a thread, since a pipe, a terminal or syslog can stop reading for good."""

    def __init__(self, write: Callable[[str, str], object]) -> None:
        self._write = write
        self._jobs: Queue[Callable[[], object]] = Queue(MAX_WAITING_LINES)
        self._thread = Thread(target=self._work, name="log", daemon=True)

    def write(self, level: str, text: str) -> None:
        job = partial(self._write, level, text)
        if not self._thread.is_alive():
            self._do(job)
            return
        try:
            self._jobs.put_nowait(job)
        except Full:
            self.lost += 1

    def start(self) -> None:
        self._thread.start()

    def flush(self) -> None:
        if self._thread.is_alive() and not self._jobs.full():
            reached = Event()
            self._jobs.put(reached.set)
            reached.wait(FLUSH_SECONDS)

    def _work(self) -> None:
        while True:
            self._do(self._jobs.get())

    def _do(self, job: Callable[[], object]) -> None:
        try:
            job()
        except (OSError, ValueError):
            self.lost += 1


def stream_sink(stream: TextIO) -> Sink:
    def write(level: str, text: str) -> None:
        encoding = stream.encoding or "utf-8"
        stream.write(f"{text}\n".encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()

    return SpooledSink(write)


def syslog_sink(prefix: str) -> Sink:
    if sys.platform == "win32":
        raise NotImplementedError("twistd has no --syslog on Windows")
    import syslog

    priorities = {
        "debug": syslog.LOG_DEBUG,
        "info": syslog.LOG_INFO,
        "warn": syslog.LOG_WARNING,
        "error": syslog.LOG_ERR,
    }

    def write(level: str, text: str) -> None:
        for line in text.split("\n"):
            syslog.syslog(priorities[level], line)

    syslog.openlog(prefix, syslog.LOG_PID, syslog.LOG_DAEMON)
    return SpooledSink(write)
