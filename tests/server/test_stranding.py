"""Rooms that could leave people waiting for ever, or unable to tell who is who."""

from random import Random

from tests.server.test_lobby import names
from tests.server.test_turns import first_wins
from tests.support import ServerCase
from twistedgames.server import codes


class StrandingTests(ServerCase):
    def quick_pair(self):
        ada, bo = self.player("Ada"), self.player("Bo")
        ada.say("quick", game="tictactoe")
        bo.say("quick", game="tictactoe")
        first_wins(ada, bo)
        return ada, bo

    def test_a_friend_who_was_left_out_gets_the_room_when_the_host_goes(self):
        ada, bo = self.room("shooter", "Ada", "Bo")
        ada.say("start")
        ada.say("leave")
        self.assertEqual((names(bo.room), bo.room["host"], bo.all("error")), (["Bo"], 0, []))

    def test_one_who_asks_again_is_paired_with_one_who_wants_a_rematch(self):
        ada, bo = self.quick_pair()
        bo.say("leave")
        bo.say("quick", game="tictactoe")
        ada.say("ready")
        self.assertEqual((bo.code, bo.room["phase"]), (ada.code, "playing"))
        self.assertEqual(list(self.world.server.rooms), [ada.code])

    def test_one_whose_rival_declines_the_rematch_is_paired_with_a_stranger(self):
        ada, bo = self.quick_pair()
        ada.say("ready")
        cy = self.player("Cy")
        cy.say("quick", game="tictactoe")
        bo.say("leave")
        self.assertEqual((cy.code, cy.room["phase"]), (ada.code, "playing"))

    def test_an_idle_host_holds_up_those_who_are_ready_only_for_a_while(self):
        _, *others = self.room("nimmt", "Ada", "Bo", "Cy", "Di")
        for peer in others:
            peer.say("ready")
        self.assertEqual(others[0].room["starts_in"], 90)
        self.world.run(91)
        room = others[0].room
        self.assertEqual((names(room), room["phase"]), (["Bo", "Cy", "Di"], "playing"))

    def test_a_link_works_for_fifteen_minutes_after_its_host_drops(self):
        [ada] = self.room("pong", "Ada", private=True)
        ada.hang_up()
        self.world.run(890)
        bo = self.player("Bo")
        bo.say("join", room=ada.code)
        self.assertEqual(names(bo.room), ["Ada", "Bo"])
        self.world.run(11)
        self.assertEqual(names(bo.room), ["Bo"])

    def test_someone_who_is_ready_waits_only_a_minute_for_a_host_who_dropped(self):
        ada, bo = self.room("pong", "Ada", "Bo")
        ada.hang_up()
        bo.say("ready")
        self.world.run(61)
        self.assertEqual(names(bo.room), ["Bo"])

    def test_inputs_that_cross_a_leave_are_no_error(self):
        ada, _ = self.match("pong", "Ada", "Bo")
        ada.post("leave")
        ada.post("input", seq=1, action={"target": 1})
        self.assertEqual(ada.all("error"), [])


class NameTests(ServerCase):
    def test_no_two_names_in_a_room_are_alike(self):
        long = "x" * 32
        sam, *_ = self.room("nimmt", "Sam", "sam", "Easy bot", long, long)
        sam.say("add_bot")
        shown = ["Sam", "sam (2)", "Easy bot", long, "x" * 28 + " (2)", "Easy bot 2"]
        self.assertEqual(names(sam.room), shown)
        impostor = self.spectator(sam.code, "Ｓａｍ")
        impostor.say("chat", text="I resign")
        chat, member = sam.last("chat"), impostor.last("welcome")["player"]
        self.assertEqual((chat["name"], chat["member"]), ("Ｓａｍ (3)", member))

    def test_a_number_stays_across_a_reload(self):
        first, second = self.room("pong", "Sam", "Sam")
        self.player("Sam", key=second.key)
        self.player("Sam", key=first.key)
        self.assertEqual(names(self.spectator(first.code).room), ["Sam", "Sam (2)"])

    def test_codes_spell_nothing_rude(self):
        random = Random(0)
        drawn = " ".join(codes.new_code(random) for _ in range(5000))
        self.assertNotRegex(drawn, "KKK|XXX|F[CK]K|FCK|WTF|[34]|F[G6][T7]|PRCK|TWT|69")
        self.assertGreater(len(set(drawn.split())), 4600)
