"""A real PostgreSQL in a temporary folder, on a UNIX socket, for tests and benchmarks."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path
from typing import Any

import psycopg


def find_programs() -> Path | None:
    """The folder of the server's programs, which Debian keeps off the PATH."""
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    found = shutil.which("initdb", path=os.pathsep.join([*map(str, debians), os.environ["PATH"]]))
    return Path(found).resolve().parent if found and os.name == "posix" else None


class Postgres:
    """The role `games` needs no password. A role called `locked` would."""

    def __init__(self, programs: Path, *, durable: bool) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="tg-pg-"))
        self.data = self.folder / "data"
        self._programs = programs
        self._numbers = count(1)
        # It refuses to run as root.
        self._user = "postgres" if self.folder.stat().st_uid == 0 else None
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "--no-sync", "--auth=trust", "--username=games", "--encoding=UTF8")
        with (self.data / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = ''\nunix_socket_directories = '{self.folder}'\n")
            settings.write(f"fsync = {durable}\n")
        access = "local all locked scram-sha-256\nlocal all all trust\n"
        (self.data / "pg_hba.conf").write_text(access)
        self.start()

    def start(self) -> None:
        self._run("pg_ctl", "start", "--wait", "--log", str(self.folder / "log"))

    def stop(self, mode: str = "fast") -> None:
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    def remove(self) -> None:
        if (self.data / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def url(self, name: str = "postgres", user: str = "games") -> str:
        return f"postgresql://{user}@/{name}?host={self.folder}"

    def new_database(self) -> str:
        """The URL of an empty one."""
        name = f"test{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def execute(self, statement: str, url: str | None = None) -> list[Any]:
        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def _run(self, program: str, *arguments: str) -> None:
        subprocess.run(
            [self._programs / program, "--pgdata", self.data, *arguments],
            user=self._user,
            cwd=self.folder,
            env={**os.environ, "LC_ALL": "C"},
            stdout=subprocess.DEVNULL,
            check=True,
        )
