from tests.clients.driver import WindowCase
from twistedgames.wire.requests import Create


class ConnectionTests(WindowCase):
    def test_an_unreachable_server_is_named_and_tried_again(self):
        self.world.crash()
        ada = self.online()
        self.assertIn("Cannot reach the server server.test:7420: nothing is listening", ada.text)
        self.world.start()
        ada.wait(3)
        self.assertEqual(ada.screen, "LobbyScreen")

    def test_escape_gives_up(self):
        self.world.crash()
        ada = self.online()
        ada.press("escape")
        self.world.start()
        ada.wait(5)
        self.assertEqual(ada.screen, "ServersScreen")

    def test_a_match_goes_on_after_the_server_crashes(self):
        ada, bo = self.duel("tictactoe")
        ada.press("5")
        self.world.crash()
        ada.wait(1)
        self.assertIn("Reconnecting", ada.text)
        ada.press("return")
        self.world.start()
        ada.wait(5)
        bo.match.act({"row": 0, "col": 0})
        ada.wait()
        ada.press("9")
        self.assertEqual(ada.view.board, ((1, None, None), (None, 0, None), (None, None, 0)))

    def test_a_shutdown_is_told_apart_from_a_drop(self):
        ada = self.online()
        self.world.stop()
        ada.wait(10)
        self.assertIn("The server has stopped", ada.text)
        self.world.start()
        ada.wait(3)
        self.assertEqual(ada.screen, "LobbyScreen")

    def test_a_spectator_is_back_in_the_room_after_a_drop(self):
        code = self.other("Bo", Create("pong")).room.room
        eve = self.online("--room", code, "--watch")
        self.world.crash()
        self.world.start()
        eve.wait(5)
        self.assertEqual((eve.screen, eve.client.room.room), ("RoomScreen", code))

    def test_a_replaced_window_says_so_and_can_take_over_again(self):
        ada = self.online()
        other = self.world.client("Ada", key=ada.client.key)
        ada.wait(10)
        self.assertIn("You are playing somewhere else", ada.text)
        ada.click("Play here instead")
        self.assertEqual((ada.screen, other.status.name), ("LobbyScreen", "CLOSED"))

    def test_a_password_is_asked_for_and_neither_shown_nor_stored(self):
        self.world.server.admission.password = "sesame"
        ada = self.online("pong")
        self.assertIn("This server has a password", ada.text)
        ada.type("barley")
        ada.press("return")
        self.assertIn("not this server's password", ada.text)
        ada.type("sesame")
        self.assertNotIn("sesame", ada.text)
        ada.press("return")
        self.assertEqual((ada.screen, ada.client.room.game), ("RoomScreen", "pong"))
        self.assertNotIn("sesame", ada.settings.path.read_text())

    def test_a_closed_room_gives_its_reason_and_a_live_lobby(self):
        ada, _ = self.duel("tictactoe")
        self.world.server.rooms[ada.client.room.room].close("it is bedtime")
        self.assertIn("it is bedtime", ada.text)
        code = self.other("Cy", Create("pong")).room.room
        ada.wait(1)
        self.assertIn(code, ada.text)

    def test_closing_the_window_keeps_a_seat_in_a_match(self):
        ada, bo = self.duel("tictactoe")
        ada.close()
        self.world.run(2)
        self.assertIsNone(bo.match.over)
        self.assertEqual(self.online().screen, "PlayScreen")
