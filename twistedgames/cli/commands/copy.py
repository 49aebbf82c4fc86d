"""`twistedgames copy`: move from SQLite to PostgreSQL."""

import os
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from twistedgames.daemon.config.settings import default_state_dir
from twistedgames.server.ports.archive import StoreError
from twistedgames.storage.choice import choose_database
from twistedgames.storage.copying import copy
from twistedgames.storage.postgres import PostgresDatabase
from twistedgames.storage.sqlite import FILE_NAME, SqliteDatabase


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--state-dir",
        type=Path,
        metavar="DIR",
        help="as given to the daemon, which must be stopped; or a SQLite file, such as a backup",
    )
    parser.add_argument(
        "--database", required=True, metavar="URL", help="an empty one: postgresql://user@host/name"
    )


def run(options: Namespace) -> int:
    given = (options.state_dir or default_state_dir()).expanduser()
    try:
        counts = _copy(given if os.path.isfile(given) else given / FILE_NAME, options.database)
    except StoreError as error:
        raise SystemExit(f"twistedgames: {error}") from None
    print("Copied and verified:", ", ".join(f"{rows:,} {name}" for name, rows in counts.items()))
    return 0


def _copy(path: Path, url: str) -> dict[str, int]:
    source, target = SqliteDatabase(path), choose_database(url, path.parent)
    if not isinstance(target, PostgresDatabase):
        raise StoreError("--database takes a URL such as postgresql://user@host/name")
    if not os.path.isfile(path):
        raise StoreError(f"there is no {path} that this user may read")
    source.check()
    with closing(source), closing(target):
        source.open()
        target.open()
        return copy(source, target)
