"""The daemon's dealings with the process that started it."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread, Timer
from typing import Any

from twisted.internet.error import ReactorNotRunning


class CannotStart(SystemExit):
    def __init__(self, cause: str) -> None:
        super().__init__(f"twistedgames: {cause}")


def stop_with_parent(reactor: Any) -> None:
    """Stop when standard input closes, which happens however the parent ends."""

    def wait() -> None:
        while os.read(0, 4096):
            pass
        reactor.callFromThread(stop)

    def stop() -> None:
        # Ctrl+C reaches parent and child alike, so we may be stopping already.
        with suppress(ReactorNotRunning):
            reactor.stop()

    Thread(target=wait, name="stdin", daemon=True).start()


def fail_at_shutdown(reactor: Any) -> None:
    """twistd lets no service choose the exit status, and Python would wait for a stuck thread."""
    reactor.addSystemEventTrigger("after", "shutdown", sys.stdout.flush)
    reactor.addSystemEventTrigger("after", "shutdown", os._exit, 1)


def exit_after(seconds: float, last_words: Callable[[], object]) -> None:
    """On a thread, so that it works even if the reactor is stuck."""

    def give_up() -> None:
        last_words()
        os._exit(1)

    timer = Timer(seconds, give_up)
    timer.daemon = True
    timer.start()


def on_signal(reactor: Any, name: str, act: Callable[[], object]) -> None:
    """Windows has neither SIGHUP nor SIGUSR1."""
    if (number := getattr(signal, name, None)) is not None:
        signal.signal(number, lambda *_: reactor.callFromThread(act))


def give_state_dir(state_dir: Path, runner: dict[str, Any]) -> None:
    """After `--uid` it may be too late to make the directory."""
    if sys.platform != "win32" and runner.get("uid") is not None:
        # If it exists its owner is the operator's choice, and any other fault is reported later.
        with suppress(OSError):
            state_dir.mkdir(mode=0o700, parents=True)
            os.chown(state_dir, runner["uid"], runner.get("gid") or -1)


class Launcher:
    """The twistd that has forked us waits on a pipe, and exits with what it reads there."""

    def __init__(self, pipe: int | None) -> None:
        self._pipe = pipe

    def report(self, fault: str | None) -> None:
        if (pipe := self._pipe) is not None:
            self._pipe = None
            with suppress(OSError), open(pipe, "wb") as launcher:
                launcher.write(b"0" if fault is None else f"1 {fault}".encode("ascii", "replace"))
