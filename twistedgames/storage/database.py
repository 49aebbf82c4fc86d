"""A database by its URL: checking it, migrating it and beginning transactions. All of it blocks."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Engine, inspect

from twistedgames.server.ports.archive import StoreError


class Database(ABC):
    """What SQLite and PostgreSQL share. `check` and `open` raise `StoreError`."""

    def __init__(self, url: URL, name: str) -> None:
        self.url = url
        self.name = name
        """For messages, so it holds no password."""
        self._engine: Engine | None = None

    def check(self) -> None:
        """Refuse what `open` would, but change nothing and keep nothing open.

        So it can run before twistd forks or drops its rights, while there is still a terminal.
        """
        with self._explained():
            self._check()

    def open(self) -> None:
        """Create the tables, or bring them up to date, all or nothing."""
        with self._explained():
            self._engine = self._create_engine()
            with self.transaction(writes=True) as db:
                self._check_schema(db)
                command.upgrade(_migrations(db), "head")

    def close(self) -> None:
        if self._engine is not None:
            self._engine.dispose()

    @contextmanager
    def transaction(self, *, writes: bool) -> Iterator[Connection]:
        assert self._engine is not None
        with self._engine.begin() as db:
            yield db

    def explain(self, error: Exception) -> str:
        """The driver's first line. SQLAlchemy's words and later lines may quote stored values."""
        cause = getattr(error, "orig", None) or error
        return str(cause).strip().partition("\n")[0] or type(cause).__name__

    @abstractmethod
    def backup(self, path: Path) -> None: ...

    @abstractmethod
    def _create_engine(self) -> Engine: ...

    def _check(self) -> None:
        engine = self._create_engine()
        try:
            with engine.connect() as db:
                self._check_schema(db)
        finally:
            engine.dispose()

    def _check_schema(self, db: Connection) -> None:
        revision = MigrationContext.configure(db).get_current_revision()
        scripts = ScriptDirectory.from_config(_migrations(db)).walk_revisions()
        if revision in {script.revision for script in scripts}:
            return
        tables = set(inspect(db).get_table_names()) - {"alembic_version"}
        if revision is not None and revision.isdigit():
            raise StoreError(f"it is from a newer release (schema {revision}), so upgrade")
        if revision is not None or tables:
            raise StoreError("it holds the tables of another program")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise StoreError(
                f"cannot use the database {self.name}: {self.explain(error)}"
            ) from None


def _migrations(db: Connection) -> Config:
    config = Config(attributes={"connection": db})
    folder = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config
