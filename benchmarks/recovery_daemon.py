"""A real daemon on loopback, for the benchmarks that kill it and start it again."""

import socket
import subprocess
import sys
from pathlib import Path


class Daemon:
    """Every run has the same port and state directory, and adds to one log."""

    def __init__(self, folder: Path) -> None:
        self.state_dir = folder / "state"
        self.log = folder / "log"
        self.log.touch()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self._process: subprocess.Popen[bytes] | None = None
        self._log_start = 0

    def start(self) -> None:
        command = [sys.executable, "-c", "from twisted.scripts.twistd import run; run()"]
        command += ["--nodaemon", "--pidfile=", "twistedgames", "--interface", "127.0.0.1"]
        command += ["--port", str(self.port), "--state-dir", str(self.state_dir)]
        command += ["--web-port", "off", "--discovery-port", "off"]
        self._log_start = self.log.stat().st_size
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.log.parent)

    @property
    def ready(self) -> bool:
        with self.log.open("rb") as log:
            log.seek(self._log_start)
            said = log.read().decode(errors="replace")
        if self._process is None or self._process.poll() is not None:
            raise SystemExit(f"The daemon has ended:\n{said}")
        return "daemon.ready" in said

    def kill(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()
