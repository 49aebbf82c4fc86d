"""Servers in processes of their own, each pinned to one core, and what Linux says that they use."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import frozen

from twistedgames.daemon.descriptors import room_for_sockets

HERE = Path(__file__).parent
SERVER_CORE, LOAD_CORE = 0, 1
PATIENCE_SECONDS = 30


@frozen
class Pinned:
    pid: int
    output: Path
    port: int
    web_port: int = 0

    def cpu_seconds(self) -> float:
        """User and kernel time, of every thread and of every helper process."""
        tasks = (task for pid in _family(self.pid) for task in Path(f"/proc/{pid}/task").iterdir())
        return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9

    def resident_bytes(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("RssAnon:")[1].split()[0]) * 1024

    def tick_gaps(self) -> dict[str, float]:
        """In milliseconds, since the last call."""
        before = len(self.lines('"gap99"'))
        if sys.platform != "win32":
            os.kill(self.pid, signal.SIGUSR2)
        gaps: dict[str, float] = json.loads(self.wait_for('"gap99"', before + 1))
        return gaps

    def lines(self, text: str) -> list[str]:
        return [line for line in self.output.read_text().splitlines() if text in line]

    def wait_for(self, text: str, times: int = 1) -> str:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while len(lines := self.lines(text)) < times:
            if time.monotonic() > deadline:
                raise SystemExit(
                    f"The server never said {text}:\n{self.output.read_text()[-2000:]}"
                )
            time.sleep(0.002)
        return lines[-1]


def take_load_core() -> None:
    """For this process and the load generators that it starts."""
    room_for_sockets(None)
    if sys.platform != "linux":
        raise SystemExit("This benchmark reads /proc, so it needs Linux.")
    os.sched_setaffinity(0, {LOAD_CORE})


@contextmanager
def twistedgames() -> Iterator[Pinned]:
    """On its defaults, with the journal in SQLite, and with metrics on."""
    port, web_port, metrics_port = _free_ports(3)
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, str(HERE / "tick_probe.py"), "--nodaemon", "--pidfile="]
        command += [f"--logfile={folder}/log", "twistedgames", "--interface=127.0.0.1"]
        command += [f"--port={port}", f"--web-port={web_port}", f"--metrics-port={metrics_port}"]
        command += ["--discovery-port=off", f"--state-dir={folder}/state"]
        with _run(command, Path(folder)) as pid:
            Path(folder, "log").touch()
            Pinned(pid, Path(folder, "log"), port).wait_for("daemon.ready")
            yield Pinned(pid, Path(folder, "output"), port, web_port)


@contextmanager
def colyseus() -> Iterator[Pinned]:
    home = HERE / "colyseus"
    if not (home / "node_modules").exists():
        subprocess.run(["npm", "install", "--no-package-lock"], cwd=home, check=True)
    [port] = _free_ports(1)
    with (
        tempfile.TemporaryDirectory() as folder,
        _run(["node", str(home / "server.mjs"), str(port)], Path(folder)) as pid,
    ):
        server = Pinned(pid, Path(folder, "output"), port)
        server.wait_for("ready")
        yield server


@contextmanager
def _run(command: list[str], folder: Path) -> Iterator[int]:
    with (folder / "output").open("w") as output:
        pinned = ["taskset", "--cpu-list", str(SERVER_CORE), *command]
        process = subprocess.Popen(pinned, cwd=folder, stdout=output, stderr=output)
    try:
        yield process.pid
    finally:
        process.kill()
        process.wait()


def _family(pid: int) -> Iterator[int]:
    yield pid
    for status in Path("/proc").glob("[0-9]*/status"):
        try:
            if f"PPid:\t{pid}\n" in status.read_text():
                yield from _family(int(status.parent.name))
        except OSError:
            continue


def _free_ports(count: int) -> list[int]:
    probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [probe.getsockname()[1] for probe in probes]
    for probe in probes:
        probe.close()
    return ports
