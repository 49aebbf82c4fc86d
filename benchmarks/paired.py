"""The CPU that a game costs at two commits, side by side. Needs Linux and two idle cores.

    python -m benchmarks.paired BEFORE [AFTER] [--game pong] [--rounds 4] [--seconds 15]

Two runs of the same code, one after the other, can differ by 15%. So both daemons run at the same
time on one core, where the host's noise hits them alike. Each has its own load from another core.
"""

import json
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import pinned
from tests.processes import CLI, TWISTD, Daemon, Process
from twistedgames.bench.load import WARM_UP_SECONDS

# One load may fill its rooms sooner than the other, and must not leave before the count ends.
SPARE_SECONDS = 5
ROOMS = {"pong": 60, "arena": 3}


def install(commit: str, folder: Path) -> Path:
    """Its dependencies are those of this environment, so that only our own code differs."""
    source, site = folder / "source", folder / "site"
    subprocess.run(["git", "clone", "-qn", pinned.HERE.parent, source], check=True)
    subprocess.run(["git", "checkout", "-q", commit], cwd=source, check=True)
    pip = [sys.executable, "-m", "pip", "install", "-qq", "--no-deps"]
    subprocess.run([*pip, f"--target={site}", str(source)], check=True)
    return site


def resolve(commit: str) -> str:
    command = ["git", "rev-parse", "--verify", "--quiet", "--short", f"{commit}^{{commit}}"]
    if found := subprocess.run(command, cwd=pinned.HERE, stdout=subprocess.PIPE, text=True).stdout:
        return found.strip()
    raise SystemExit(f"There is no commit {commit!r}.")


def start(site: Path) -> Daemon:
    # Each daemon counts its waits for the core as its own load, and would refuse rooms.
    (config := site.with_name("config.toml")).write_text("limits.tick-load = 1")
    twistd = [*pinned.ON_SERVER_CORE, *TWISTD]
    return Daemon(
        "--web-port=0", f"--config={config}", twistd=twistd, env={"PYTHONPATH": str(site)}
    )


def load(daemon: Daemon, transport: str, options: Namespace) -> Process:
    port = daemon.web_port if transport == "ws" else daemon.port
    flags = [f"--server=127.0.0.1:{port}", f"--transport={transport}", f"--rooms={options.rooms}"]
    flags += [f"--game={options.game}", f"--seconds={options.seconds + SPARE_SECONDS}"]
    return Process([*CLI, "bench", *flags, "--json"])


def measure(sites: list[Path], transport: str, options: Namespace) -> list[float]:
    """For each, in µs a room-second."""
    with ExitStack() as running:
        daemons = [running.enter_context(start(site)) for site in sites]
        for daemon in daemons:
            daemon.wait_for(r"daemon\.ready")
        loads = [running.enter_context(load(each, transport, options)) for each in daemons]
        for daemon in daemons:
            daemon.wait_for(r"match\.started", options.rooms)
        time.sleep(WARM_UP_SECONDS)
        before, began = list(map(pinned.cpu_seconds, daemons)), time.monotonic()
        time.sleep(options.seconds)
        after, seconds = list(map(pinned.cpu_seconds, daemons)), time.monotonic() - began
        for each in loads:
            report = json.loads(each.wait_for(r"\{.*\}\n")[0])
            if report["rooms_held"] < options.rooms or report["generator_limited"]:
                print(f"  unsound: {report['rooms_held']} rooms held, or the load fell behind")
    return [(b - a) / seconds / options.rooms * 1e6 for a, b in zip(before, after, strict=True)]


def compare(sites: list[Path], transport: str, options: Namespace) -> None:
    ratios = []
    for number in range(options.rounds):
        # They take turns to start first.
        order = -1 if number % 2 else 1
        before, after = measure(sites[::order], transport, options)[::order]
        ratios.append(after / before)
        print(f"  {transport}: {before:.0f}, then {after:.0f} µs a room-second", flush=True)
    print(f"{transport}: {median(ratios):.3f} times ({min(ratios):.3f} to {max(ratios):.3f})")


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("before", metavar="BEFORE", type=resolve)
    parser.add_argument("after", metavar="AFTER", type=resolve, nargs="?", default="HEAD")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--game", choices=ROOMS, default="pong")
    parser.add_argument("--rooms", type=int, help="on each daemon, in place of 60 or 3")
    parser.add_argument("--transport", choices=("udp", "ws"), help="only this one")
    options = parser.parse_args()
    options.rooms = options.rooms or ROOMS[options.game]
    pinned.take_load_core()
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        sites = [install(options.before, Path(first)), install(options.after, Path(second))]
        print(f"{options.before}, then {options.after}: the median ratio, with the least and most")
        for transport in [options.transport] if options.transport else ["udp", "ws"]:
            compare(sites, transport, options)


if __name__ == "__main__":
    main()
