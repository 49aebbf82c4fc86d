"""twistedgames and Colyseus on the same games, side by side. Needs Linux, two idle cores and npm.

    python -m benchmarks.versus_colyseus [--game pong] [--rounds 4] [--sweep-rounds 3 [--plot FILE]]

Pong has two clients a room, and 60 steps, 30 states and 30 inputs a second. The arena has 32, and
20, 20 and 10. Each run has a fresh server on one core and its load on another, and the contenders
take turns within each round.
"""

import json
import subprocess
import time
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

from attrs import frozen

from benchmarks import pinned
from twistedgames.bench.load import Load, Plan
from twistedgames.bench.meter import BUSY
from twistedgames.wire.address import Address

TICK_MS = 1000 / 60
CPU_ROOMS = {"pong": 150, "arena": 6}
SWEEP = (*range(200, 600, 50), 600, 700, 800, 1000, 1200, 1600, 2000)


@frozen
class Run:
    rooms: int
    started: int
    """Fewer than `rooms` if the server refused the rest."""
    cpu_us: float
    """For each room and second."""
    late_ms: float
    """The 99th percentile of how much longer than a tick passed between pong's ticks."""
    states: float
    bytes: float
    """To one client in a second, without the headers of IP, TCP and UDP."""
    generator_limited: bool

    @property
    def held(self) -> bool:
        return self.started == self.rooms and self.late_ms < TICK_MS and self.states >= 28.5


def ours(transport: str, game: str, rooms: int, seconds: float) -> Run:
    with pinned.twistedgames() as server:
        address = Address("127.0.0.1", server.web_port if transport == "ws" else server.port)
        plan = Plan(server=address, rooms=rooms, seconds=seconds, transport=transport, game=game)
        load = Load(plan, lambda progress: None)
        started = load.fill()
        load.warm_up()
        pinned.tick_gaps(server)
        cpu, began = pinned.cpu_seconds(server), time.monotonic()
        report = load.measure()
        late = pinned.tick_gaps(server)["gap99"]
        share = (pinned.cpu_seconds(server) - cpu) / (time.monotonic() - began)
        load.close()
    traffic = report.states_per_client_second, report.bytes_to_client_per_second
    return Run(rooms, started, share * 1e6 / started, late, *traffic, report.generator_limited)


