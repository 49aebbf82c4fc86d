"""A form shows the room's values or marks the field, and never loses what was typed."""

import pygame

from tests.clients.driver import WindowCase
from twistedgames.testing import Weather
from twistedgames.wire.requests import AddBot, Create, Join, Ready


class OptionTests(WindowCase):
    def typing(self, text):
        ada = self.host("nimmt")
        ada.click("ready")
        ada.click("Most deals")
        ada.type(text)
        return ada

    def test_a_bad_value_is_marked_and_kept_and_blocks_nothing_else(self):
        for text in ("many", "0", "10001", "1.5"):
            ada = self.typing(text)
            ada.press("return")
            self.assertIn("Most deals must be a whole number from 1 to 10000, or empty.", ada.text)
            self.assertEqual(ada.app.controls.editor.text, text)
        ada.press("escape")
        ada.click("Heads that end the match +")
        self.assertEqual(ada.client.room.options, {"max_heads": 67, "max_deals": None})

    def test_typing_holds_the_start_and_then_applies(self):
        ada = self.typing(" 02")
        self.other("Bo", Join(ada.client.room.room), Ready())
        self.assertEqual(ada.client.room.phase, "waiting")
        ada.press("return")
        ada.wait()
        self.assertEqual((ada.screen, ada.client.room.options["max_deals"]), ("RoomScreen", 2))

    def test_it_applies_before_the_others_stop_waiting(self):
        ada = self.typing("2")
        self.other("Bo", Join(ada.client.room.room), AddBot(), Ready())
        self.other("Cy", Join(ada.client.room.room), Ready())
        ada.until(lambda: ada.screen != "OptionDialog", within=120, pace=1)
        self.assertEqual(
            (ada.client.room.phase, ada.client.room.options["max_deals"]), ("waiting", 2)
        )

    def test_a_value_that_was_not_sent_stays(self):
        ada = self.typing("3")
        self.world.crash()
        ada.press("return")
        self.world.start()
        ada.wait(5)
        self.assertEqual((ada.screen, ada.app.controls.editor.text), ("OptionDialog", "3"))


class ChatTests(WindowCase):
    def setUp(self):
        super().setUp()
        self.ada = self.host("pong")
        self.ada.click("chat")

    def say(self, text):
        self.ada.type(text)
        self.ada.press("return")

    def test_a_refused_line_comes_back(self):
        for number in range(50):
            self.say(f"line {number}")
            if self.ada.draft:
                break
        self.assertEqual(self.ada.draft, f"line {number}")
        self.assertEqual(self.ada.tracker.chat.lines[-1].text, f"line {number - 1}")

    def test_a_line_that_was_lost_comes_back(self):
        self.say("one")
        self.world.network.weather = Weather(delay=0.2)
        self.say("two")
        self.world.crash()
        self.world.start()
        self.ada.wait(8)
        self.assertEqual(self.ada.draft, "two")


class NewRoomTests(WindowCase):
    def test_the_form_outlasts_a_drop(self):
        ada = self.online()
        for name in ("Pong", "Create room", "Points to win"):
            ada.click(name)
        ada.type("9")
        ada.press("return")
        self.world.crash()
        ada.wait(1)
        self.world.start()
        ada.wait(5)
        ada.click("Create")
        self.assertEqual(ada.client.room.options, {"points": 9})

    def test_bots_go_into_no_room_but_the_one_that_was_asked_for(self):
        ada = self.online()
        ada.click("6 nimmt!")
        self.world.network.weather = Weather(delay=0.2)
        ada.post(pygame.MOUSEBUTTONDOWN, pos=ada.place("Play a bot"), button=pygame.BUTTON_LEFT)
        ada.wait()
        self.world.crash()
        self.world.network.weather = Weather()
        self.world.start()
        ada.wait(8)
        bo = self.other("Bo", Create("nimmt", private=True))
        ada.client.send(Join(bo.room.room))
        ada.wait(1)
        self.assertEqual([seat.name for seat in bo.room.seats], ["Bo", "Ada"])
