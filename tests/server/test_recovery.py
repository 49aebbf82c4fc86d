"""What comes back after the daemon has stopped or died, and what happens when something cannot."""

from attrs import evolve
from twisted.internet.defer import TimeoutError

from tests.server.test_saving import MoodyStore
from tests.support import ServerCase, types
from twistedgames.api import STEPS_PER_SECOND
from twistedgames.catalog import Catalog
from twistedgames.client import Status
from twistedgames.server.ports.store import StoredRoom
from twistedgames.server.room.match.recorder import CHECKPOINT_STEPS
from twistedgames.wire.replies import MatchOver
from twistedgames.wire.requests import Join, Ready


class RecoveryCase(ServerCase):
    def end(self):
        self.world.crash()

    def restart(self, after=1):
        self.end()
        self.world.run(after)
        self.world.start()

    def back(self, *peers):
        return [self.player(peer.last("welcome")["name"], key=peer.key) for peer in peers]

    def play_card(self, peer):
        card = peer.state["view"]["hand"][-1]
        peer.act(card=card)
        return card


class _Restarts:
    def test_a_waiting_room_keeps_its_code_seats_options_and_privacy(self):
        ada, bo = self.room("nimmt", "Ada", "Bo", options={"max_heads": 30}, private=True)
        ada.say("add_bot", level="hard")
        bo.say("ready")
        self.restart()
        _, bo_again = self.back(ada, bo)
        self.assertEqual(bo_again.room, bo.room)
        self.assertEqual(self.player("Eve").say("list")[0]["rooms"], [])

    def test_hands_and_sealed_answers_come_back_and_stay_secret(self):
        peers = ada, bo, _ = self.match("nimmt", "Ada", "Bo", "Cy")
        for peer in peers:
            self.play_card(peer)
        for peer in peers:
            if peer.state["ask"] and peer.state["view"]["choosing"] == "row":
                peer.act(row=0)
        card = self.play_card(ada)
        self.restart()
        again = self.back(*peers)
        self.assertEqual([p.state["view"] for p in again], [p.state["view"] for p in peers])
        self.assertEqual(again[0].state["answer"]["card"], card)
        self.assertEqual([p.state.get("answer") for p in again[1:]], [None, None])
        self.assertEqual([p.state["ask"] for p in again], [None, *[bo.state["ask"]] * 2])
        for peer in again[1:]:
            self.play_card(peer)
        self.assertNotIn(card, again[0].state["view"]["hand"])

    def test_statistics_last_and_a_rematch_adds_to_them(self):
        peers = self.match("tictactoe", "Ada", "Bo")
        for matches in (1, 2):
            for turn, (row, col) in enumerate([(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)]):
                self.restart()
                peers = self.back(*peers)
                peers[(turn + matches - 1) % 2].act(row=row, col=col)
            self.restart()
            peers = self.back(*peers)
            self.assertEqual(peers[1].room["phase"], "over")
            self.assertEqual(
                [p["wins"] for p in peers[0].room["stats"]["players"]], [1, matches - 1]
            )
            for peer in peers:
                peer.say("ready")
        self.assertEqual(len(self.world.log.named("match.over")), 2)

    def test_real_time_waits_for_everyone_and_counts_down(self):
        ada, bo = self.match("pong", "Ada", "Bo", options={"points": 99})
        ada.post("input", seq=1, action={"target": 60})
        self.world.run(2.5 * CHECKPOINT_STEPS / STEPS_PER_SECOND + 0.4)
        seen = {state["step"]: state["view"] for state in ada.all("state")}
        self.restart(after=60)
        [ada] = self.back(ada)
        step = ada.state["step"]
        self.assertTrue(max(seen) - self.steps_lost <= step <= max(seen) + 1)
        self.assertEqual(ada.state["view"], seen[step])
        self.assertGreater(sum(ada.state["view"]["score"]), 0)
        self.world.run(20)
        self.assertEqual((ada.room["phase"], ada.room["starts_in"]), ("paused", None))
        self.back(bo)
        self.assertEqual(ada.room["starts_in"], 3)
        self.world.run(2.9)
        self.assertEqual(ada.state["step"], step)
        self.world.run(1)
        self.assertEqual(ada.room["phase"], "playing")
        self.assertGreater(ada.state["step"], step + 40)

    def test_clients_come_back_by_themselves(self):
        [ada] = self.room("tictactoe", "Ada")
        bo = self.world.client("Bo")
        bo.send(Join(ada.code))
        bo.send(Ready())
        ada.say("ready")
        ada.act(row=1, col=1)
        self.restart(after=5)
        self.world.run_until(lambda: bo.status is Status.ONLINE)
        bo.match.act({"row": 0, "col": 0})
        self.world.run()
        self.assertEqual(self.back(ada)[0].state["step"], 2)


class SigtermTests(_Restarts, RecoveryCase):
    steps_lost = 0

    def end(self):
        self.world.stop()


class KillTests(_Restarts, RecoveryCase):
    steps_lost = STEPS_PER_SECOND // 2


