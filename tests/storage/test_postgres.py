from pathlib import Path
from urllib.parse import quote

from twisted.trial.unittest import SynchronousTestCase, TestCase

from tests import postgres
from tests.e2e.harness import scratch
from tests.storage.contract import DAY, RULE
from tests.storage.sql_contract import SqlContract
from twistedgames.server.ports.archive import Pruned, StoreError
from twistedgames.storage import postgres as module
from twistedgames.storage.choice import choose_database
from twistedgames.storage.statements import upkeep


class PostgresTests(SqlContract, TestCase):
    url = None

    def new_database(self):
        self.url = self.url or postgres.shared().new_database()
        return choose_database(self.url, Path())

    async def test_one_node_prunes_at_a_time(self):
        await self.play([await self.seat("Ada")], [1])
        self.now += 31 * DAY
        with self.store.database.transaction(writes=True) as db:
            self.assertEqual(upkeep.prune(db, RULE, self.now).pages, 1)
            self.assertEqual(await self.store.prune(RULE), Pruned())


class RefusalTests(SynchronousTestCase):
    def complaint(self, url):
        complaint = str(self.assertRaises(StoreError, choose_database(url, Path()).check))
        self.assertNotIn("\n", complaint)
        self.assertNotIn("s3cret", complaint)
        return complaint

    def test_a_wrong_password(self):
        server = postgres.shared()
        server.execute("CREATE ROLE locked LOGIN PASSWORD 'right'")
        for url in (
            server.url(user="locked:s3cret"),
            server.url(user="locked") + "&password=s3cret",
        ):
            self.assertIn("password authentication failed", self.complaint(url))

    def test_no_such_database(self):
        url = postgres.shared().url("nowhere", "games:s3cret")
        self.assertIn('"nowhere" does not exist', self.complaint(url))

    def test_no_server(self):
        url = postgres.shared().url(user="games:s3cret") + "/nowhere"
        self.assertIn("No such file", self.complaint(url))

    def test_a_password_with_an_at_sign_that_is_not_escaped(self):
        with self.assertRaises(StoreError) as raised:
            choose_database("postgresql://games:top@s3cret@127.0.0.1/games", Path())
        self.assertNotIn("s3cret", str(raised.exception))
        self.assertIn("%40", str(raised.exception))

    def test_no_driver(self):
        url = f"postgresql://games:s3cret@/games?host={scratch(self)}"
        self.patch(module, "find_spec", lambda name: None)
        self.assertIn("twistedgames[postgres]", self.complaint(url))

    def test_an_encoding_that_cannot_hold_names(self):
        server = postgres.shared()
        for encoding in ("SQL_ASCII", "LATIN1"):
            name = f"in_{encoding.lower()}"
            server.execute(
                f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0"
            )
            self.assertIn(f"its encoding is {encoding}", self.complaint(server.url(name)))


class UrlTests(SynchronousTestCase):
    def test_a_socket_may_be_percent_encoded_and_one_of_several_hosts(self):
        here = quote(str(postgres.shared().folder), safe="")
        for hosts in (here, f"{here}:5432", f"{here}%2Fgone:5433,{here}:5432", f"{here}0,{here}"):
            choose_database(f"postgres://games@{hosts}/%70ostgres", Path()).check()

    def test_hosts_and_a_password_are_read_as_libpq_reads_them(self):
        text = "postgresql://ada:s3cret%40@[::1]:5433,Two/games?sslmode=require"
        database = choose_database(text, Path())
        expected = {"host": "::1,Two", "port": "5433,", "sslmode": "require"}
        self.assertEqual((database.url.password, database.url.query), ("s3cret@", expected))
        self.assertEqual(database.name, "postgresql+psycopg://ada:***@[::1]:5433,Two/games")

    def test_a_password_without_a_host_is_not_quoted(self):
        error = self.assertRaises(StoreError, choose_database, "postgresql://ada:s3cret/db", Path())
        self.assertNotIn("s3cret", str(error))