def theirs(game: str, rooms: int, seconds: float) -> Run:
    with pinned.colyseus(game) as (server, port):
        script = pinned.HERE / "colyseus" / "load.mjs"
        command = ["node", str(script), game, str(rooms), str(seconds + 1), str(port)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as load:
            assert load.stdout is not None
            if not load.stdout.readline():
                return Run(rooms, 0, 0, float("inf"), 0, 0, generator_limited=False)
            # Only its pong times its ticks.
            if game == "pong":
                pinned.tick_gaps(server)
            cpu, began = pinned.cpu_seconds(server), time.monotonic()
            time.sleep(seconds)
            late = pinned.tick_gaps(server)["gap99"] if game == "pong" else 0
            share = (pinned.cpu_seconds(server) - cpu) / (time.monotonic() - began)
            report = json.loads(load.stdout.readline())
    traffic = report["updates_per_client_second"], report["bytes_per_client_second"]
    busy = report["generator_cpu_fraction"] > BUSY
    return Run(rooms, rooms, share * 1e6 / rooms, late, *traffic, busy)


CONTENDERS: dict[str, Callable[[str, int, float], Run]] = {
    "Colyseus": theirs,
    "twistedgames, UDP": partial(ours, "udp"),
    "twistedgames, WebSocket": partial(ours, "ws"),
}


def spread(values: Sequence[float], digits: int = 0) -> str:
    return f"{median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def compare_cpu(game: str, rooms: int, rounds: int, seconds: float) -> None:
    runs: dict[str, list[Run]] = {name: [] for name in CONTENDERS}
    for _ in range(rounds):
        for name, contender in CONTENDERS.items():
            runs[name].append(contender(game, rooms, seconds))
    print(f"{game}, CPU µs a room-second at {rooms} rooms: median (least to most) of {rounds}")
    peer = median(run.cpu_us for run in runs["Colyseus"])
    peer_bytes = median(run.bytes for run in runs["Colyseus"])
    for name, its in runs.items():
        cpu, states = [run.cpu_us for run in its], median(run.states for run in its)
        sent = median(run.bytes for run in its)
        notes = f"{states:.1f} states and {sent:.0f} bytes ({sent / peer_bytes:.2f} x) a second"
        if short := [run.started for run in its if run.started < rooms]:
            notes += f"; {len(short)} of {rounds} started fewer rooms, down to {min(short)}"
        notes += "; generator-limited" * any(run.generator_limited for run in its)
        print(f"  {name:<25}{spread(cpu):<25}{median(cpu) / peer:.2f} x  {notes}", flush=True)


def sweep(sizes: Sequence[int], rounds: int, seconds: float) -> dict[str, list[list[Run]]]:
    """Each contender goes on until most of its runs at one size fail."""
    found: dict[str, list[list[Run]]] = {name: [] for name in CONTENDERS}
    going = list(CONTENDERS)
    print(f"Tick lateness in ms, 99th percentile: median (least to most) of {rounds}")
    for rooms in sizes:
        table = [
            [CONTENDERS[name]("pong", rooms, seconds) for name in going] for _ in range(rounds)
        ]
        for name, runs in zip(tuple(going), zip(*table, strict=True), strict=True):
            late = spread([run.late_ms for run in runs], 1)
            cpu, started = median(r.cpu_us for r in runs), median(r.started for r in runs)
            # A size at which the server refused rooms has no point on the plot.
            if started == rooms:
                found[name].append(list(runs))
            notes = f"{median(run.states for run in runs):.1f} states, {cpu:.0f} µs"
            notes += f", only {started:.0f} started" * (started < rooms)
            notes += ", generator-limited" * any(run.generator_limited for run in runs)
            held = sum(run.held for run in runs)
            print(f"  {rooms:>5} {name:<25}{late:<24}held {held} of {rounds}; {notes}", flush=True)
            if 2 * held <= rounds:
                going.remove(name)
    return found


def plot(found: dict[str, list[list[Run]]], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, sizes in found.items():
        rooms = [runs[0].rooms for runs in sizes]
        late = [[run.late_ms for run in runs] for runs in sizes]
        axes.plot(rooms, list(map(median, late)), "o-", label=name)
        axes.fill_between(rooms, list(map(min, late)), list(map(max, late)), alpha=0.2)
    axes.axhline(TICK_MS, color="grey", linestyle="--", label="one tick")
    axes.set(xlabel="pong rooms on one core", ylabel="tick lateness in ms, 99th percentile")
    axes.set(xlim=(0, None), ylim=(0, 3 * TICK_MS))
    axes.legend()
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--game", choices=CPU_ROOMS, help="compare the CPU of only this one")
    parser.add_argument("--rooms", type=int, help="for that, in place of 150 or 6")
    parser.add_argument("--rounds", type=int, default=4, help="of the CPU comparison")
    parser.add_argument("--sweep-rounds", type=int, default=0, help="of pong at rising sizes")
    parser.add_argument("--sizes", type=int, nargs="+", default=SWEEP, metavar="ROOMS")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--plot", metavar="FILE", help="needs matplotlib")
    options = parser.parse_args()
    pinned.take_load_core()
    for game, rooms in CPU_ROOMS.items():
        if options.rounds and options.game in (None, game):
            compare_cpu(game, options.rooms or rooms, options.rounds, options.seconds)
    if options.sweep_rounds:
        found = sweep(options.sizes, options.sweep_rounds, options.seconds)
        if options.plot:
            plot(found, options.plot)


if __name__ == "__main__":
    main()
