"""What a room of pong costs PostgreSQL.

    python -m benchmarks.cluster_cost [--seconds S] [ROOMS ...]

For each number of rooms, `twistedgames bench` puts that many on each of three nodes.
"""

import os
import sys
import time
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.cluster_rig import NODES, cluster, database, machine_load
from tests.processes import CLI, Daemon, Process
from twistedgames.testing.cluster.postgres import Postgres

SETTLE_SECONDS = 3
_COUNTS = """
SELECT txid_current(), pg_wal_lsn_diff(pg_current_wal_insert_lsn(), '0/0'),
    (SELECT count(*) FROM pages), pg_total_relation_size('pages')
"""


def cpu_seconds(server: Postgres) -> float:
    """Of the server and all its processes, those that have ended too."""
    if sys.platform != "linux":
        raise SystemExit("this needs Linux")
    master = (server.data / "postmaster.pid").read_text().split()[0]
    ticks = 0
    for pid in [master, *Path(f"/proc/{master}/task/{master}/children").read_text().split()]:
        try:
            stat = Path(f"/proc/{pid}/stat").read_text()
        except OSError:
            continue
        ticks += sum(map(int, stat.rpartition(")")[2].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def load(daemon: Daemon, rooms: int, seconds: float) -> Process:
    flags = ["--server", daemon.address, "--rooms", rooms, "--seconds", round(seconds)]
    return Process([*CLI, "bench", *flags])


def measure(server: Postgres, rooms: int, seconds: float) -> None:
    url = server.new_database()
    with cluster(url) as daemons:
        benches = [load(each, rooms, seconds + 60) for each in daemons if each.address and rooms]
        running = "SELECT count(running) FROM rooms"
        try:
            while server.execute(running, url)[0][0] < rooms * NODES:
                if any(bench.process.poll() is not None for bench in benches):
                    raise SystemExit(f"this machine cannot hold {rooms * NODES} rooms")
                time.sleep(0.5)
            time.sleep(SETTLE_SECONDS)
            before = [*server.execute(_COUNTS, url)[0], cpu_seconds(server), time.monotonic()]
            time.sleep(seconds)
            cpu, now = cpu_seconds(server), time.monotonic()
            after = [*server.execute(_COUNTS, url)[0], cpu, now]
        finally:
            for bench in benches:
                bench.close()
    *gains, took = (float(b - a) for a, b in zip(before, after, strict=True))
    commits, wal, pages, size, cpu = (gain / took for gain in gains)
    print(
        f"{rooms * NODES:4} rooms, each second: {commits:.0f} commits, {pages:.0f} pages,",
        f"{wal / 1000:.1f} kB of log, {size / 1000:.1f} kB stored, {cpu * 1000:.1f} ms of CPU;",
        machine_load(),
        flush=True,
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("rooms", type=int, nargs="*", default=[0, 20, 50])
    options = parser.parse_args()
    with database() as postgres:
        for count in options.rooms:
            measure(postgres, count, options.seconds)
