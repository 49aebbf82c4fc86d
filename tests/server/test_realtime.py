from tests.support import ServerCase, types
from tests.toys import dials
from twistedgames.games import pong, tictactoe


def dial(peer, seat=0):
    return peer.state["view"]["positions"][seat]


class RealTimeTests(ServerCase):
    games = (dials, pong.game, tictactoe.game)

    def test_sixty_steps_and_thirty_states_a_second_without_drift(self):
        [ada] = self.match("dials", "Ada", options={"steps": 10_000})
        self.world.run(20)
        self.assertEqual([state["step"] for state in ada.all("state")], list(range(0, 1201, 2)))

    def test_the_ticker_sleeps_when_nothing_runs(self):
        [ada] = self.match("dials", "Ada", options={"steps": 5})
        self.world.run(1)
        self.assertEqual((ada.state["step"], ada.room["phase"]), (5, "over"))
        self.assertEqual([call for call in self.world.clock.calls if call.getTime() < 5], [])

    def test_after_a_stall_it_catches_up_a_little_and_lets_the_rest_go(self):
        [ada] = self.match("dials", "Ada")
        self.world.clock.advance(5)
        self.assertEqual(ada.state["step"], 6)
        self.world.run(1)
        self.assertEqual(ada.state["step"], 66)

    def test_an_input_applies_at_its_step_and_holds(self):
        [ada] = self.match("dials", "Ada")
        ada.say("input", seq=1, step=20, action={"by": 1})
        self.world.run(20 / 60)
        self.assertEqual((dial(ada), ada.state["acks"]), (0, [0]))
        self.world.run(10 / 60)
        self.assertEqual((dial(ada), ada.state["acks"]), (10, [1]))

    def test_a_late_input_applies_at_once_and_a_stale_one_never(self):
        [ada] = self.match("dials", "Ada")
        self.world.run(1)
        ada.say("input", seq=5, step=3, action={"by": 1})
        self.assertEqual(ada.say("input", seq=4, action={"by": 7}), [])
        self.world.run(1)
        self.assertEqual(dial(ada), 60)

    def test_a_newer_input_replaces_those_that_were_to_come_after_it(self):
        [ada] = self.match("dials", "Ada")
        ada.say("input", seq=1, step=30, action={"by": 7})
        ada.say("input", seq=2, action={"by": 1})
        self.world.run(1)
        self.assertEqual(dial(ada), 60)

    def test_bad_inputs_are_named_and_change_nothing(self):
        [ada] = self.match("dials", "Ada")
        self.assertRefused(ada.say("input", seq=1, step=31, action={"by": 1}), "bad_step", "30")
        self.assertRefused(ada.say("input", seq=1, action={"by": "far"}), "bad_action", "By")
        self.assertRefused(ada.say("input", seq=1, action={"by": -10}), "illegal", "Not so hard")
        self.assertRefused(ada.say("act", ask=1, action={}), "not_asked", "input")
        self.world.run(1)
        self.assertEqual((dial(ada), ada.state["acks"]), (0, [0]))

    def test_an_input_that_crosses_the_end_is_no_error(self):
        [ada] = self.match("dials", "Ada", options={"steps": 2})
        self.world.run(1)
        self.assertEqual(ada.say("input", seq=1, action={}), [])

    def test_a_drop_pauses_and_a_return_counts_down(self):
        ada, bo = self.match("dials", "Ada", "Bo")
        ada.say("input", seq=50, action={"by": 0})
        self.world.run(1)
        ada.hang_up()
        self.world.run(5)
        ada = self.player("Ada", key=ada.key)
        self.assertEqual(
            (bo.room["phase"], bo.room["starts_in"], ada.state["step"]), ("paused", 3, 60)
        )
        ada.say("input", seq=1, action={"by": 1})
        self.world.run(4)
        self.assertEqual((bo.room["phase"], bo.state["step"], dial(bo)), ("playing", 120, 60))

    def test_a_bot_plays_for_whoever_stays_away(self):
        ada, bo = self.match("dials", "Ada", "Bo")
        ada.hang_up()
        self.world.run(10 + 3 + 1)
        self.assertEqual((dial(bo), dial(bo, 1)), (-60, 0))

    def test_nobody_can_keep_pausing_a_match(self):
        ada, bo = self.match("dials", "Ada", "Bo")
        for _ in range(3):
            ada.hang_up()
            ada = self.player("Ada", key=ada.key)
        self.world.run(3.5)
        ada.hang_up()
        self.assertEqual((bo.room["phase"], bo.room["seats"][0]["stand_in"]), ("playing", True))

    def test_a_forfeit_keeps_the_score_so_far(self):
        ada, bo = self.match("pong", "Ada", "Bo")
        self.world.run_until(lambda: any(ada.state["view"]["score"]))
        score = ada.state["view"]["score"]
        leader = score.index(1)
        (ada, bo)[leader].say("leave")
        results = (bo, ada)[leader].last("over")["results"]
        self.assertEqual(([r["score"] for r in results], results[leader]["rank"]), (score, 2))

    def test_a_game_may_both_tick_and_ask(self):
        [ada] = self.match("dials", "Ada", options={"steps": 15, "ask_every": 10})
        self.world.run(5)
        self.assertEqual((ada.state["step"], ada.state["ask"]), (9, 10))
        ada.act(by=5)
        self.world.run(1)
        self.assertEqual(ada.last("over")["results"][0]["score"], 5)

    def test_a_reader_that_stalls_skips_states_and_holds_nobody_up(self):
        [ada] = self.match("dials", "Ada", options={"steps": 10_000, "padding": 5000})
        eve = self.spectator(ada.code)
        eve.transport.pauseProducing()
        self.world.run(10)
        self.assertEqual(len(ada.all("state")), 301)
        eve.transport.resumeProducing()
        self.world.run(0.1)
        self.assertLess(len(eve.all("state")), 25)
        self.assertEqual(eve.state, ada.state)

    def test_a_reader_that_falls_too_far_behind_on_turns_is_dropped(self):
        [ada] = self.match("dials", "Ada", options={"ask_every": 1, "padding": 100_000})
        self.spectator(ada.code).transport.pauseProducing()
        for _ in range(15):
            ada.act(by=1)
        self.assertEqual((ada.room["spectators"], dial(ada)), (0, 15))
        self.assertIn("slow", self.world.log.named("player.disconnected")[0]["reason"])


