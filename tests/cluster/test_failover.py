"""A match outlives its node, and its database's absence."""

from attrs import evolve

from tests.cluster.support import ClusterCase
from tests.support import types
from twistedgames.catalog import Catalog
from twistedgames.client import Status
from twistedgames.games import pong, tictactoe
from twistedgames.testing.faulty_store import StoreHealth
from twistedgames.wire.replies import Error, State
from twistedgames.wire.requests import AddBot, Create, Watch

DOWN = StoreHealth(fails_before=1)


class FailoverTests(ClusterCase):
    def assertPlayOn(self, fault, *, within, losing):
        ada, bo = self.rally(self.a)
        fault()
        self.world.run(0.01)
        seen = ada.match.step
        ada.heard.clear()
        paused = self.seconds_until(
            lambda: ada.node != self.a.address and min(ada.match.step, bo.match.step) > seen + 60
        )
        self.assertLess(paused - 1, within)
        steps = [each.step for each in ada.heard if isinstance(each, State)]
        self.assertGreaterEqual(min(steps), seen - losing)
        self.assertEqual([each for each in ada.heard + bo.heard if isinstance(each, Error)], [])
        self.assertEqual(self.world.log.named("seat.stand_in"), [])
        return ada

    def test_a_node_dies(self):
        self.assertPlayOn(self.a.crash, within=8, losing=60)

    def test_a_node_freezes(self):
        self.assertPlayOn(self.a.freeze, within=8, losing=60)

    def test_a_node_is_cut_off_from_the_database(self):
        self.assertPlayOn(lambda: setattr(self.a.line, "cut", True), within=9, losing=60)

    def test_a_node_is_drained(self):
        ada = self.assertPlayOn(self.a.drain, within=1, losing=0)
        self.assertNotIn(Status.RECONNECTING, ada.heard)

    def test_a_node_is_stopped(self):
        self.assertPlayOn(self.a.stop, within=1, losing=0)

    def test_a_request_that_crosses_a_hand_over_takes_effect_once(self):
        ada = self.client(self.a, "Ada")
        ada.send(Create("nimmt"))
        self.world.run(1)
        ada.send(AddBot())
        self.world.run(1)
        ada.send(AddBot())
        self.a.drain()
        self.world.run(1)
        self.assertNotEqual(ada.node, self.a.address)
        self.assertEqual(len(ada.room.seats), 3)

    def test_a_room_that_awaits_its_turn_to_go_may_start_a_match(self):
        ada = self.player(self.a, "Ada")
        self.ask(ada, "create", game="tictactoe")
        self.ask(ada, "add_bot")
        self.a.server.rooms.draining = True
        self.assertIn("state", types(self.ask(ada, "ready")))

    def test_a_spectator_follows_a_drain(self):
        (ada, _), eve = self.rally(self.a), self.client(self.a, "Eve")
        eve.send(Watch(ada.room.room))
        self.world.run(1)
        self.a.drain()
        step = eve.match.step
        self.world.run_until(lambda: eve.match and eve.match.step > step + 30, within=2)

    def test_a_rolling_restart_ends_no_match(self):
        ada, _ = self.rally(self.a)
        for machine in self.world.machines * 2:
            machine.stop()
            self.world.run(1)
            self.world.start()
        step = ada.match.step
        self.world.run_until(lambda: ada.match.step > step, within=1)
        self.assertEqual(len(self.world.log.named("match.started")), 1)

    def test_hello_waits_for_the_room_with_its_sealed_card(self):
        ada, _ = self.match(self.a, "nimmt")
        card = ada.state["view"]["hand"][0]
        ada.act(card=card)
        self.a.crash()
        self.world.run(2)
        back = self.follow({"port": self.b.address.port}, "Ada", ada.key)
        self.assertEqual(back.all("error"), [])
        self.assertEqual((back.code, back.state["answer"]["card"]), (ada.code, card))

    def test_a_node_that_is_started_again_at_once_sends_nobody_to_itself(self):
        ada, _ = self.match(self.a, "tictactoe")
        self.a.crash()
        self.a.start()
        self.world.run(0.1)
        back = self.player(self.a, "Ada", key=ada.key)
        self.assertNotIn(self.a.address.port, [each["port"] for each in back.all("redirect")])
        self.assertTrue(self.world.log.named("match.recovered"))

    def test_a_node_that_wakes_says_only_where_to_go(self):
        (ada, bo), (cy, _) = self.match(self.a, "tictactoe"), self.match(self.a, "pong")
        self.world.run(1)
        match = self.a.server.rooms[cy.code].match
        self.a.freeze()
        step = match.step
        ada.post("act", ask=1, action={"row": 1, "col": 1})
        self.world.run(10)
        for peer in (ada, bo, cy):
            peer.take()
        # Slowly, so that ticks come before the news of the eviction.
        self.world.database.health = StoreHealth(0.3)
        self.a.thaw()
        self.world.run(3)
        self.assertEqual(match.step, step)
        for peer in (ada, bo, cy):
            self.assertEqual([t for t in types(peer.take()) if t != "notice"], ["redirect"])
        self.world.database.health = StoreHealth()
        self.assertEqual(self.follow(ada.last("redirect"), "Ada", ada.key).state["step"], 0)
        self.assertEqual(
            types(self.ask(self.player(self.a, "Di"), "create", game="pong")), ["room"]
        )

    def test_no_node_adopts_a_version_that_it_lacks(self):
        for machine, games in (
            (self.b, [evolve(tictactoe.game, version=99)]),
            (self.c, [pong.game]),
        ):
            machine.stop()
            self.world.run(1)
            machine.catalog = Catalog(games)
            self.world.start()
        ada, _ = self.match(self.a, "tictactoe")
        ada.act(row=1, col=1)
        self.a.drain()
        self.world.run(2)
        self.assertIn(ada.code, self.a.server.rooms)
        self.a.crash()
        self.world.run(10)
        self.assertIsNone(self.player(self.b, "Ada", key=ada.key).last("welcome")["room"])
        self.assertEqual(self.world.log.named("room.unrecoverable"), [])
        self.world.start()
        self.assertEqual(self.player(self.a, "Ada", key=ada.key).state["step"], 1)

    def test_a_room_with_a_player_who_cannot_follow_stays(self):
        old = self.player(self.a, "Old", local=True)
        self.ask(old, "create", game="pong")
        self.a.drain()
        self.world.run(2)
        self.assertEqual((old.take(), list(self.a.server.rooms)), ([], [old.code]))


