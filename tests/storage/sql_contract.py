"""What `SqlStore` must do on any engine. Mix it into a trial `TestCase` that has `new_database`."""

import threading

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from attrs import evolve
from sqlalchemy import Engine, event, update
from twisted.internet import reactor
from twisted.internet.defer import CancelledError, Deferred, DeferredList, gatherResults

from tests.storage.contract import DAY, NOBODY, RULE, StoreContract, outcome_of
from twistedgames.server.ports.archive import PRUNE_ROWS, StoreError
from twistedgames.server.ports.store import SavedPage
from twistedgames.storage import schema
from twistedgames.storage.sql import SqlStore
from twistedgames.storage.statements import upkeep


def at_once(calls):
    return [Deferred.fromCoroutine(call) for call in calls]


class SqlContract(StoreContract):
    def new_database(self):
        """A `Database` that is not open. It starts empty, and within a test is always the same."""
        raise NotImplementedError

    async def make_store(self, now):
        store = SqlStore(reactor, self.new_database(), now)
        self.addCleanup(lambda: Deferred.fromCoroutine(store.close()))
        await store.open()
        return store

    def behind_its_back(self, statement):
        with self.store.database.transaction(writes=True) as db:
            db.execute(statement)

    def listen(self, name, listener):
        event.listen(Engine, name, listener)
        self.addCleanup(event.remove, Engine, name, listener)

    async def test_the_migrations_lead_to_the_schema(self):
        with self.store.database.transaction(writes=False) as db:
            self.assertEqual(compare_metadata(MigrationContext.configure(db), schema.metadata), [])

    async def test_everything_is_there_after_reopening(self):
        ada, bo = await self.seat("Ada"), await self.seat("Bo")
        await self.play([ada, bo], [1, 2])
        _, number = await self.begin(ada, bo)
        await self.store.append(number, SavedPage(0, b"page"))
        before = [await self.store.load_rooms(), await self.history(), await self.board()]
        await self.store.close()
        self.new_database().check()
        self.store = await self.make_store(lambda: self.now)
        after = [await self.store.load_rooms(), await self.history(), await self.board()]
        self.assertEqual(after, before)

    async def test_many_rooms_share_one_transaction_on_another_thread(self):
        numbers = [(await self.begin())[1] for _ in range(20)]
        commits = []
        self.listen("commit", lambda _: commits.append(threading.current_thread()))
        await gatherResults(at_once(self.store.append(n, SavedPage(0, b"%d" % n)) for n in numbers))
        self.assertEqual(len(commits), 1)
        self.assertIsNot(commits[0], threading.current_thread())
        loaded = [stored.match.pages for stored in await self.store.load_rooms()]
        self.assertEqual(loaded, [[SavedPage(0, b"%d" % n)] for n in numbers])

    async def test_a_bad_write_fails_alone_and_leaves_nothing(self):
        ada, bo = await self.seat("Ada"), await self.seat("Bo")
        (good, one), (bad, two), (_, three) = [await self.begin(ada, bo) for _ in range(3)]
        # This one fails late, after its result and its page are written.
        short = evolve(outcome_of(bad, [1, 2]), results=[])
        calls = [
            self.store.close_match(good, one, SavedPage(0, b"a"), outcome_of(good, [1, 2])),
            self.store.close_match(bad, two, SavedPage(0, b"b"), short),
            self.store.append(three, SavedPage(0, b"c")),
            self.store.append(three, SavedPage(1, None)),
        ]
        ends = await DeferredList(at_once(calls), consumeErrors=True)
        self.assertEqual([worked for worked, _ in ends], [True, False, True, False])
        self.assertIsInstance(ends[1][1].value, StoreError)
        self.assertEqual([standing.matches for standing in await self.board()], [1, 1])
        running = [stored.match and stored.match.pages for stored in await self.store.load_rooms()]
        self.assertEqual(running, [None, [], [SavedPage(0, b"c")]])

    async def test_a_caller_may_lose_patience(self):
        [call] = at_once([self.store.add_player(b"key", "Ada")])
        call.cancel()
        self.failureResultOf(call, CancelledError)
        self.assertIsNone(await self.store.find_player(b"key", "Ada"))

    async def test_a_damaged_room_is_named_and_the_others_load(self):
        (bad, _), (good, _) = await self.begin(), await self.begin()
        rooms = schema.rooms
        self.behind_its_back(update(rooms).where(rooms.c.code == bad.code).values(document="{"))
        first, second = await self.store.load_rooms()
        self.assertEqual((first.room.code, second.room, second.damage), (bad.code, good, None))
        self.assertIn("damaged", first.damage)

    async def test_a_long_journal_is_pruned_in_batches_and_never_seen_in_part(self):
        room, number = await self.begin(await self.seat("Ada"))
        count = PRUNE_ROWS + 10
        await gatherResults(
            at_once(self.store.append(number, SavedPage(n, b"p")) for n in range(count))
        )
        await self.store.close_match(room, number, SavedPage(count, b"p"), outcome_of(room, [1]))
        self.now += 31 * DAY
        self.assertEqual((await self.store.prune(RULE)).pages, PRUNE_ROWS)
        self.assertEqual((await self.store.finished_match(NOBODY, number)).pages, 0)
        self.assertEqual((await self.prune()).pages, 11)

    async def test_journals_are_weighed_in_slices_and_not_for_each_batch(self):
        self.patch(upkeep, "WEIGHED_AT_ONCE", 2)
        self.patch(upkeep, "_JOURNALS_AT_ONCE", 1)
        weigh, slices = upkeep.weigh_journals, []
        self.patch(upkeep, "weigh_journals", lambda *given: slices.append(1) or weigh(*given))
        ada = await self.seat("Ada")
        numbers = [await self.play([ada], [1], page=bytes(100)) for _ in range(9)]
        for _ in range(6):
            self.assertEqual((await self.store.prune(evolve(RULE, journal_bytes=350))).pages, 1)
            self.assertEqual(len(slices), 2)
        await self.prune(evolve(RULE, journal_bytes=350))
        kept = [(await self.store.finished_match(NOBODY, number)).pages for number in numbers]
        self.assertEqual(kept, [0] * 6 + [1] * 3)

    async def test_a_newer_schema_is_refused(self):
        with self.store.database.transaction(writes=True) as db:
            db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        await self.store.close()
        database = self.new_database()
        self.addCleanup(database.close)
        for attempt in (database.check, database.open):
            self.assertIn("newer release", str(self.assertRaises(StoreError, attempt)))
