"""A real PostgreSQL in a temporary folder, on a UNIX socket."""

import atexit
import os
import shutil
import subprocess
import tempfile
from functools import cache
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from unittest import SkipTest


def programs():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    found = shutil.which("initdb", path=os.pathsep.join([*map(str, debians), os.environ["PATH"]]))
    if found and find_spec("psycopg") and os.name == "posix":
        return Path(found).resolve().parent
    reason = "it needs PostgreSQL's server programs and the extra `postgres`, on Linux or macOS"
    raise AssertionError(reason) if os.environ.get("REQUIRE_POSTGRES") else SkipTest(reason)


class Postgres:
    def __init__(self, *, durable=False):
        self._programs = programs()
        self.folder = Path(tempfile.mkdtemp(prefix="tg-pg-"))
        self.data = self.folder / "data"
        self._numbers = count(1)
        # It refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self.folder, self._user)
        atexit.register(self.remove)
        self._run("initdb", "--no-sync", "--auth=trust", "--username=games", "--encoding=UTF8")
        with (self.data / "postgresql.conf").open("a") as settings:
            print(
                f"listen_addresses = ''\nunix_socket_directories = '{self.folder}'", file=settings
            )
            print(f"fsync = {durable}", file=settings)
        access = self.data / "pg_hba.conf"
        access.write_text("local all locked scram-sha-256\nlocal all all trust\n")
        self.start()

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    def remove(self):
        if (self.data / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder, ignore_errors=True)

    def url(self, name="postgres", user="games"):
        return f"postgresql://{user}@/{name}?host={self.folder}"

    def new_database(self):
        """The URL of an empty one."""
        name = f"test{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def execute(self, statement, url=None):
        import psycopg

        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def _run(self, program, *arguments):
        subprocess.run(
            [self._programs / program, "--pgdata", self.data, *arguments],
            user=self._user,
            cwd=self.folder,
            env={**os.environ, "LC_ALL": "C"},
            stdout=subprocess.DEVNULL,
            check=True,
        )


shared = cache(Postgres)
"""One server for the whole run. It skips the test where there can be none."""
