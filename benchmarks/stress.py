"""A pong match beside each kind of trouble, on a real daemon on loopback.

    python -m benchmarks.stress [CASE ...] [--seconds N]

Each case has a fresh daemon on the default limits. 127.0.0.1 is exempt from the limits by address,
so the trouble is worse than one stranger could make. It runs in a process of its own, while this
one plays pong over TCP and watches the daemon's memory. The `clock` case needs libfaketime.
"""

import multiprocessing
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import psutil

from benchmarks.stress_knockout import knockout
from benchmarks.stress_peers import Player, Target
from benchmarks.stress_shares import SHARES
from benchmarks.stress_troubles import TROUBLES, warm_up
from tests.processes import Daemon

COLUMNS = "{:12}{:>8}{:>8}{:>22}{:>13}{:>7}{:>6}  {}"
HEADINGS = ("case", "steps/s", "gap ms", "MB before/peak/after", "descriptors", "lines", "load", "")
SETTLE_SECONDS = 3
CASES = TROUBLES | SHARES | {"knockout": knockout}


class Witness(Thread):
    """Plays pong against the daemon's bot, and notes when each state arrives."""

    def __init__(self, port: int) -> None:
        super().__init__(daemon=True)
        self.states: list[tuple[float, int]] = []
        self._player = Player(port, "Witness")
        self._player.send("create", game="pong", options={"points": 99})
        self.room: str = self._player.until("room")["room"]
        self._player.send("add_bot", level="hard")
        self._player.send("ready")
        self.start()

    def run(self) -> None:
        while state := self._player.next("state"):
            self.states.append((time.perf_counter(), state["step"]))
            aim = {"target": state["view"]["ball"][0]}
            self._player.send("input", seq=len(self.states), action=aim)

    def between(self, start: float, end: float) -> tuple[float, float]:
        """Steps a second, and the longest wait for a state. A match that stopped shows in both."""
        seen = [(when, step) for when, step in self.states if start <= when <= end]
        steps = seen[-1][1] - seen[0][1] + 2 if seen else 0
        times = [start, *(when for when, _ in seen), end]
        return steps / (end - start), max(after - before for before, after in pairwise(times))


@contextmanager
def daemon(folder: Path, case: str) -> Iterator[tuple[psutil.Process, int, int]]:
    env = _movable_clock(folder) if case == "clock" else None
    flags = ["--web-port=0", "--game-file", Path(__file__).resolve().with_name("unfair_game.py")]
    (config := folder / "games.toml").write_text('exempt = ["127.0.0.1"]')
    with Daemon(*flags, "--config", config, env=env, copy_to=folder / "log") as running:
        yield psutil.Process(running.process.pid), running.port, running.web_port


def _movable_clock(folder: Path) -> dict[str, str]:
    if not (library := next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)):
        raise SystemExit("the clock case needs libfaketime (apt install faketime)")
    (folder / "clock").write_text("+0")
    return {
        "LD_PRELOAD": str(library),
        "FAKETIME_TIMESTAMP_FILE": str(folder / "clock"),
        "FAKETIME_CACHE_DURATION": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        # Its workaround for old C libraries would upset the timed waits on Python's own lock.
        "FAKETIME_FORCE_MONOTONIC_FIX": "0",
    }


def measure(case: str, seconds: float) -> str:
    with TemporaryDirectory() as name, daemon(Path(name), case) as (process, port, web_port):
        witness = Witness(port)
        target = Target(port, web_port, witness.room, Path(name), seconds)
        with multiprocessing.get_context("spawn").Pool(1) as troublemaker:
            troublemaker.apply(warm_up, (target, case))
            time.sleep(SETTLE_SECONDS)
            memory, descriptors = [process.memory_info().rss], [_descriptors(process)]
            lines, start = len(target.log.splitlines()), time.perf_counter()
            trouble = troublemaker.apply_async(CASES[case], (target,))
            while not trouble.ready():
                memory.append(process.memory_info().rss)
                trouble.wait(0.2)
            note = trouble.get()
        end = time.perf_counter()
        time.sleep(SETTLE_SECONDS)
        rate, gap = witness.between(start, end)
        megabytes = (memory[0], max(memory), process.memory_info().rss)
        return COLUMNS.format(
            case,
            f"{rate:.1f}",
            f"{gap * 1000:.0f}",
            " / ".join(f"{size / 2**20:.0f}" for size in megabytes),
            f"{descriptors[0]} / {_descriptors(process)}",
            len(target.log.splitlines()) - lines,
            f"{psutil.getloadavg()[0]:.1f}",
            note,
        )


def _descriptors(process: psutil.Process) -> int:
    if sys.platform == "win32":
        return process.num_handles()
    return process.num_fds()


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--seconds", type=float, default=10, help="of each flood (default: 10)")
    options = parser.parse_args()
    if unknown := set(options.cases) - CASES.keys():
        parser.error(f"there is no case {min(unknown)!r}; there are: {', '.join(CASES)}")
    print(COLUMNS.format(*HEADINGS))
    for case in options.cases or CASES:
        print(measure(case, options.seconds), flush=True)


if __name__ == "__main__":
    main()
