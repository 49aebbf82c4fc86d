"""Time for which the whole process stood still counts against nobody."""

from tests.groups.support import GroupCase


class SuspensionTests(GroupCase):
    def suspend(self, seconds):
        self.world.clock.rightNow += seconds

    def test_a_room_whose_player_is_away_still_waits_for_them_but_not_for_ever(self):
        [ada] = self.match("bricks", "Ada")
        ada.hang_up()
        self.suspend(300)
        self.world.run(119)
        self.assertEqual(len(self.world.server.rooms), 1)
        self.world.run(2)
        self.assertEqual(len(self.world.server.rooms), 0)

    def test_no_bot_takes_a_turn(self):
        ada, _ = self.match("tictactoe", "Ada", "Bo")
        self.suspend(60)
        self.world.run(40)
        self.assertEqual(ada.state["step"], 0)

    def test_nobody_loses_a_tournaments_match_by_staying_away(self):
        ada, bo = self.player("Ada"), self.player("Bo")
        code = ada.say("create", game="tictactoe", tournament="knockout")[0]["code"]
        for peer in (ada, bo):
            peer.say("join", room=code)
        ada.say("start")
        ada.say("ready")
        self.suspend(200)
        self.world.run(10)
        bo.say("ready")
        self.assertEqual(bo.room["phase"], "playing")

    def test_a_games_own_clock_goes_on_from_its_last_input(self):
        ada, bo = self.match("fair", "Ada", "Bo")
        self.world.run(4)
        ada.act(coins=1)
        self.suspend(60)
        self.assertEqual((bo.state["ask"], bo.state["deadline"]), (1, 6))
        self.world.run(6.1)
        self.assertEqual(bo.state["step"], 1)
