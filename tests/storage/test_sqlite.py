import os
import shutil
import sqlite3
import stat
from contextlib import closing
from unittest import skipIf
from unittest.mock import Mock, patch

from twisted.internet import reactor
from twisted.internet.defer import DeferredList
from twisted.trial.unittest import SynchronousTestCase, TestCase

from tests.e2e.harness import scratch
from tests.storage.sql_contract import SqlContract, at_once
from twistedgames.server.ports.archive import StoreError
from twistedgames.server.ports.store import SavedPage
from twistedgames.storage import sqlite
from twistedgames.storage.choice import choose_database
from twistedgames.storage.sql import SqlStore
from twistedgames.storage.sqlite import SqliteDatabase


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


class SqliteTests(SqlContract, TestCase):
    path = None

    def new_database(self):
        self.path = self.path or scratch(self) / "new folder?#%" / "games.db"
        return SqliteDatabase(self.path)

    @skipIf(os.name == "nt", "Windows has no modes")
    async def test_only_the_owner_can_read_the_files(self):
        await self.seat("Ada")
        await self.store.backup(self.path.with_name("backup"))
        files = [self.path.parent, *self.path.parent.iterdir()]
        self.assertEqual({stat.S_IMODE(file.stat().st_mode) for file in files}, {0o700, 0o600})

    async def test_a_second_daemon_is_refused(self):
        for attempt in (self.new_database().check, self.new_database().open):
            self.assertIn("another daemon", str(self.assertRaises(StoreError, attempt)))
        await self.store.probe()

    async def test_a_backup_is_a_whole_database(self):
        room, number = await self.begin(await self.seat("Ada"))
        await self.store.append(number, SavedPage(0, b"before"))
        copy = self.path.with_name("it's a copy")
        await self.store.backup(copy)
        await self.store.append(number, SavedPage(1, b"after"))
        restored = SqlStore(reactor, SqliteDatabase(copy))
        restored.database.check()
        await restored.open()
        [stored] = await restored.load_rooms()
        await restored.close()
        self.assertEqual((stored.room, stored.match.pages), (room, [SavedPage(0, b"before")]))

    async def test_a_backup_overwrites_nothing(self):
        for path, cause in ((self.path, "exists"), (self.path.parent / "no" / "copy", "No such")):
            [attempt] = at_once([self.store.backup(path)])
            self.assertIn(cause, str(await self.assertFailure(attempt, StoreError)))
        await self.store.probe()

    async def test_while_writes_fail_players_are_still_known(self):
        ada = await self.seat("Ada")
        _, number = await self.begin(ada)
        with self.store.database.transaction(writes=False) as db:
            pooled = db.connection.driver_connection
        pooled.execute("PRAGMA query_only = ON")
        calls = [self.store.append(number, SavedPage(0, b"page")), self.store.probe()]
        ends = await DeferredList(at_once(calls), consumeErrors=True)
        causes = {str(failure.value) for _, failure in ends}
        self.assertEqual(causes, {"attempt to write a readonly database"})
        self.assertEqual(await self.store.find_player(b"Ada", "Ada"), ada.player)
        pooled.execute("PRAGMA query_only = OFF")
        await self.store.append(number, SavedPage(0, b"page"))


class StartTests(SynchronousTestCase):
    def setUp(self):
        self.folder = scratch(self)
        self.path = self.folder / sqlite.FILE_NAME

    def create(self):
        database = SqliteDatabase(self.path)
        database.open()
        database.close()

    def assertRefused(self, saying):
        def contents():
            # The -shm file is an index that every reader rebuilds.
            files = self.folder.iterdir()
            return {f.name: f.read_bytes() for f in files if not f.name.endswith(("shm", "lock"))}

        before = contents()
        message = str(self.assertRaises(StoreError, SqliteDatabase(self.path).check))
        self.assertRegex(message, f"^cannot use the database .*{self.path.name}: .*{saying}.*\\Z")
        self.assertEqual(contents(), before)

    def test_a_check_creates_nothing(self):
        SqliteDatabase(self.folder / "new" / "file").check()
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_an_empty_file_is_a_new_database(self):
        self.path.touch()
        SqliteDatabase(self.path).check()
        self.create()
        self.assertGreater(self.path.stat().st_size, 0)

    def test_a_file_that_is_no_database(self):
        self.path.write_text("Dear diary\n" * 100)
        self.assertRefused("damaged")

    def test_a_truncated_database(self):
        self.create()
        os.truncate(self.path, self.path.stat().st_size // 2)
        self.assertRefused("damaged")

    def test_damage_in_a_table_that_start_up_does_not_read(self):
        self.create()
        self.path.write_bytes(self.path.read_bytes()[:-4096] + b"\xff" * 4096)
        self.assertRefused("damaged")

    def test_the_database_of_another_program(self):
        run_sql(self.path, "CREATE TABLE recipes (name)")
        self.assertRefused("another program")

    def test_a_newer_release_that_was_killed_with_its_log_unfolded(self):
        self.create()
        with closing(sqlite3.connect(self.path, isolation_level=None)) as newer:
            newer.execute("UPDATE alembic_version SET version_num = '9999'")
            self.folder = shutil.copytree(self.folder, scratch(self) / "killed")
        self.path = self.folder / self.path.name
        self.assertRefused("newer release")

    def test_a_state_directory_that_is_a_file(self):
        (self.folder / "state").touch()
        self.path = self.folder / "state" / "deeper" / self.path.name
        self.assertRefused("not a directory")

    def test_a_migration_that_fails_leaves_nothing_behind(self):
        # The view takes the name of the last table to be made.
        run_sql(self.path, "CREATE VIEW probes AS SELECT 1")
        database = SqliteDatabase(self.path)
        self.assertRaises(StoreError, database.open)
        database.close()
        run_sql(self.path, "DROP VIEW probes")
        self.create()

    def test_a_url_names_the_file(self):
        self.assertEqual(choose_database(None, self.folder).path, self.path)
        self.assertEqual(choose_database("sqlite:///a.db", self.folder).path, self.folder / "a.db")
        self.assertEqual(choose_database(f"SQLite:///{self.path}", self.path).path, self.path)

    def test_a_bad_url_is_not_quoted(self):
        for url in (
            "hunter2",
            "mysql://ada:hunter2@host/db",
            "postgresql://a:hunter2",
            "sqlite://",
        ):
            message = str(self.assertRaises(StoreError, choose_database, url, self.folder))
            self.assertIn("takes a URL", message)
            self.assertNotIn("hunter2", message)


class DiskTests(SynchronousTestCase):
    def test_a_commit_reaches_the_disk_on_macos_too(self):
        database = SqliteDatabase(scratch(self) / "db")
        database.open()
        self.addCleanup(database.close)
        with database.transaction(writes=False) as db:
            self.assertEqual(db.exec_driver_sql("PRAGMA fullfsync").scalar(), 1)

    def test_a_full_disk_is_named(self):
        def fail(*arguments, **keywords):
            raise sqlite3.OperationalError("disk I/O error")

        self.patch(sqlite3, "connect", fail)
        for free, cause in [(0, ": the disk is full"), (10**9, ": disk I/O error")]:
            with patch("twistedgames.storage.sqlite.disk_usage", return_value=Mock(free=free)):
                database = SqliteDatabase(scratch(self) / "db")
                self.addCleanup(database.close)
                self.assertIn(cause, str(self.assertRaises(StoreError, database.open)))