class WaitingTests(RecoveryCase):
    def test_a_deadline_starts_afresh_and_no_bot_answers_before_it(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        self.world.run(40)
        self.restart(after=1000)
        self.world.run(100)
        [bo] = self.back(bo)
        self.assertEqual(bo.state["deadline"], 45)
        self.world.run(44)
        self.assertEqual(bo.state["step"], 0)
        self.world.run(2)
        self.assertEqual(bo.state["step"], 1)
        self.assertEqual(self.back(ada)[0].room["seat"], 0)

    def test_real_time_goes_on_with_a_bot_for_whoever_stays_away(self):
        ada, _ = self.match("pong", "Ada", "Bo")
        self.restart()
        [ada] = self.back(ada)
        self.world.run(self.world.limits.recovery_seconds + 4)
        self.assertEqual((ada.room["phase"], ada.room["seats"][1]["stand_in"]), ("playing", True))

    def test_rooms_that_nobody_returns_to_expire_without_a_result(self):
        self.room("pong", "Ada")
        self.match("pong", "Bo", "Cy")
        self.match("nimmt", "Di", "Ed")
        self.restart()
        self.assertEqual(len(self.world.server.rooms), 3)
        self.world.run(self.world.limits.deserted_seconds + 1)
        self.assertEqual(len(self.world.server.rooms), 1)
        self.world.run(self.world.limits.host_seconds)
        self.assertEqual((self.world.server.rooms, self.world.store.rooms), ({}, {}))
        self.assertEqual(self.player("Eve").say("history")[0]["matches"], [])

    def test_a_forfeit_outlasts_a_crash(self):
        ada, bo, cy = self.match("nimmt", "Ada", "Bo", "Cy")
        ada.say("leave")
        self.restart()
        ada, bo, cy = self.back(ada, bo, cy)
        self.assertIsNone(ada.room)
        bo.say("leave")
        self.assertEqual([result["rank"] for result in cy.last("over")["results"]], [3, 2, 1])

    def test_a_result_that_the_crash_swallowed_is_told_once(self):
        [ada] = self.room("tictactoe", "Ada")
        bo, heard = self.world.client("Bo"), []
        bo.subscribe(lambda event: isinstance(event, MatchOver) and heard.append(event))
        bo.send(Join(ada.code))
        bo.send(Ready())
        ada.say("ready")
        close_match = self.world.store.close_match

        async def save_and_die(*arguments):
            results = await close_match(*arguments)
            self.world.crash()
            return results

        self.patch(self.world.store, "close_match", save_and_die)
        ada.say("leave")
        self.assertEqual(heard, [])
        for _ in range(2):
            self.restart()
            self.world.run(5)
            self.assertEqual([(over.match, over.seat) for over in heard], [(1, 1)])


class FullDiskTests(RecoveryCase):
    def setUp(self):
        self.store = MoodyStore()
        self.build(store=self.store)

    def test_a_move_that_was_never_saved_was_never_announced(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        self.store.failing = True
        self.assertEqual(types(ada.act(row=1, col=1)), ["notice"])
        self.assertRaises(TimeoutError, self.world.stop)
        self.store.failing = False
        self.world.start()
        self.assertEqual([peer.state["step"] for peer in (ada, bo, *self.back(ada))], [0, 0, 0])

    def test_a_result_waits_for_the_disk(self):
        ada, bo = self.match("pong", "Ada", "Bo")
        self.store.failing = True
        ada.say("leave")
        self.world.run(30)
        self.assertIsNone(bo.last("over"))
        self.store.failing = False
        self.world.run(2)
        self.assertEqual(len(bo.all("over")), 1)


class UnrecoverableTests(RecoveryCase):
    def setUp(self):
        self.build()
        self.pong = self.match("pong", "Ada", "Bo")
        self.world.run(3)
        self.other = self.match("tictactoe", "Cy", "Di")
        self.game = self.world.catalog.find("pong")
        self.pages = self.world.store.matches[1].pages

    def install(self, *games):
        self.world.catalog = Catalog([self.world.catalog.find("tictactoe"), *games])

    def assertLoggedAndKept(self, saying):
        self.restart()
        [event] = self.world.log.named("room.unrecoverable")
        self.assertEqual((event["room"], event["match"]), (self.pong[0].code, 1))
        self.assertIn(saying, event["cause"])
        self.assertEqual(self.back(*self.other)[0].state["ask"], 1)
        self.assertIsNone(self.back(*self.pong)[0].room)
        self.world.run(600)
        self.assertIn(self.pong[0].code, self.world.store.rooms)

    def test_a_game_that_is_gone_and_later_back(self):
        self.install()
        self.assertLoggedAndKept("pong is not installed")
        self.install(self.game)
        self.restart()
        self.assertEqual(self.back(*self.pong)[0].state["step"], 180)

    def test_a_game_of_another_version(self):
        self.install(evolve(self.game, version=self.game.version + 1))
        self.assertLoggedAndKept(f"version {self.game.version} of pong")

    def test_a_game_that_changed_and_kept_its_version(self):
        def start(seats, options, rng):
            rules = self.game.start(seats, options, rng)
            rules.step({0: self.game.action(100)})
            return rules

        self.install(evolve(self.game, start=start))
        self.assertLoggedAndKept("no longer lead to")

    def test_a_game_that_raises(self):
        self.install(evolve(self.game, start=lambda *_: 1 / 0))
        self.assertLoggedAndKept("division by zero")

    def test_a_damaged_page(self):
        self.pages[2] = evolve(self.pages[2], data=self.pages[2].data[:-3])
        self.assertLoggedAndKept("damaged")

    def test_a_missing_page(self):
        del self.pages[2]
        self.assertLoggedAndKept("missing")

    def test_a_damaged_checkpoint(self):
        self.pages[2] = evolve(self.pages[2], checkpoint=b"junk")
        self.assertLoggedAndKept("checkpoint")

    def test_a_room_that_the_store_cannot_read(self):
        load_rooms = self.world.store.load_rooms

        async def damaged():
            first, second = await load_rooms()
            return [StoredRoom(first.room, first.match, "it is gibberish"), second]

        self.patch(self.world.store, "load_rooms", damaged)
        self.assertLoggedAndKept("gibberish")
