"""When a bot plays for someone, everyone is told."""

from tests.party_games import Bid
from tests.support import ServerCase
from twistedgames.games.nimmt.table import Choice
from twistedgames.games.tictactoe import Mark
from twistedgames.server.room.match.stand_ins import describe


def play(peer):
    view = peer.state["view"]
    peer.act(**({"row": 0} if view["choosing"] == "row" else {"card": view["hand"][0]}))


class StandInTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.ada, self.bo = self.match("nimmt", "Ada", "Bo")

    def story(self):
        self.bo.say("leave")
        return [line["text"] for line in self.bo.say("story", match=1)[0]["lines"]]

    def test_whoever_was_away_hears_what_was_played_and_the_mark_lasts(self):
        self.ada.hang_up()
        self.world.run(11)
        again = self.player("Ada", key=self.ada.key)
        told = f"While you were away, a bot played for you: card {again.state['answer']['card']}."
        self.assertEqual([notice["text"] for notice in again.all("notice")], [told])
        self.world.crash()
        self.world.start()
        self.bo = self.player("Bo", key=self.bo.key)
        marks = [(seat["helped"], seat["stand_in"]) for seat in self.bo.room["seats"]]
        self.assertEqual(marks, [(True, False), (False, False)])

    def test_whoever_runs_out_of_time_hears_what_was_played(self):
        self.world.run(1)
        play(self.bo)
        hand = set(self.ada.state["view"]["hand"])
        self.world.run(45)
        [card] = hand - set(self.ada.state["view"]["hand"])
        self.assertEndsWith(self.ada.last("notice")["text"], f"a bot played for you: card {card}.")
        self.assertIn("Ada runs out of time, and a bot takes the turn.", self.story())

    def test_a_move_is_told_in_the_words_that_players_know(self):
        moves = [Choice(row=0), Mark(0, 2), Bid(3)]
        self.assertEqual(list(map(describe, moves)), ["row 1", "the top right square", "coins 3"])

    def test_the_story_says_when_a_bot_took_over_and_gave_back(self):
        self.ada.hang_up()
        self.world.run(11)
        self.player("Ada", key=self.ada.key)
        lines = ["A bot takes over for Ada.", "Ada is back, and takes over from the bot."]
        self.assertEqual(self.story(), lines)

    def test_no_number_of_reloads_costs_a_turn(self):
        for _ in range(8):
            self.ada.hang_up()
            self.world.run(3)
            self.ada = self.player("Ada", key=self.ada.key)
        self.assertEqual((self.ada.state["ask"], self.bo.room["seats"][0]["helped"]), (1, False))

    def test_a_spectator_does_not_make_bots_play_on_without_the_only_person(self):
        [cy] = self.room("nimmt", "Cy")
        cy.say("add_bot")
        cy.say("ready")
        eve = self.spectator(cy.code)
        cy.hang_up()
        self.world.run(100)
        self.assertEqual((eve.state["step"], eve.room["seats"][0]["stand_in"]), (0, False))

    def assertEndsWith(self, text, end):
        self.assertTrue(text.endswith(end), text)
