"""The directory's contract, in memory and on a real PostgreSQL."""

from pathlib import Path

from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults
from twisted.trial.unittest import TestCase

from tests import postgres
from tests.storage.contract import outcome_of
from tests.storage.sql_contract import at_once
from twistedgames.cluster.directory import Listing, NodeInfo, RoomLocation
from twistedgames.server.ports.archive import StoreError
from twistedgames.server.ports.store import NewMatch, SavedPage, SavedRoom, SavedSeat
from twistedgames.storage.choice import choose_database
from twistedgames.storage.directory import members
from twistedgames.storage.directory.sql import SqlDirectory
from twistedgames.storage.memory import MemoryStore
from twistedgames.storage.sql import SqlStore
from twistedgames.testing.cluster.directory import MemoryDirectory
from twistedgames.wire.replies import NodeAddress, RoomSummary

CARD = NodeInfo(address=NodeAddress("host", 1), games={"pong": [3]})
ROOM = SavedRoom("AAAA", "pong", {}, False, False, [SavedSeat("Ada", 1, None, False, True)])
NEW = NewMatch(3, False, b"seed")


def summary(code, players=1):
    return RoomSummary(code, "pong", "waiting", "Ada", players, 2, 0)


class DirectoryContract:
    async def setUp(self):
        self.directory = directory = await self.make_directory()
        self.a, self.b = await directory.join(CARD), await directory.join(CARD)
        await directory.claim_room(ROOM, self.a)
        await directory.post("AAAA", Listing(summary("AAAA"), False, frozenset([1])), self.a)
        self.number = await directory.open_match(ROOM, NEW, self.a)
        await directory.append(self.number, SavedPage(0, b"page"), self.a)

    async def assertFenced(self, node):
        directory, page = self.directory, SavedPage(1, b"late")
        for write in (
            lambda: directory.save_room(ROOM, node),
            lambda: directory.open_match(ROOM, NEW, node),
            lambda: directory.append(self.number, page, node),
            lambda: directory.close_match(ROOM, self.number, page, outcome_of(ROOM, [1]), node),
            lambda: directory.post("AAAA", Listing(), node),
        ):
            await self.assertFailure(Deferred.fromCoroutine(write()), StoreError)

    async def test_only_an_expired_node_is_evicted_and_then_it_can_write_nothing(self):
        directory = self.directory
        self.assertFalse(await directory.evict(self.a))
        self.assertEqual(await directory.adopt(["AAAA"], self.b), [])
        self.wait(5)
        self.assertTrue(await directory.evict(self.a))
        await self.assertFenced(self.a)
        await self.assertFailure(
            Deferred.fromCoroutine(directory.drop_room("AAAA", self.a)), StoreError
        )
        self.assertIsNone(await directory.beat(self.a, CARD, []))
        for _ in range(2):
            [adopted] = await directory.adopt(["AAAA", "NONE"], self.b)
        self.assertEqual((adopted.stored.room, adopted.players, adopted.handed), (ROOM, {1}, False))
        self.assertEqual(adopted.stored.match.pages, [SavedPage(0, b"page")])

    async def test_a_released_room_is_no_longer_the_nodes(self):
        await self.directory.release("AAAA", self.a)
        self.assertTrue((await self.directory.adopt(["AAAA"], self.b))[0].handed)
        await self.assertFenced(self.a)
        await self.directory.drop_room("AAAA", self.a)
        await self.directory.release("AAAA", self.a)
        self.assertEqual(await self.directory.find_seat(1), RoomLocation("AAAA", self.b, "pong", 3))

    async def test_a_node_is_steady_after_a_whole_lease_without_a_gap(self):
        steady = []
        for seconds in (1.5, 1.5, 1.5, 3, 1.5):
            self.wait(seconds)
            steady.append((await self.directory.beat(self.a, CARD, [])).steady)
        self.assertEqual(steady, [False, False, True, False, False])

    async def test_orphans_are_those_that_the_node_can_run(self):
        await self.directory.depart(self.a)
        cases = [({"pong": [2, 3]}, []), ({"pong": [4]}, []), ({}, []), ({"pong": [3]}, ["AAAA"])]
        pulses = [
            await self.directory.beat(self.b, NodeInfo(address=CARD.address, games=games), unfit)
            for games, unfit in cases
        ]
        self.assertEqual([len(pulse.orphans) for pulse in pulses], [1, 0, 0, 0])

    async def test_a_dropped_room_leaves_nothing(self):
        self.assertFalse(await self.directory.claim_room(ROOM, self.b))
        await self.directory.drop_room("AAAA", self.a)
        self.assertIsNone(await self.directory.find_room("AAAA"))
        self.assertTrue(await self.directory.claim_room(ROOM, self.b))
        self.assertIsNone(await self.directory.find_seat(1))

    async def test_the_list_puts_free_seats_first(self):
        directory = self.directory
        await directory.post("AAAA", Listing(summary("AAAA", 2)), self.a)
        for code, listed in (("BBBB", None), ("CCCC", summary("CCCC"))):
            await directory.claim_room(SavedRoom(code, "pong", {}, False, False), self.a)
            await directory.post(code, Listing(listed), self.a)
        self.assertEqual(
            await directory.list_rooms(self.b, 9), [summary("CCCC"), summary("AAAA", 2)]
        )
        self.assertEqual(await directory.list_rooms(self.b, 1), [summary("CCCC")])
        self.assertEqual(await directory.list_rooms(self.a, 9), [])

    async def test_one_node_at_a_time_holds_a_player(self):
        directory, a, b = self.directory, self.a, self.b
        self.assertEqual([await directory.hold(7, node) for node in (a, b, a)], [a, a, a])
        await directory.let_go(7, b)
        self.assertEqual(await directory.hold(7, b), a)
        await directory.depart(a)
        self.assertEqual(await directory.hold(7, b), b)

    async def test_a_seat_is_forsaken_only_in_a_room_without_a_node(self):
        self.assertFalse(await self.directory.give_up_seat(1, self.b))
        await self.directory.depart(self.a)
        self.assertTrue(await self.directory.give_up_seat(1, self.b))
        self.assertEqual((await self.directory.adopt(["AAAA"], self.b))[0].players, set())

    async def test_a_seeker_is_sent_to_a_waiting_room_or_else_to_another_seeker(self):
        directory, a, b = self.directory, self.a, self.b
        both = [a, b]
        await directory.hold(7, b)
        await directory.hold(8, a)
        self.assertIsNone(await directory.seek(7, "pong", both, both, b))
        self.assertEqual(await directory.seek(8, "pong", both, both, a), b)
        await directory.post("AAAA", Listing(waiting=True), a)
        self.assertEqual(await directory.seek(7, "pong", both, both, b), a)
        self.assertIsNone(await directory.seek(8, "pong", [b], [a], a))

    async def test_an_order_is_given_out_once_and_answered(self):
        directory = self.directory
        number = await directory.send_order(self.b, b"do")
        pulses = [await directory.beat(node, CARD, []) for node in (self.a, self.b, self.b)]
        self.assertEqual([[each.body for each in p.orders] for p in pulses], [[], [b"do"], []])
        self.assertEqual(await directory.collect_answers([number]), {})
        await directory.answer_order(number, b"done")
        self.assertEqual(await directory.collect_answers([number]), {number: b"done"})


