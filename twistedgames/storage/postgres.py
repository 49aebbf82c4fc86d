"""A PostgreSQL database, which any number of daemons share."""

from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import Connection, Engine, create_engine, func, select

from twistedgames.server.ports.archive import StoreError
from twistedgames.storage.database import Database

# The keys of our advisory locks.
MIGRATION_LOCK = 0x7467_0001
MATCHMAKING_LOCK = 0x7467_0002
PRUNING_LOCK = 0x7467_0003

# Whatever the URL says wins over these. They bound the wait for a host that has gone silent.
_CONNECTION = {
    "application_name": "twistedgames",
    "connect_timeout": 3,
    "keepalives_idle": 2,
    "keepalives_interval": 1,
    "keepalives_count": 3,
    "tcp_user_timeout": 5000,
}
# A node that freezes inside a transaction must not keep its locks from the others.
_SESSION = "-c idle_in_transaction_session_timeout=2000"


class PostgresDatabase(Database):
    def backup(self, path: Path) -> None:
        raise StoreError(f"{self.name} is not a file: back it up with pg_dump")

    def _create_engine(self) -> Engine:
        if find_spec("psycopg") is None:
            raise StoreError("it needs `pip install twistedgames[postgres]`")
        given = self.url.query
        settings = {key: value for key, value in _CONNECTION.items() if key not in given}
        settings["options"] = f"{_SESSION} {given.get('options', '')}"
        settings["client_encoding"] = "UTF8"
        return create_engine(
            self.url,
            connect_args=settings,
            hide_parameters=True,
            pool_pre_ping=True,
            # The fence counts on each statement seeing what was committed before it.
            isolation_level="READ COMMITTED",
        )

    def _check_schema(self, db: Connection) -> None:
        if (encoding := db.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
            advice = "make one with `createdb --encoding=UTF8 --locale=C --template=template0`"
            raise StoreError(f"its encoding is {encoding}, and players' names need UTF8: {advice}")
        # Of nodes that start together, one migrates and the others then find nothing to do.
        lift_idle_timeout(db)
        db.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        super()._check_schema(db)


def lift_idle_timeout(db: Connection) -> None:
    db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
