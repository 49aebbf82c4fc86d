"""Which database the operator means."""

from pathlib import Path

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from twistedgames.server.ports.archive import StoreError
from twistedgames.storage.database import Database
from twistedgames.storage.postgres import PostgresDatabase
from twistedgames.storage.sqlite import FILE_NAME, SqliteDatabase

_EXPECTED = "--database takes a URL such as sqlite:////path/to/file or postgresql://user@host/name"


def choose_database(text: str | None, state_dir: Path) -> Database:
    """No error quotes the URL, which may hold a password."""
    if text is None:
        return SqliteDatabase(state_dir / FILE_NAME)
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise StoreError(_EXPECTED) from None
    scheme = url.drivername.lower()
    if scheme == "sqlite" and url.database and url.database != ":memory:":
        return SqliteDatabase(state_dir / url.database)
    if scheme in ("postgres", "postgresql", "postgresql+psycopg"):
        # Part of the password would pass for the host or the name, and so reach the log.
        if "@" in f"{url.host}{url.database}":
            raise StoreError("--database: in a password, write @ as %40")
        return PostgresDatabase(url.set(drivername="postgresql+psycopg"))
    raise StoreError(_EXPECTED)