class OutageTests(ClusterCase):
    def test_nothing_is_announced_or_stolen_and_play_resumes(self):
        for seconds in (1, 3, 5, 200):
            self.build()
            ada, bo = self.match(self.a, "tictactoe")
            self.world.database.health = DOWN
            ada.act(row=1, col=1)
            self.world.run(seconds)
            self.assertEqual(bo.state["step"], 0)
            self.assertIn("cannot save", bo.all("notice")[0]["text"])
            # The owner is the last to find the database again.
            self.world.database.health, self.a.line.cut = StoreHealth(), True
            self.world.run(2.5 if seconds > 1 else 0)
            self.a.line.cut = False
            self.world.run(6)
            self.assertEqual(bo.state["step"], 1)
            self.assertEqual(self.world.log.named("node.evicted"), [])
            self.assertEqual(len(self.world.log.named("cluster.unreachable")), 3)

    def test_the_real_clients_sit_out_a_long_one(self):
        ada, _ = self.rally(self.a)
        self.world.database.health = DOWN
        self.world.run(2)
        step = ada.match.step
        self.world.run(200)
        self.assertEqual(ada.match.step, step)
        self.world.database.health = StoreHealth()
        self.world.run_until(lambda: ada.match.step > step, within=10)
        self.assertEqual(self.world.log.named("match.recovered"), [])
