"""Keys and clicks go where they were meant to, and act once."""

import pygame

from tests.clients.driver import WindowCase
from twistedgames.wire.requests import AddBot, Create, Join, Ready
from twistedgames_clients.scenes import tictactoe


class ChatFocusTests(WindowCase):
    def about_to_play(self):
        ada = self.host("tictactoe")
        ada.click("ready")
        ada.click("chat")
        return ada

    def start(self, ada):
        self.other("Bo", Join(ada.client.room.room), Ready())
        ada.wait()

    def test_a_match_that_starts_in_mid_sentence_is_not_played_by_it(self):
        for begun in ("best of ", ""):
            ada = self.about_to_play()
            ada.type(begun)
            self.start(ada)
            ada.press("3")
            ada.type("3")
            self.assertEqual((ada.client.match.step, ada.draft), (0, f"{begun}3"))

    def test_a_finished_line_gives_the_keyboard_to_the_match(self):
        ada = self.about_to_play()
        ada.type("good luck")
        ada.press("return")
        self.start(ada)
        ada.press("3")
        self.assertEqual(ada.client.match.step, 1)

    def test_a_sentence_survives_a_match_that_starts_behind_a_dialog(self):
        ada = self.about_to_play()
        ada.type("best of ")
        ada.daemon.has_guests = True
        ada.post(pygame.QUIT)
        ada.wait()
        self.start(ada)
        ada.press("escape", "3")
        self.assertEqual((ada.client.match.step, ada.app.controls.focus), (0, "chat"))


class EscapeTests(WindowCase):
    def assert_stays(self, player):
        for _ in range(5):
            player.press("escape")
            self.assertIsNotNone(player.client.room)

    def test_it_asks_before_leaving_a_room(self):
        ada = self.host("pong")
        ada.click("chat")
        self.assert_stays(ada)
        ada.press("right", "return")
        self.assertEqual((ada.screen, ada.client.room), ("LobbyScreen", None))

    def test_it_asks_a_spectator(self):
        self.other("Bo", Create("tictactoe"), AddBot(), Ready())
        self.assert_stays(self.online("--watch"))

    def test_it_asks_while_reconnecting(self):
        ada, _ = self.duel("tictactoe")
        self.world.crash()
        ada.wait(1)
        self.assert_stays(ada)


class DoubleClickTests(WindowCase):
    def test_it_removes_one_bot(self):
        ada = self.host("nimmt")
        for _ in range(3):
            ada.click("Add easy bot")
        ada.double_click(ada.place("Remove 1"))
        self.assertEqual(len(ada.client.room.seats), 3)

    def test_it_plays_one_turn(self):
        ada, bo = self.duel("tictactoe")
        pixel = ada.on_stage(tictactoe.CELLS[0, 0].centre)
        ada.click_pixel(pixel)
        bo.match.act({"row": 1, "col": 1})
        ada.wait(0.3)
        ada.click_quickly(pixel)
        self.assertNotIn("is taken", ada.text)

    def test_an_arrow_counts_every_click(self):
        ada = self.host("pong")
        ada.double_click(ada.place("Points to win +"))
        self.assertEqual(ada.client.room.options["points"], 7)


class CursorTests(WindowCase):
    def test_the_mouse_takes_the_keyboards_ring_along(self):
        ada = self.host("nimmt")
        ada.tab_to("Add easy bot")
        ada.post(pygame.MOUSEMOTION, pos=ada.place("Add hard bot"))
        ada.press("return")
        self.assertEqual(ada.client.room.seats[1].level, "hard")


class LayoutOfKeysTests(WindowCase):
    def test_keys_go_by_position_under_a_russian_layout(self):
        ada, bo = self.duel("pong")
        ada.post(pygame.KEYDOWN, key=ord("ф"), scancode=pygame.KSCAN_A, mod=0)
        ada.wait()
        ada.wait(1)
        self.assertEqual(bo.match.view.paddles[0], 50)
        ada.post(pygame.KEYDOWN, key=ord("е"), scancode=pygame.KSCAN_T, mod=0)
        ada.wait()
        ada.type("да")
        self.assertEqual(ada.draft, "да")
        ada.post(pygame.KEYDOWN, key=ord("г"), scancode=pygame.KSCAN_U, mod=pygame.KMOD_CTRL)
        ada.wait()
        self.assertEqual(ada.draft, "")

    def test_digits_go_by_position_under_a_french_layout_and_do_not_repeat(self):
        ada, bo = self.duel("tictactoe")
        for _ in range(2):
            ada.post(pygame.KEYDOWN, key=ord("é"), scancode=pygame.KSCAN_2, mod=0)
            ada.wait()
            bo.match.act({"row": 1, "col": 1})
            ada.wait()
        self.assertEqual(ada.view.board[0], (None, 0, None))
        self.assertNotIn("is taken", ada.text)
