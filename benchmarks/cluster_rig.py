"""Three real daemons on a real PostgreSQL that flushes its commits. For Linux."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from twistedgames.testing.cluster.postgres import Postgres, find_programs
from twistedgames.wire.address import Address

NODES = 3
START_SECONDS = 60


class Daemon:
    def __init__(self, url: str, stack: ExitStack) -> None:
        self.state_dir = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tg-")))
        self.log = self.state_dir / "log"
        twistd = [sys.executable, "-c", "from twisted.scripts.twistd import run; run()"]
        flags = ["--interface", "127.0.0.1", "--port", "0", "--web-port", "off"]
        flags += ["--discovery-port", "off", "--state-dir", str(self.state_dir), "--database", url]
        with self.log.open("w") as log:
            command = [*twistd, "--nodaemon", "--pidfile=", "twistedgames", *flags]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.state_dir)
        stack.callback(self.process.wait)
        stack.callback(self.process.kill)

    @property
    def address(self) -> Address:
        """It waits until the daemon is ready."""
        deadline = time.monotonic() + START_SECONDS
        while not (ready := re.search(r"daemon\.ready .* port=(\d+)", self.log.read_text())):
            if time.monotonic() > deadline or self.process.poll() is not None:
                raise SystemExit(f"a daemon did not start:\n{self.log.read_text()}")
            time.sleep(0.1)
        return Address("127.0.0.1", int(ready[1]))


@contextmanager
def database() -> Iterator[Postgres]:
    if (programs := find_programs()) is None:
        raise SystemExit("this needs PostgreSQL's server programs")
    server = Postgres(programs, durable=True)
    try:
        yield server
    finally:
        server.remove()


@contextmanager
def cluster(url: str) -> Iterator[list[Daemon]]:
    with ExitStack() as stack:
        yield [Daemon(url, stack) for _ in range(NODES)]


def machine_load() -> str:
    load = Path("/proc/loadavg").read_text().split()[0]
    return f"load average {load} on {os.cpu_count()} cores"
