"""The game owns the clock."""

from tests.server.party import PartyCase, view


class TimedAskTests(PartyCase):
    def test_the_step_comes_at_the_deadline_with_the_answers_that_are_in(self):
        ada, bo = self.match("league", "Ada", "Bo")
        self.assertEqual((ada.state["seconds"], ada.state["deadline"]), (10, 10))
        self.world.run(2.5)
        ada.act(coins=4)
        self.assertEqual(ada.state["deadline"], 7.5)
        self.world.run(7.4)
        self.assertEqual(bo.state["step"], 0)
        self.world.run(0.1)
        self.assertEqual((view(bo)["coins"], view(bo)["times"]), ({"0": 4, "1": 0}, {"0": 2500}))
        self.assertRefused(bo.say("act", ask=1, action={"coins": 1}), "late")
        self.world.run(2)
        self.assertEqual(bo.state["ask"], 3)

    def test_a_plain_ask_has_answer_times_too(self):
        ada, bo = self.match("league", "Ada", "Bo", options={"seconds": None})
        for peer in (bo, ada):
            self.world.run(1.25)
            peer.act(coins=1)
        self.assertEqual(view(ada)["times"], {"0": 2500, "1": 1250})

    def test_no_bot_answers_for_a_person_who_is_slow_or_away_and_nothing_is_sent(self):
        ada, bo = self.match("league", "Ada", "Bo", options={"seconds": 110})
        bo.hang_up()
        ada.take()
        self.world.run(109)
        self.assertEqual(ada.take(), [])
        self.assertEqual(len(self.world.server.ticker), 0)
        self.world.run(1)
        self.assertEqual((ada.state["step"], view(ada)["coins"]), (1, {"0": 0, "1": 0}))

    def test_the_clock_runs_while_nobody_is_connected(self):
        [ada] = self.match("fair", "Ada")
        ada.hang_up()
        self.world.run(4)
        self.assertEqual(self.back(ada).state["deadline"], 6)

    def test_bots_answer_for_their_own_seats(self):
        [ada] = self.room("league", "Ada")
        ada.say("add_bot")
        ada.say("ready")
        self.world.run(10)
        self.assertEqual(view(ada)["coins"], {"0": 0, "1": 1})

    def test_after_a_crash_it_goes_on_from_the_last_saved_time_once_a_player_is_back(self):
        ada, bo = self.match("league", "Ada", "Bo")
        self.world.run(3)
        ada.act(coins=1)
        self.world.run(2)
        self.restart(after=500)
        self.world.run(20)
        bo = self.back(bo)
        self.assertEqual((bo.state["step"], bo.state["deadline"]), (0, 7))
        self.world.run(1)
        bo.act(coins=1)
        self.assertEqual(view(bo)["times"], {"0": 3000, "1": 4000})

    def test_a_clean_stop_keeps_the_time(self):
        [ada] = self.match("fair", "Ada")
        self.world.run(6)
        self.world.stop()
        self.world.run(100)
        self.world.start()
        self.assertEqual(self.back(ada).state["deadline"], 4)

    def test_time_in_which_nothing_can_be_saved_is_charged_to_nobody(self):
        ada, bo = self.match("league", "Ada", "Bo")
        self.world.run(1)
        self.store.failing = True
        ada.act(coins=1)
        self.world.run(60)
        self.store.failing = False
        self.world.run_until(lambda: bo.all("answered"))
        bo.act(coins=1)
        self.assertIn(view(bo)["times"]["1"], range(1000, 1020))

    def test_asks_of_no_seconds_cannot_spin_the_daemon(self):
        [ada] = self.match("fair", "Ada", options={"seconds": 0, "pause": 0, "rounds": 10**9})
        self.world.run(2)
        self.assertIn(ada.state["step"], range(58, 62))
