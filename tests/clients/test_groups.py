"""An evening in one room."""

from tests.clients.driver import WindowCase
from tests.clients.test_nimmt import answer
from tests.clients.test_tournaments import play
from twistedgames.games import bricks, nimmt, tictactoe
from twistedgames.wire.requests import Join, Quick, Say


class GroupTests(WindowCase):
    games = (bricks.game, nimmt.game, tictactoe.game)

    def test_a_change_of_game_with_turns_and_a_running_score(self):
        ada = self.host("nimmt")
        bo, cy = (self.other(name, Join(ada.client.room.room)) for name in ("Bo", "Cy"))
        ada.click("Change game")
        self.assertIn("Tic-tac-toe 2 players, taking turns", ada.text)
        ada.click("game tictactoe")
        self.assertRegex(ada.text, "1st in line Cy.*Tic-tac-toe is the next game")
        play(self.world, ada.client, bo)
        ada.until(lambda: ada.screen == "ResultsScreen", pace=1)
        self.assertRegex(ada.text, r"1st in line: step out.*You win!.*RUNNING SCORE.*Ada 1 0 1 1 3")
        self.assertIsNotNone(cy.room.seat)
        ada.click("rematch")
        self.assertIn("Wait for a turn", ada.text)

    def test_the_hosts_powers(self):
        ada = self.host("nimmt")
        bo, cy = (self.other(name, Join(ada.client.room.room)) for name in ("Bo", "Cy"))
        for name in ("people", "Mute Bo", "lock", "Remove Cy", "Remove", "Promote Bo", "Make host"):
            ada.click(name)
        bo.send(Say("unheard"))
        self.assertEqual((cy.room, bo.room.locked, bo.room.host), (None, True, bo.room.seat))
        self.assertRegex(ada.text, "Bo is muted The room is locked Cy got up Bo is now the host")
        self.assertIsNone(ada.app.controls.find("lock"))

    def test_a_solo_match_pauses(self):
        ada = self.online()
        ada.click("Play alone")
        ada.until(lambda: ada.client.match and ada.client.match.step > 10, pace=1)
        ada.press("escape")
        step = ada.client.match.step
        ada.wait(5)
        self.assertEqual(ada.client.match.step, step)
        self.assertIn("Paused Enter goes on", ada.text)
        ada.press("return")
        ada.wait(4)
        self.assertGreater(ada.client.match.step, step)

    def test_a_player_takes_over_from_the_bot_that_two_lapses_brought(self):
        ada, bo = self.duel("nimmt")
        for _ in range(12):
            if bo.match.ask is not None:
                answer(bo)
            ada.wait(10)
        self.assertIn("A bot plays. Enter takes over", ada.text)
        ada.press("return")
        self.assertFalse(ada.client.room.seats[0].stand_in)

    def test_the_lobby_shows_who_is_here_and_how_to_play(self):
        ada = self.online()
        self.other("Bo", Quick("nimmt"))
        ada.wait(3)
        self.assertRegex(ada.text, "HERE 2 +Ada 6 nimmt! Bo")
        ada.press("right")
        ada.click("How to play")
        self.assertIn(nimmt.game.how_to_play[:30], ada.text)
