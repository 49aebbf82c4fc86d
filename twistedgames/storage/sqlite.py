"""A database in a file, which one daemon has to itself."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from shutil import disk_usage

from filelock import BaseFileLock, FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine

from twistedgames.server.ports.archive import StoreError
from twistedgames.storage.database import Database

FILE_NAME = "twistedgames.sqlite3"
# How long a write waits while another program, such as the sqlite3 shell, is writing.
BUSY_SECONDS = 1
FULL_BYTES = 2**20


class SqliteDatabase(Database):
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        super().__init__(URL.create("sqlite", database=str(path)), str(self.path))
        self._lock_path = Path(f"{self.path}.lock")
        self._lock: BaseFileLock | None = None

    def open(self) -> None:
        with self._explained():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = self._take_lock()
            # SQLite gives its other files the mode of this one.
            if not self.path.exists():
                self.path.touch(mode=0o600)
            self.path.chmod(0o600)
        super().open()

    def close(self) -> None:
        super().close()
        if self._lock is not None:
            self._lock.release()

    @contextmanager
    def transaction(self, *, writes: bool) -> Iterator[Connection]:
        with super().transaction(writes=writes) as db:
            # Left to itself, the driver would begin late, and for a migration not at all.
            db.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield db

    def explain(self, error: Exception) -> str:
        """On a full disk SQLite may only say "disk I/O error", or that it cannot open a file."""
        with suppress(OSError):
            folder = next(parent for parent in self.path.parents if parent.exists())
            if not isinstance(error, StoreError) and disk_usage(folder).free < FULL_BYTES:
                return f"the disk is full ({super().explain(error)})"
        return super().explain(error)

    def backup(self, path: Path) -> None:
        try:
            path.touch(mode=0o600, exist_ok=False)
        except OSError as error:
            raise StoreError(f"cannot write {path}: {error.strerror}") from None
        try:
            with closing(self._connect()) as source:
                source.execute("VACUUM INTO ?", [str(path.absolute())])
        except sqlite3.Error as error:
            path.unlink()
            raise StoreError(f"cannot write {path}: {self.explain(error)}") from None

    def _create_engine(self) -> Engine:
        return create_engine(self.url, creator=self._connect, hide_parameters=True)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        # With a write-ahead log, a commit is one flush and a backup holds up no writer.
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        # On macOS a plain fsync leaves the data in the drive's cache.
        connection.execute("PRAGMA fullfsync = ON")
        connection.execute(f"PRAGMA journal_size_limit = {16 * 2**20}")
        return connection

    def _take_lock(self) -> BaseFileLock:
        lock = FileLock(self._lock_path, timeout=0, mode=0o600, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise StoreError("another daemon is using it") from None
        return lock

    def _check(self) -> None:
        # The statements use RETURNING.
        if sqlite3.sqlite_version_info < (3, 35):
            raise StoreError(f"it needs SQLite 3.35, and this Python has {sqlite3.sqlite_version}")
        folder = next(parent for parent in self.path.parents if parent.exists())
        if not folder.is_dir():
            raise StoreError(f"{folder} is not a directory")
        for needed in (folder, self.path):
            if needed.exists() and not os.access(needed, os.W_OK):
                raise StoreError(f"this user may not write to {needed}")
        if self._lock_path.exists():
            self._take_lock().release()
        if self.path.exists():
            self._check_contents()

    def _check_contents(self) -> None:
        # A plain connection would fold the log into the file, and a read-only one create a log.
        manner = "mode=ro" if os.path.exists(f"{self.path}-wal") else "immutable=1"
        uri = f"{self.path.as_uri()}?{manner}"
        engine = create_engine(
            self.url, creator=lambda: sqlite3.connect(uri, uri=True), poolclass=NullPool
        )
        damaged = "it is damaged ({}): restore a backup, or move it away to start afresh"
        try:
            with engine.connect() as db:
                self._check_schema(db)
                verdict = db.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()
        except Exception as error:
            code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF
            if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            verdict = self.explain(error)
        if verdict != "ok":
            raise StoreError(damaged.format(verdict.splitlines()[-1]))
