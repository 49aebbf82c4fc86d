"""Real processes for tests and benchmarks, and the one way in which they start a daemon."""

import os
import re
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

# Only a failure waits this long.
PATIENCE = 60
TWISTD = [sys.executable, "-c", "from twisted.scripts.twistd import run; run()"]
CLI = [sys.executable, "-m", "twistedgames.cli"]
WINDOWS = sys.platform == "win32"


class Process:
    """A child whose output can be waited for. Closing it kills it, and removes its `folder`."""

    def __init__(
        self,
        command: Sequence[object],
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        copy_to: Path | None = None,
    ) -> None:
        """`copy_to` is a file in which other processes can follow the output."""
        self.lines: list[str] = []
        self._copy_to = copy_to or os.devnull
        self._changed = threading.Condition()
        self._ended = False
        self.process = subprocess.Popen(
            list(map(str, command)),
            cwd=cwd or self.folder,
            env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def folder(self) -> Path:
        """Its working directory, unless it was given one."""
        return Path(self._temporary.name)

    @property
    def output(self) -> str:
        return "".join(self.lines)

    def wait_for(self, pattern: str, times: int = 1) -> re.Match[str]:
        """The first match of a regular expression in the output, or a later one."""

        def matches() -> list[re.Match[str]]:
            return list(re.finditer(pattern, self.output))[times - 1 :]

        with self._changed:
            self._changed.wait_for(lambda: self._ended or matches(), PATIENCE)
        found = matches()
        assert found, f"{pattern!r} never came:\n{self.output}"
        return found[0]

    def wait(self) -> int:
        """The exit status, once all output has been read."""
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def close_input(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()

    def kill(self) -> None:
        self.process.kill()
        self.close_input()
        self.wait()

    def close(self) -> None:
        self.kill()
        self._temporary.cleanup()

    @cached_property
    def _temporary(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="tg-", ignore_cleanup_errors=True)

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout, open(self._copy_to, "w", buffering=1, encoding="utf-8") as copy:
            for line in self.process.stdout:
                copy.write(line)
                with self._changed:
                    self.lines.append(line)
                    self._changed.notify_all()
        with self._changed:
            self._ended = True
            self._changed.notify_all()


class Daemon(Process):
    """`twistd twistedgames` on a free port of loopback. Later flags win over these.

    It starts in the background. Reading `ready_line`, or any port, waits until it is ready.
    """

    def __init__(
        self,
        *flags: object,
        state_dir: Path | None = None,
        twistd: Sequence[object] = TWISTD,
        **options: Any,
    ) -> None:
        self.state_dir = state_dir or self.folder
        # On Windows twistd keeps no pid file, and no signal asks it to stop.
        start = (
            ["twistedgames", "--until-stdin-closes"] if WINDOWS else ["--pidfile=", "twistedgames"]
        )
        defaults = ["--interface=127.0.0.1", "--port=0", "--web-port=off", "--discovery-port=off"]
        defaults.append(f"--state-dir={self.state_dir}")
        super().__init__([*twistd, "--nodaemon", *start, *defaults, *flags], **options)

    @property
    def ready(self) -> bool:
        """Without waiting."""
        assert self.process.poll() is None, f"the daemon has ended:\n{self.output}"
        return "daemon.ready" in self.output

    @cached_property
    def ready_line(self) -> str:
        return self.wait_for(r"daemon\.ready .*\n")[0]

    @cached_property
    def port(self) -> int:
        return self._port("port")

    @cached_property
    def web_port(self) -> int:
        return self._port("web_port")

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    def stop(self) -> int:
        """Cleanly. Returns the exit status."""
        if WINDOWS:
            self.close_input()
        else:
            self.process.terminate()
        return self.wait()

    def _port(self, field: str) -> int:
        found = re.search(rf" {field}=(\d+)", self.ready_line)
        assert found, f"there is no {field} in {self.ready_line}"
        return int(found[1])
