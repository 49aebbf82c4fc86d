"""Which database the operator means."""

import re
from pathlib import Path
from urllib.parse import unquote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from twistedgames.server.ports.archive import StoreError
from twistedgames.storage.database import Database
from twistedgames.storage.postgres import PostgresDatabase
from twistedgames.storage.sqlite import FILE_NAME, SqliteDatabase

_EXPECTED = "--database takes a URL such as sqlite:////path/to/file or postgresql://user@host/name"
_POSTGRES = re.compile(
    r"(?i:postgres|postgresql|postgresql\+psycopg)://"
    r"(?:(?P<user>[^:/]*)(?::(?P<password>[^@]*))?@)?"
    r"(?P<hosts>[^/?]*)(?:/(?P<name>[^?]*))?(?:\?(?P<query>.*))?"
)
_HOST = re.compile(r"(?:\[(.+)\]|([^:]*))(?::(\d*))?")


def choose_database(text: str | None, state_dir: Path) -> Database:
    """No error quotes the URL, which may hold a password."""
    if text is None:
        return SqliteDatabase(state_dir / FILE_NAME)
    try:
        if parts := _POSTGRES.fullmatch(text):
            return _postgres(**parts.groupdict(""))
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise StoreError(_EXPECTED) from None
    if url.drivername.lower() == "sqlite" and url.database and url.database != ":memory:":
        return SqliteDatabase(state_dir / url.database)
    raise StoreError(_EXPECTED)


def _postgres(user: str, password: str, hosts: str, name: str, query: str) -> PostgresDatabase:
    """SQLAlchemy reads only one host, and leaves it encoded, so the hosts go as parameters."""
    # Part of the password would pass for the host or the name, and so reach the log.
    if "@" in hosts + name:
        raise StoreError("--database: in a password, write @ as %40")
    url = URL.create("postgresql+psycopg", unquote(user) or None, unquote(password) or None)
    places = [_split_host(each) for each in hosts.split(",")]
    where = {"host": [host for host, _ in places], "port": [port for _, port in places]}
    url = url.update_query_dict({key: ",".join(its) for key, its in where.items() if any(its)})
    url = url.set(database=unquote(name) or None).update_query_string(query)
    who = user + ":***" * bool(password) + "@" * bool(user or password)
    return PostgresDatabase(url, f"postgresql+psycopg://{who}{hosts}/{name}")


def _split_host(text: str) -> tuple[str, str]:
    if (found := _HOST.fullmatch(text)) is None:
        raise ValueError("its port is no number")
    return unquote(found[1] or found[2]), found[3] or ""
