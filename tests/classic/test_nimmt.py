import re
from random import Random

from tests.classic.clients import CardBot, DoorCase, Terminal
from twistedgames.server.limits import Limits
from twistedgames.testing import Weather
from twistedgames.wire.errors import Code, Refusal


class CardsCase(DoorCase):
    door = "nimmt"

    def person(self, name, *words, plays=False):
        terminal = self.arrive(Terminal(plays))
        self.type(terminal, name, *words)
        return terminal

    def type(self, terminal, *words):
        """Returns what appeared."""
        before = len(terminal.screen)
        for word in words:
            terminal.send(word if isinstance(word, bytes) else word.encode())
            self.world.run(0.1)
        return terminal.screen[before:]

    def finish(self, matches=1):
        self.world.run_until(lambda: len(self.world.log.named("match.over")) >= matches, within=600)
        self.world.run(1)

    def names(self):
        return [seat.name for seat in self.the_room.seats]


class BotTests(CardsCase):
    def test_two_bots_alone_finish_one_match_on_nothing_but_choices(self):
        bots = [self.arrive(CardBot(seed)) for seed in range(2)]
        self.finish()
        self.world.run(600)
        self.assertEqual([bot.closed for bot in bots], [True, True])
        self.assertEqual(len(self.world.log.named("match.started")), 1)
        self.assertEqual(self.world.log.named("turn.timed_out"), [])
        reads = [read for bot in bots for read in bot.reads]
        self.assertIn(b"1234\0", reads)
        hands = [read for read in bots[0].reads if read != b"1234\0"]
        self.assertEqual([len(hand) for hand in hands], [*range(10, 0, -1)] * (len(hands) // 10))
        self.assertEqual(hands[0], b"0123456789")
        for turn in range(9):
            self.assertLess(set(hands[turn + 1]), set(hands[turn]))

    def test_a_slow_bot_has_one_prompt_at_a_time_and_its_late_answer_is_dropped(self):
        sleeper = CardBot()
        sleeper.asleep = True
        self.arrive(sleeper), self.arrive(CardBot())
        self.world.run(1.5 * self.world.limits.turn_seconds)
        self.assertEqual(sleeper.reads, [b"0123456789"])
        step = self.the_room.match.step
        sleeper.answer()
        self.world.run(1)
        self.assertEqual((len(sleeper.reads), self.the_room.match.step), (2, step))

    def test_a_bad_answer_is_asked_again(self):
        bot = CardBot()
        bot.asleep = True
        self.arrive(bot), self.arrive(CardBot())
        bot.send(b"\xb2")
        self.world.run()
        self.assertEqual(bot.reads, [b"0123456789"] * 2)

    def test_a_bot_stays_for_a_rematch_and_goes_with_the_last_person(self):
        ada = self.person("Ada", "deals=1", plays=True)
        bot = self.arrive(CardBot())
        for match in (1, 2):
            self.type(ada, "y")
            self.finish(match)
        self.assertRegex(ada.screen, r"Match 2 took .* on average")
        self.assertFalse(bot.closed)
        self.assertIn("Goodbye", self.type(ada, "q"))
        self.assertEqual((ada.closed, bot.closed), (True, True))

    def test_a_refused_bot_is_told_nothing(self):
        self.world.server.admission.password = "sesame"
        bot = self.arrive(CardBot())
        self.assertEqual((bot.reads, bot.closed), ([], True))


class LobbyTests(CardsCase):
    def test_the_match_starts_when_all_have_said_that_they_are_ready(self):
        ada, bo = self.person("Ada"), self.person("Bo")
        self.assertIn("seat 2", bo.screen)
        self.assertIn("Bo sits down", ada.screen)
        self.assertIn("2 of 3 ready. Waiting for Bo", self.type(ada, "y", "b"))
        self.assertIn("y when you are ready", self.type(bo, "what"))
        self.world.run(60)
        self.assertEqual(self.the_room.phase, "waiting")
        self.assertIn("3 players (1 bot)", self.type(bo, "pret"))

    def test_people_who_come_in_the_same_instant_meet_and_a_full_table_opens_another(self):
        self.world.network.weather = Weather(delay=0.01)
        for number in range(12):
            self.arrive(Terminal()).send(b"P%d" % number)
        self.world.run(1)
        rooms = self.world.server.rooms.values()
        self.assertEqual([len(room.seats) for room in rooms], [10, 2])

    def test_nc_and_telnet_send_lines_and_may_type_ahead(self):
        ada = self.person(b"\xff\xfd\x03\xff\xfa\x1f\x00P\xff\xf0", " Ada  L \r\n\r\nHARD b\r\n")
        self.assertEqual(self.names(), ["Ada L", "Hard bot", "Easy bot"])
        self.type(ada, b"\xff\xf4\xff\xfd\x06")
        self.assertTrue(ada.closed)

    def test_a_name_is_cleaned_and_cut(self):
        self.person("\0\x07", "\x1b[2JZoé")
        self.person("é" * 31 + "xy")
        self.person("10485751")
        self.assertEqual(self.names(), ["[2JZoé", "é" * 31 + "x", "10485751"])

    def test_someone_without_a_name_is_asked_holds_up_nobody_and_is_let_go(self):
        silent = self.arrive(Terminal())
        self.assertIn("seat 1", self.person("Ada").screen)
        self.world.run(self.world.limits.hello_seconds)
        self.assertRegex(silent.screen, "(?s)Type your name.*No name came")
        self.assertTrue(silent.closed)

    def test_ordinary_clients_share_the_table_and_its_chat(self):
        ada, bo = self.person("Ada"), self.player("Bo")
        bo.say("quick", game="nimmt")
        bo.say("chat", text="hi \x1b[31m")
        self.assertIn("<Bo> hi [31m", self.type(ada, ":Good Luck\n"))
        self.assertEqual(
            bo.last("chat"), {"type": "chat", "name": "Ada", "text": "Good Luck", "member": "1"}
        )
        self.type(ada, "y")
        self.assertEqual(bo.room["phase"], "playing")

    def test_a_code_leads_to_a_private_table_or_to_watching(self):
        [bo] = self.room("nimmt", "Bo", private=True)
        ada, eve = self.person("Ada"), self.person("Eve")
        self.assertIn("no room", self.type(ada, "#zzzz"))
        self.assertIn("with Bo", self.type(ada, f"#{bo.code.lower()}", "y"))
        bo.say("ready")
        self.assertRegex(self.type(eve, f"#{bo.code}"), "(?s)watching.*Row 4")
        self.assertNotIn("Your card", eve.screen)
        cy = self.player("Cy")
        cy.say("quick", game="pong")
        self.assertIn("plays pong", self.type(eve, f"#{cy.code}"))
        self.assertEqual((len(cy.room["seats"]), cy.state, eve.closed), (1, None, False))

    def test_the_password_is_asked_for(self):
        self.world.server.admission.password = "open sesame"
        ada = self.person("Ada")
        self.assertIn("Type the password", ada.screen)
        self.assertRegex(self.type(ada, "wrong"), "(?s)not this server's.*Type the password")
        self.assertIn("seat 1", self.type(ada, "open sesame\n"))

    def test_a_person_is_told_why_they_are_hung_up_on(self):
        def kick():
            refusal = Refusal(Code.KICKED, "Out you go.", fatal=True)
            self.world.server.expel(self.the_room.players[0], refusal)

        for end, why in (
            (kick, "Out you go"),
            (lambda: self.the_room.close("tea time"), "tea time"),
            (lambda: self.world.stop(), "shutting down"),
        ):
            ada = self.person("Ada")
            end()
            self.world.run()
            self.assertEqual((why in ada.screen, ada.closed), (True, True))
        self.build(limits=Limits(rooms=0))
        for name in ("Ada", "Bo"):
            self.assertIn("limit of 0 rooms", self.person(name).screen)


class PlayTests(CardsCase):
    def slots(self, text):
        return {int(slot): int(card) for slot, card in re.findall(r"(\d+): \[(\d+)-\d\]", text)}

    def test_slots_keep_their_numbers_and_a_bad_one_gets_another_try(self):
        ada, bo = self.person("Ada"), self.person("Bo", "y", plays=True)
        dealt = self.slots(self.type(ada, "y"))
        self.assertEqual(tuple(dealt.values()), self.the_room.match.view(0).hand)
        for word in ("0", "105", "y", "9" * 400):
            self.assertIn("one of these: 1 2 3", self.type(ada, word))
        self.assertIn(f"10 plays your {dealt[10]}", self.type(ada, str(dealt[10])))
        shown = self.type(ada, "9th")
        self.assertRegex(shown, rf"\[{dealt.pop(9):03}-\d\] to row \d  You")
        self.assertEqual(self.slots(shown), dealt)
        self.assertIn("7 8 10.", self.type(ada, "9"))
        self.assertRegex(bo.screen, "Waiting for Ada")

    def test_a_row_is_asked_for_until_it_is_one_of_the_four(self):
        ada = self.person("Ada", "b", "y")
        while "Which row" not in ada.screen:
            ada.answer()
            self.world.run(2)
        for word in ("0", "5", "top"):
            self.assertIn("from 1 to 4", self.type(ada, word))
        self.assertRegex(self.type(ada, "4"), r"to row 4  You took")

    def test_a_full_table_gets_standings_results_and_statistics_in_safe_bursts(self):
        people = [self.person(f"{n}" + "語" * 31, plays=True) for n in range(10)]
        self.type(people[0], "deals=2", "heads=500")
        for person in people:
            self.type(person, "y")
        self.finish()
        screen = people[0].screen
        self.assertRegex(screen, "(?s)After deal 1.*Deal 2, turn 10.*limit of 2 deals.*rematch")
        [own] = [line for line in screen.split("match is over")[1].split("\n") if "s  You" in line]
        [record] = [each for each in self.the_room.saved.statistics.records if each.who == "#1"]
        self.assertIn(f" {record.last_score} head", own)
        for read in people[0].reads:
            self.assertTrue(len(read) < 2047 and read.endswith(b"\r\n") and b"\0" not in read)

    def test_someone_who_leaves_is_replaced_until_too_few_are_left(self):
        ada, bo, cy = people = [self.person(name) for name in ("Ada", "Bo", "Cy")]
        for person in people:
            self.type(person, "y")
        self.drop(bo)
        self.drop(cy)
        self.world.run(1)
        self.assertRegex(ada.screen, "(?s)Bo has left. A bot.*too few players.*You win")

    def test_the_flood_at_end_of_input_ends_only_its_sender(self):
        ada, bo = self.person("Ada", "b", plays=True), self.person("Bo", "y")
        self.type(ada, "y")
        logged, shown, random = len(self.world.log), len(bo.screen), Random(0)
        for _ in range(2000):
            bo.send(random.randbytes(50).replace(b"q", b"").replace(b"Q", b""))
        self.world.run(0.5)
        self.assertTrue(bo.closed)
        self.assertIn("input must have ended", bo.screen)
        self.assertLess(len(bo.screen) - shown, 20_000)
        self.assertLess(len(self.world.log) - logged, 10)
        self.finish()
        self.assertIn("The match is over", ada.screen)

    def test_commands_that_would_fill_the_log_are_limited(self):
        ada = self.person("Ada")
        for _ in range(500):
            ada.send(b"new")
            self.world.run(0.002)
        self.assertLess(len(self.world.log.named("room.created")), 50)
