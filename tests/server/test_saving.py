"""Nothing is announced before the store has it."""

from twisted.internet.defer import Deferred

from tests.support import ServerCase, types
from twistedgames.storage.memory import MemoryStore


class MoodyStore:
    def __init__(self):
        self.failing = False
        self._held = None
        self._store = MemoryStore()

    def hold(self):
        self._held = []

    def release(self):
        held, self._held = self._held, None
        for call in held:
            call.callback(None)

    def __getattr__(self, name):
        async def call(*arguments, **options):
            if self._held is not None:
                self._held.append(waiting := Deferred())
                await waiting
            if self.failing:
                raise OSError("No space left on device")
            return await getattr(self._store, name)(*arguments, **options)

        return call


class SavingTests(ServerCase):
    def setUp(self):
        self.store = MoodyStore()
        self.build(store=self.store)

    def test_a_move_is_told_to_nobody_until_it_is_saved(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        eve = self.player("Eve")
        bo.take()
        self.store.hold()
        self.assertEqual(ada.act(row=0, col=0), [])
        self.assertEqual(eve.say("watch", room=ada.code), [])
        self.assertEqual(types(self.player("Bo", key=bo.key).take()), ["welcome"])
        self.store.release()
        self.assertEqual([peer.state["step"] for peer in (ada, eve)], [1, 1])

    def test_answers_keep_the_order_of_requests_that_wait_for_the_store(self):
        self.store.hold()
        ada = self.connect()
        ada.post("hello", protocol=1, name="Ada")
        for kind, fields in [
            ("create", {"game": "pong"}),
            ("start", {}),
            ("leave", {}),
            ("ping", {}),
        ]:
            ada.post(kind, **fields)
        self.assertEqual(ada.take(), [])
        self.store.release()
        self.assertEqual(types(ada.take()), ["welcome", "room", "error", "rooms", "pong"])

    def test_two_who_ask_for_a_quick_match_together_meet(self):
        peers = [self.player("Ada"), self.player("Bo")]
        self.store.hold()
        for peer in peers:
            peer.say("quick", game="pong")
        self.store.release()
        self.assertEqual([peer.room["phase"] for peer in peers], ["playing", "playing"])

    def test_a_failed_write_is_explained_and_retried_and_costs_nobody_a_turn(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        self.store.failing = True
        self.assertEqual(types(ada.act(row=0, col=0)), ["notice"])
        self.assertEqual(types(ada.say("ping")), ["pong"])
        self.assertRefused(self.player("Cy").take(), "unavailable")
        self.world.run(300)
        self.assertEqual(bo.state["step"], 0)
        self.store.failing = False
        self.world.run(2)
        self.assertEqual((bo.state["step"], bo.state["deadline"]), (1, 45))
        self.assertIn("No space left", self.world.log.named("store.failed")[0]["cause"])

    def test_real_time_runs_at_most_a_second_ahead_of_the_store(self):
        ada, _ = self.match("pong", "Ada", "Bo")
        self.world.run(1)
        self.store.hold()
        self.world.run(10)
        self.assertEqual(ada.state["step"], 120)
        self.store.release()
        self.assertEqual((ada.room["phase"], ada.room["starts_in"]), ("paused", 3))
        self.world.run(4)
        self.assertEqual(ada.state["step"], 180)

    def test_a_room_whose_creator_goes_while_it_is_being_saved_is_not_left_behind(self):
        ada = self.player("Ada")
        self.store.hold()
        ada.say("create", game="pong")
        ada.hang_up()
        self.store.release()
        self.world.run(self.world.limits.host_seconds + 1)
        self.assertEqual((self.world.server.rooms, len(self.world.server.roster)), ({}, 0))
