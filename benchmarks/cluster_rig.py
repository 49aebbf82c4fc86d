"""Three real daemons on a real PostgreSQL that flushes its commits. For Linux."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.processes import Daemon
from twistedgames.testing.cluster.postgres import Postgres, find_programs

NODES = 3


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
        yield [stack.enter_context(Daemon("--database", url)) for _ in range(NODES)]


def machine_load() -> str:
    load = Path("/proc/loadavg").read_text().split()[0]
    return f"load average {load} on {os.cpu_count()} cores"
