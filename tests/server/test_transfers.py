"""An identity moves to another device."""

from tests.server.party import PartyCase


class TransferTests(PartyCase):
    games = None

    def setUp(self):
        self.build()
        self.ada = self.player("Ada")
        self.code = self.ask(self.ada, "transfer")["code"]

    def test_a_code_as_typed_gives_a_second_key_once_even_after_a_crash(self):
        self.restart()
        phone = self.player("", transfer=f" {self.code[:4]}-{self.code[4:].lower()} ")
        welcome = phone.last("welcome")
        self.assertEqual((welcome["player"], welcome["name"]), ("1", "Ada"))
        self.assertNotEqual(phone.key, self.ada.key)
        self.assertRefused(self.player("Eve", transfer=self.code).take(), "bad_transfer")
        for device in (self.ada, phone, self.ada):
            self.assertEqual(self.back(device).last("welcome")["player"], "1")
        self.assertNotIn(self.code, "".join(self.world.log.lines))

    def test_it_expires(self):
        self.world.run(300)
        self.assertRefused(self.player("", transfer=self.code).take(), "bad_transfer", "too old")

    def test_past_the_limit_on_guesses_the_right_code_is_refused_too(self):
        guesser = self.connect()
        for number in range(100):
            hello = guesser.say("hello", protocol=1, name="", transfer=str(number))
            self.assertRefused(hello, "bad_transfer")
        self.assertRefused(self.player("", transfer=self.code).take(), "too_fast")
        self.world.run(10)
        self.assertTrue(self.player("", transfer=self.code).last("welcome"))

    def test_it_is_no_way_round_the_password(self):
        self.world.server.admission.password = "sesame"
        self.assertRefused(self.player("", transfer=self.code).take(), "bad_password")
        self.assertTrue(self.player("", transfer=self.code, password="sesame").last("welcome"))
