import pygame

from tests.clients.driver import WindowCase
from twistedgames.testing import Weather
from twistedgames.wire.replies import Result
from twistedgames.wire.requests import AddBot, Create, Leave, Ready, Start
from twistedgames_clients import sound
from twistedgames_clients.scenes import court, tictactoe
from twistedgames_clients.screens.match.results import verdict
from twistedgames_clients.ui import theme


class SteeringTests(WindowCase):
    def test_a_held_key_moves_the_paddle_and_its_release_stops_it(self):
        ada, bo = self.duel("pong")
        ada.down("left")
        ada.wait(0.25, 15)
        ada.up("left")
        ada.wait(0.5)
        stopped = bo.match.view.paddles[0]
        self.assertApproximates(stopped, 400 - 8 * 15, 24)
        ada.wait(0.5)
        self.assertEqual(bo.match.view.paddles[0], stopped)

    def test_the_later_of_two_keys_wins(self):
        ada, bo = self.duel("pong")
        ada.down("a")
        ada.down("d")
        ada.wait(1)
        self.assertEqual(bo.match.view.paddles[0], 750)
        ada.up("d")
        ada.wait(1.7)
        self.assertEqual(bo.match.view.paddles[0], 50)

    def test_losing_the_window_releases_the_keys(self):
        ada, bo = self.duel("pong")
        ada.down("right")
        ada.post(pygame.WINDOWFOCUSLOST)
        ada.wait()
        ada.wait(1)
        self.assertLess(bo.match.view.paddles[0], 450)

    def test_the_mouse_steers_in_a_window_of_any_shape(self):
        ada, bo = self.duel("pong")
        pygame.display.set_mode((500, 600))
        ada.wait()
        ada.point_at((600, 300))
        ada.wait(1)
        self.assertApproximates(bo.match.view.paddles[0], 600, 3)

    def test_each_seat_sees_its_own_paddle_at_the_bottom(self):
        ada, _ = self.duel("pong", seat=1)
        ada.wait(0.3)
        self.assertEqual(ada.colour_at((400, 570)), theme.ORANGE)
        self.assertEqual(ada.colour_at((400, 35)), theme.BLUE)

    def test_typing_in_the_chat_does_not_steer(self):
        ada, bo = self.duel("pong")
        ada.press("t")
        ada.down("a")
        ada.type("a")
        ada.wait(0.5)
        ada.up("a")
        ada.press("return")
        self.assertIn("Bo sat down Ada a", ada.text)
        self.assertEqual(bo.match.view.paddles[0], 400)
        ada.down("a")
        ada.wait(0.5)
        self.assertLess(bo.match.view.paddles[0], 400)

    def test_the_shooter_flies_from_wall_to_wall(self):
        ada, bo = self.duel("shooter")
        for key, wall in (("right", 10_000), ("left", 0)):
            ada.down(key)
            ada.wait(2, 4)
            ada.up(key)
            self.assertEqual(bo.match.view.planes[0], wall)


