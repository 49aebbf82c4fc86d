"""What the host may do, a player who lets turns pass, and pausing."""

from functools import partial

from tests.groups.support import GroupCase, seated, who
from tests.support import types


class HostTests(GroupCase):
    def test_only_the_host_may(self):
        ada, bo = self.room("nimmt", "Ada", "Bo")
        for peer in (bo, self.spectator(ada.code)):
            for kind in ("kick", "mute", "lock", "pass_host"):
                self.assertRefused(peer.say(kind, member=who(ada)), "not_host", "Only the room's")
        self.assertRefused(ada.say("kick", member="99"), "unknown_member")
        self.assertRefused(ada.say("kick", member=who(ada)), "unknown_member", "yourself")

    def test_a_removed_member_stays_connected_and_cannot_come_back(self):
        ada, bo = self.room("nimmt", "Ada", "Bo")
        bo.take()
        ada.say("kick", member=who(bo))
        self.assertRefused(bo.take(), "room_closed", "The host has removed you")
        self.assertEqual(seated(ada), ["Ada"])
        self.restart()
        ada, bo = self.back(ada), self.back(bo)
        for kind in ("join", "watch"):
            self.assertRefused(bo.say(kind, room=ada.code), "locked", "removed you")
        bo.say("quick", game="nimmt")
        self.assertNotEqual(bo.code, ada.code)

    def test_removing_an_opponent_wins_no_rating(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        ada.say("kick", member=who(bo))
        self.assertEqual([each["removed"] for each in ada.last("over")["results"]], [False, True])
        self.assertEqual(self.ask(ada, "leaderboard", game="tictactoe")["standings"], [])

    def test_a_removed_member_leaves_the_running_score(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        ada.say("kick", member=who(bo))
        self.assertEqual([each["name"] for each in ada.room["scores"]], ["Ada"])

    def test_a_stranger_cannot_be_removed_from_a_quick_match(self):
        ada, bo = self.player("Ada"), self.player("Bo")
        ada.say("quick", game="tictactoe"), bo.say("quick", game="tictactoe")
        self.assertRefused(ada.say("kick", member=who(bo)), "in_match", "mute")

    def test_leaving_does_not_end_a_mute(self):
        ada, bo = self.room("nimmt", "Ada", "Bo")
        ada.say("mute", member=who(bo))
        bo.say("leave"), bo.say("join", room=ada.code)
        self.assertRefused(bo.say("chat", text="Boo"), "muted")
        ada.say("mute", member=who(bo), muted=False)
        bo.say("chat", text="Sorry")
        self.assertEqual([each["text"] for each in ada.all("chat")], ["Sorry"])

    def test_a_locked_room_is_unlisted_and_admits_only_its_own(self):
        [ada] = self.room("nimmt", "Ada")
        eve, cy = self.spectator(ada.code), self.player("Cy")
        ada.say("lock")
        self.assertEqual(cy.say("list")[0]["rooms"], [])
        self.assertRefused(cy.say("join", room=ada.code), "locked")
        eve.hang_up()
        self.assertEqual(types(self.back(eve).say("watch", room=ada.code)), ["room"])
        ada.say("lock", locked=False)
        self.assertEqual(types(cy.say("join", room=ada.code)), ["room"])

    def test_the_role_passes_on_and_falls_back(self):
        ada, _, cy = self.room("nimmt", "Ada", "Bo", "Cy")
        eve = self.spectator(ada.code)
        self.assertRefused(ada.say("pass_host", member=who(eve)), "no_seat")
        ada.say("pass_host", member=who(cy))
        self.assertEqual(eve.room["host"], 2)
        self.assertRefused(ada.say("lock"), "not_host")
        cy.say("leave"), cy.say("join", room=ada.code)
        self.assertEqual(eve.room["host_member"], who(ada))

    def test_a_tournaments_room_has_no_host_and_no_queue(self):
        ada, bo, cy = map(self.player, ("Ada", "Bo", "Cy"))
        code = self.ask(ada, "create", game="tictactoe", tournament="knockout")["code"]
        self.ask(ada, "join", room=code), self.ask(bo, "join", room=code)
        ada.say("start")
        self.world.run_until(lambda: ada.room and bo.room)
        for kind in ("kick", "mute", "lock", "pass_host", "configure"):
            self.assertRefused(ada.say(kind, member=who(bo), game="pong"), "not_host", "tournament")
        self.assertRefused(cy.say("join", room=ada.code, queue=True), "room_full")

    def test_chat_is_logged_only_when_asked_and_players_are_told(self):
        [ada] = self.room("nimmt", "Ada")
        ada.say("chat", text="Quiet")
        self.assertEqual((self.world.log.named("chat.said"), ada.all("notice")), ([], []))
        self.world.new_server = partial(self.world.new_server, log_chat=True)
        self.restart()
        [bo] = self.room("nimmt", "Bo")
        bo.say("chat", text="Aloud")
        self.assertEqual([each["text"] for each in self.world.log.named("chat.said")], ["Aloud"])
        self.assertTrue(bo.last("welcome")["chat_logged"])
        self.assertIn("log of the chat", bo.last("notice")["text"])


class LapseTests(GroupCase):
    def turn(self, peer):
        peer.act(card=max(peer.state["view"]["hand"]))
        while peer.state["ask"] and peer.state["view"]["choosing"] == "row":
            peer.act(row=0)

    def idle_twice(self):
        ada, bo = self.match("nimmt", "Ada", "Bo")
        while not ada.room["seats"][1]["stand_in"]:
            self.turn(ada)
            self.world.run(45.1)
        self.assertEqual(len(self.world.log.named("turn.timed_out")), 2)
        return ada, bo

    def test_after_two_a_bot_plays_at_once_until_they_act(self):
        ada, bo = self.idle_twice()
        step = ada.state["step"]
        self.turn(ada)
        self.assertGreater(ada.state["step"], step)
        self.assertIn("until you move or chat", bo.last("notice")["text"])
        self.assertNotIn("error", types(bo.say("ready")))
        # The bot has already sealed an answer to the first of these.
        self.turn(ada), self.turn(ada)
        self.assertEqual((ada.room["seats"][1]["stand_in"], ada.state["waiting"]), (False, [1]))

    def test_a_move_between_them_starts_the_count_afresh(self):
        ada, _ = self.match("tictactoe", "Ada", "Bo")
        self.world.run(90.1)
        board = ada.state["view"]["board"]
        row, col = next((r, c) for r in range(3) for c in range(3) if board[r][c] is None)
        ada.act(row=row, col=col)
        self.world.run(90.1)
        self.assertEqual([each["name"] for each in self.world.log.named("seat.stand_in")], ["Bo"])

    def test_the_last_to_be_connected_can_leave_while_a_bot_plays_for_them(self):
        ada, bo = self.idle_twice()
        ada.hang_up()
        self.assertEqual(types(bo.say("leave"))[-1], "rooms")


class PauseTests(GroupCase):
    def test_real_time_stands_still_even_through_a_crash(self):
        [ada] = self.match("bricks", "Ada")
        self.world.run(1)
        ada.say("pause")
        step = ada.state["step"]
        self.restart()
        ada = self.back(ada)
        self.world.run(60)
        self.assertEqual((ada.room["phase"], ada.room["on_hold"]), ("paused", True))
        self.assertEqual(ada.state["step"], step)
        ada.say("pause", paused=False)
        self.world.run(4)
        self.assertGreater(ada.state["step"], step)

    def test_no_turn_lapses(self):
        [ada] = self.room("tictactoe", "Ada")
        ada.say("add_bot"), ada.say("ready"), ada.say("pause")
        self.world.run(200)
        self.assertRefused(ada.act(row=1, col=1), "paused")
        ada.say("pause", paused=False)
        self.assertEqual((ada.state["step"], ada.room["phase"]), (0, "playing"))

    def test_a_second_player_ends_it_and_rules_it_out(self):
        [ada] = self.match("fair", "Ada")
        ada.say("pause")
        self.enter("Bo", ada.code)
        self.assertEqual((ada.room["phase"], "pausable" in ada.room), ("playing", False))
        self.assertRefused(ada.say("pause"), "no_pause")
