"""Servers that are pinned to one core, and what Linux says that they use."""

import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.processes import Daemon, Process
from twistedgames.daemon.descriptors import room_for_sockets

HERE = Path(__file__).parent
SERVER_CORE, LOAD_CORE = 0, 1
ON_SERVER_CORE = ["taskset", "--cpu-list", str(SERVER_CORE)]


def cpu_seconds(server: Process) -> float:
    """User and kernel time, of every thread and of every helper process."""
    parent = psutil.Process(server.process.pid)
    family = [parent, *parent.children(recursive=True)]
    counts = (
        path for each in family for path in Path(f"/proc/{each.pid}").glob("task/*/schedstat")
    )
    return sum(int(path.read_text().split()[0]) for path in counts) / 1e9


def resident_bytes(server: Process) -> int:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.split("RssAnon:")[1].split()[0]) * 1024


def tick_gaps(server: Process) -> dict[str, float]:
    """In milliseconds, since the last call."""
    before = server.output.count('"gap99"')
    if sys.platform != "win32":
        server.process.send_signal(signal.SIGUSR2)
    gaps: dict[str, float] = json.loads(server.wait_for(r'\{.*"gap99".*\}', before + 1)[0])
    return gaps


def take_load_core() -> None:
    """For this process and the load generators that it starts."""
    room_for_sockets(None)
    if sys.platform != "linux":
        raise SystemExit("This benchmark reads /proc, so it needs Linux.")
    os.sched_setaffinity(0, {LOAD_CORE})


def twistedgames() -> Daemon:
    """On its defaults, with the journal in SQLite, and with metrics on."""
    twistd = [*ON_SERVER_CORE, sys.executable, "-P", HERE / "tick_probe.py"]
    return Daemon("--web-port=0", "--metrics-port=0", twistd=twistd)


@contextmanager
def colyseus(game: str) -> Iterator[tuple[Process, int]]:
    """The server and its port."""
    home = HERE / "colyseus"
    if not (home / "node_modules").exists():
        subprocess.run(["npm", "install", "--no-package-lock"], cwd=home, check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    script = home / ("arena.mjs" if game == "arena" else "server.mjs")
    with Process([*ON_SERVER_CORE, "node", script, port]) as server:
        server.wait_for("ready")
        yield server, port