class MatchTests(WindowCase):
    def test_pong_to_its_end_with_sound_and_a_rematch(self):
        ada, bo = self.duel("pong", options={"points": 1})
        ada.until(lambda: ada.screen == "ResultsScreen")
        self.assertIn("Bo wins", ada.text)
        self.assertEqual({court.POINT, sound.LOSE} - set(ada.tones), set())
        bo.send(Ready())
        ada.press("return", "space", "left", "return", "down", "space")
        self.assertEqual(ada.screen, "ResultsScreen")
        ada.press("tab", "return")
        self.assertEqual((ada.screen, ada.view.score), ("PlayScreen", (0, 0)))

    def test_bricks_and_the_shooter_to_their_ends(self):
        ada = self.online()
        for card in ("Bricks", "Shooter"):
            while card not in ada.text:
                ada.click("game +")
            ada.click(card if ada.app.controls.find(card) else "game")
            ada.click("Play alone")
            ada.until(lambda: ada.screen == "ResultsScreen", within=120, pace=1)
            self.assertIn(f"Game over: {ada.view.score:,} points", ada.text)
            ada.click("Leave")
        ada.click("Records")
        self.assertRegex(ada.text, "Lost Shooter .* Lost Bricks")

    def test_a_team_loses_together_when_one_has_left(self):
        ada, bo = self.duel("shooter", options={"lives": 1})
        bo.send(Leave())
        ada.until(lambda: ada.screen == "ResultsScreen", within=600, pace=3)
        self.assertRegex(ada.text, "Game over: .* Forfeit")

    def test_a_victory_is_the_servers_word_and_counts_no_stand_ins_points(self):
        ada, _ = self.duel("shooter")
        results = [Result(seat, "A", 1, 9000, won=True, own_score=1200) for seat in (0, 1)]
        headline = verdict(results, ada.tracker.scene, together=True)
        self.assertEqual(headline, ("Victory! 1,200 points", True))

    def test_what_a_bot_played_is_told_and_its_mark_lasts(self):
        ada, bo = self.duel("tictactoe")
        ada.wait(ada.client.match.seconds_left + 1)
        ada.wait(15)
        self.assertRegex(ada.text, "bot helped Ada .* CHAT .*[Aa] bot")
        bo.send(Leave())
        ada.until(lambda: ada.screen == "ResultsScreen")
        self.assertIn("Bot helped Ada", ada.text)

    def test_whoever_comes_back_after_the_end_sees_the_last_position_and_the_result(self):
        ada, bo = self.duel("pong", options={"points": 2})
        ada.close()
        while not bo.match.over:
            self.world.run(1)
        again = self.online()
        again.until(lambda: again.screen == "ResultsScreen")
        self.assertIn("{} Ada {} Bo".format(*bo.match.view.score), again.text)

    def test_tictactoe_by_mouse_arrows_and_digits(self):
        ada, bo = self.duel("tictactoe")
        ada.click_pixel(ada.on_stage(tictactoe.CELLS[0, 0].centre))
        bo.match.act({"row": 2, "col": 2})
        ada.wait()
        ada.press("9")
        self.assertIn("The bottom right square is taken", ada.text)
        ada.press("down", "left", "return")
        bo.match.act({"row": 1, "col": 1})
        ada.wait()
        ada.press("3")
        self.assertEqual(ada.view.board[0], (0, 0, 0))
        self.assertEqual(ada.screen, "PlayScreen")
        ada.wait(2)
        self.assertIn("You win!", ada.text)
        ada.press("escape")
        self.assertEqual(ada.screen, "RoomScreen")
        self.assertIn("Most defeats: Bo", ada.text)

    def test_the_deadline_counts_down(self):
        ada, _ = self.duel("tictactoe")
        ada.wait(ada.client.match.seconds_left - 19.5)
        self.assertIn("Your turn 20 s", ada.text)
        ada.wait(17)
        self.assertIn("A bot plays for you in 3 s", ada.text)

    def test_escape_asks_before_a_forfeit(self):
        ada, bo = self.duel("tictactoe")
        ada.press("escape", "return")
        self.assertEqual((ada.screen, ada.client.match.step), ("PlayScreen", 0))
        ada.press("escape", "right", "return")
        self.assertEqual(ada.screen, "LobbyScreen")
        self.assertEqual([result.forfeit for result in bo.match.over.results], [True, False])

    def test_a_pause_names_who_is_missing_and_counts_down(self):
        ada, bo = self.duel("pong")
        bo.stop()
        ada.wait(1)
        self.assertIn("Paused Waiting for Bo", ada.text)
        self.world.client("Bo", key=bo.key)
        self.assertIn("3 Get ready", ada.text)
        ada.wait(1.1)
        self.assertIn("2 Get ready", ada.text)

    def test_whoever_is_left_out_is_told_in_the_match_the_results_and_the_room(self):
        bo = self.other("Bo", Create("nimmt", {"max_deals": 1}), AddBot())
        ada = self.online("--room", bo.room.room)
        self.assertNotIn("You are watching", ada.text)
        bo.send(Start())
        self.assertIn("You are watching, and have no seat.", ada.text)
        ada.wait(15)
        self.assertIn("You are watching", ada.text)
        ada.until(lambda: ada.screen == "ResultsScreen", within=2000, pace=40)
        self.assertIn("You are watching", ada.text)
        ada.click("Back to the room")
        self.assertIn("You are watching", ada.text)

    def test_leaving_with_the_mouse_in_motion_shows_no_error(self):
        ada, _ = self.duel("pong")
        self.world.network.weather = Weather(delay=0.05)
        ada.client.send(Leave())
        ada.point_at((100, 300))
        ada.client.match.resend()
        ada.wait(0.5)
        self.assertEqual(ada.screen, "LobbyScreen")
        self.assertNotIn(sound.TROUBLE, ada.tones)

    def test_a_spectator_cannot_play_and_keeps_being_told(self):
        bo = self.other("Bo", Create("tictactoe"), AddBot(), Ready())
        eve = self.online("--watch", name="Eve")
        eve.press("5")
        self.assertIn("Bo is thinking", eve.text)
        eve.wait(15)
        self.assertIn("You are watching", eve.text)
        eve.click("Leave")
        self.assertEqual((eve.screen, bo.match.step), ("LobbyScreen", 0))

    def test_f1_mutes_and_is_remembered(self):
        ada = self.online()
        ada.press("f1")
        pygame.mixer.stop()
        ada.app.speaker.play(sound.WIN)
        self.assertFalse(pygame.mixer.get_busy())
        ada.close()
        self.world.run(2)
        again = self.online()
        self.assertTrue(again.app.speaker.muted)
        again.press("f1")
        again.app.speaker.play(sound.WIN)
        self.assertTrue(pygame.mixer.get_busy())

    def test_f3_shows_the_state_of_the_network(self):
        self.world.network.weather = Weather(delay=0.04)
        ada = self.online()
        ada.wait(1)
        ada.click("Play alone")
        ada.wait(3, 30)
        self.assertNotIn("Round trip", ada.text)
        ada.press("f3")
        self.assertRegex(
            ada.text, r"Round trip [89]\d ms Loss 0.0% Transport UDP Corrections \d+ Frame"
        )