class MemoryTests(DirectoryContract, TestCase):
    now = 0

    async def make_directory(self):
        return MemoryDirectory(MemoryStore(), lambda: self.now)

    def wait(self, seconds):
        self.now += seconds


class PostgresTests(DirectoryContract, TestCase):
    url = None

    async def make_directory(self):
        self.url = self.url or postgres.shared().new_database()
        self.store = store = SqlStore(reactor, choose_database(self.url, Path()))
        directory = SqlDirectory(reactor, store)
        self.addCleanup(lambda: gatherResults(at_once([directory.close(), store.close()])))
        await store.open()
        return directory

    def wait(self, seconds):
        earlier = f"UPDATE nodes SET beat = beat - {seconds}, steady = steady - {seconds}"
        postgres.shared().execute(earlier, self.url)

    async def test_a_node_that_froze_inside_a_write_is_evicted_and_cannot_commit(self):
        with self.assertRaises(Exception) as raised:  # noqa: SIM117
            with self.store.database.transaction(writes=True) as db:
                members.fence(db, self.a)
                self.wait(5)
                evicted = await self.directory.evict(self.a)
        self.assertTrue(evicted)
        self.assertIn("administrator command", str(raised.exception))

    async def test_nodes_that_race_get_a_room_once_and_their_seekers_meet(self):
        directories = [self.directory, await self.make_directory()]
        nodes = [self.a, self.b]
        racers = list(zip(directories, nodes, (7, 8), strict=True))
        await self.directory.release("AAAA", self.a)
        won = await gatherResults(at_once(each.adopt(["AAAA"], node) for each, node, _ in racers))
        self.assertEqual(sorted(map(len, won)), [0, 1])
        for _ in range(10):
            await gatherResults(at_once(each.hold(who, node) for each, node, who in racers))
            seeks = (each.seek(who, "pong", nodes, nodes, node) for each, node, who in racers)
            self.assertEqual((await gatherResults(at_once(seeks))).count(None), 1)
            await gatherResults(at_once(each.let_go(who, node) for each, node, who in racers))
