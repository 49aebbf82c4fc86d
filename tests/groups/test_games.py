"""A room changes its game, and its people take turns."""

from collections import Counter

from tests.groups.support import GroupCase, queued, seated, who
from tests.server.party import view
from twistedgames.wire.requests import AddBot, Configure, Create, Ready


class ChangeOfGameTests(GroupCase):
    def test_the_code_members_and_score_stay(self):
        ada, bo = self.room("tictactoe", "Ada", "Bo")
        code, eve = ada.code, self.spectator(ada.code)
        winner = self.win([ada, bo])
        ada.say("configure", game=" Pong ", options={"points": 1})
        room = eve.room
        self.assertEqual((room["room"], room["game"], room["phase"]), (code, "pong", "waiting"))
        self.assertEqual((room["options"], seated(eve)), ({"points": 1}, ["Ada", "Bo"]))
        self.assertEqual([each["name"] for each in room["members"]][2:], ["Eve"])
        self.assertEqual(room["scores"][0]["member"], who(winner))
        ada.say("ready"), bo.say("ready")
        self.world.run_until(lambda: len(eve.all("over")) == 2)
        self.assertEqual(sum(each["points"] for each in eve.room["scores"]), 6)
        self.assertEqual([each["matches"] for each in eve.room["scores"]], [2, 2])

    def test_a_refused_change_changes_nothing(self):
        ada, bo = self.room("tictactoe", "Ada", "Bo")
        self.assertRefused(bo.say("configure", game="pong"), "not_host")
        self.assertRefused(ada.say("configure", game="golf"), "unknown_game")
        self.assertRefused(ada.say("configure", game="pong", options={"points": 0}), "bad_option")
        ada.say("ready"), bo.say("ready")
        self.assertEqual((bo.room["game"], bo.room["phase"]), ("tictactoe", "playing"))
        self.assertRefused(ada.say("configure", game="pong"), "in_match")

    def test_quick_match_finds_it_under_its_new_game_only(self):
        [ada] = self.room("nimmt", "Ada")
        ada.say("add_bot")
        ada.say("configure", game="pong")
        self.assertEqual(seated(ada), ["Ada"])
        bo, cy = self.player("Bo"), self.player("Cy")
        bo.say("quick", game="nimmt"), cy.say("quick", game="pong")
        self.assertEqual((bo.code == ada.code, cy.code == ada.code), (False, True))

    def test_the_match_waits_for_the_new_games_profiles(self):
        ada, bo = self.room("tictactoe", "Ada", "Bo")
        self.store._store.profiles[int(who(bo)), "fair"] = b'{"coins":5,"visits":1}'
        self.store.hold()
        ada.say("configure", game="fair")
        self.world.run(3)
        ada.say("ready"), bo.say("ready")
        self.store.release()
        self.world.run_until(lambda: bo.state)
        self.assertEqual(view(bo)["coins"], {"0": 0, "1": 5})

    def test_the_client_follows(self):
        ada = self.world.client("Ada")
        ada.send(Create("bricks")), ada.send(Ready())
        self.world.run_until(lambda: ada.match and ada.match.over)
        ada.send(Configure(game="tictactoe"))
        self.world.run()
        self.assertIsNone(ada.match)
        ada.send(AddBot()), ada.send(Ready())
        self.world.run_until(lambda: ada.match)
        self.assertEqual(ada.match.game.name, "tictactoe")


class TurnTakingTests(GroupCase):
    def group(self, *names):
        peers = self.room("nimmt", *names)
        peers[0].say("configure", game="tictactoe")
        return peers

    def test_everyone_plays_as_often(self):
        peers, played = self.group("Ada", "Bo", "Cy", "Di", "Ed"), Counter()
        self.assertEqual((seated(peers[0]), queued(peers[0])), (["Ada", "Bo"], ["Cy", "Di", "Ed"]))
        for _ in range(5):
            played.update(seated(peers[0]))
            self.win(peers)
            self.assertEqual(peers[0].room["host_member"], who(peers[0]))
        self.assertEqual(list(played.values()), [2] * 5)

    def test_a_host_in_the_queue_is_still_in_charge(self):
        ada, bo, cy = peers = self.group("Ada", "Bo", "Cy")
        self.win(peers)
        self.assertEqual((queued(bo), bo.room["host"]), (["Ada"], None))
        self.assertRefused(ada.say("ready"), "no_seat", "waiting for your turn")
        self.assertRefused(cy.say("configure", game="nimmt"), "not_host")
        ada.say("configure", game="nimmt")
        self.assertEqual((seated(bo), queued(bo)), (["Ada", "Bo", "Cy"], []))

    def test_a_latecomer_queues_and_gets_a_seat_that_is_given_up(self):
        ada, bo = self.room("tictactoe", "Ada", "Bo")
        cy = self.player("Cy")
        self.assertRefused(cy.say("join", room=ada.code), "room_full")
        cy.say("join", room=ada.code, queue=True)
        self.assertEqual(queued(ada), ["Cy"])
        bo.say("leave")
        self.assertEqual(seated(cy), ["Ada", "Cy"])

    def test_watching_leaves_the_queue_and_joining_enters_it(self):
        ada, _, cy = self.group("Ada", "Bo", "Cy")
        cy.say("watch", room=ada.code)
        self.assertEqual(queued(ada), [])
        cy.say("join", room=ada.code)
        self.assertEqual(queued(ada), ["Cy"])

    def test_an_idler_goes_to_the_back(self):
        ada, _, _ = self.group("Ada", "Bo", "Cy")
        ada.say("ready")
        self.world.run(91)
        self.assertEqual((seated(ada), queued(ada)), (["Ada", "Cy"], ["Bo"]))

    def test_the_queue_gets_one_chance_when_all_who_sit_are_idle(self):
        ada, _ = self.room("tictactoe", "Ada", "Bo")
        for name in ("Cy", "Di"):
            self.player(name).say("join", room=ada.code, queue=True)
        for _ in range(2):
            self.world.run(91)
            self.assertEqual((seated(ada), queued(ada)), (["Cy", "Di"], ["Ada", "Bo"]))

    def test_whoever_is_away_is_passed_over_and_then_let_go(self):
        ada, bo, cy, di = self.group("Ada", "Bo", "Cy", "Di")
        cy.hang_up()
        self.win([ada, bo, di])
        self.assertEqual((seated(di), queued(di)), (["Bo", "Di"], ["Cy", "Ada"]))
        self.world.run(61)
        self.assertEqual(queued(di), ["Ada"])

    def test_it_all_survives_a_crash(self):
        peers = self.group("Ada", "Bo", "Cy", "Di")
        self.win(peers)
        peers[0].say("mute", member=who(peers[1])), peers[0].say("lock")
        before = peers[0].room
        self.restart()
        ada, *_ = [self.back(peer) for peer in peers]
        self.assertEqual(ada.room, before)


class RatingChangeTests(GroupCase):
    def test_the_result_has_it_and_is_retold_with_it_after_a_crash(self):
        peers = self.room("tictactoe", "Ada", "Bo")
        over = self.win(peers).last("over")
        won, lost = (each["rating_change"] for each in over["results"])
        self.assertGreater(won, max(0, lost))
        self.restart()
        self.assertEqual(self.back(peers[0]).last("over"), over)