class FailureTests(ServerCase):
    games = (dials, pong.game)

    def fails(self, options, *, bot=None):
        self.build()
        neighbour, _ = self.match("pong", "Cy", "Di")
        [ada] = self.room("dials", "Ada", options=options)
        eve = self.spectator(ada.code)
        if bot:
            ada.say("add_bot", level=bot)
        ada.say("ready")
        for _ in range(4):
            if (state := ada.state) and not ada.last("error"):
                if state["ask"]:
                    ada.act(by=1)
                else:
                    ada.say("input", seq=state["step"] + 1, action={"by": 1})
            self.world.run(0.25)
        for peer in (ada, eve):
            [error] = peer.all("error")
            self.assertEqual(error["code"], "game_failed")
            self.assertNotIn("a bug in", error["message"])
        self.assertEqual(len(self.world.log.named("game.failed")), 1)
        self.assertEqual(neighbour.state["step"], 60)
        self.assertEqual(types(ada.say("create", game="dials")), ["room"])
        self.world.log.remove(next(event for event in self.world.log if "log_failure" in event))

    def test_a_game_that_raises_closes_only_its_room(self):
        self.fails({"breaks_in": "start"})
        for hook in ("pending", "check", "step", "view"):
            for ask_every in (0, 1):
                self.fails({"breaks_in": hook, "breaks_at": 2, "ask_every": ask_every})

    def test_so_does_a_bot_that_raises_or_cheats(self):
        self.fails({}, bot="broken")
        self.fails({}, bot="cheat")
