"""A2S answers, read here byte by byte as an outside tool would."""

import struct
from collections import Counter

from tests.support import ServerCase
from twistedgames.transports import queries
from twistedgames.transports.queries import QueryResponder
from twistedgames.wire import a2s

INFO = b"\xff\xff\xff\xffTSource Engine Query\0"
PLAYER = b"\xff\xff\xff\xffU"
RULES = b"\xff\xff\xff\xffV"
NONE_YET = b"\xff\xff\xff\xff"
HOST = "192.0.2.7"


def players_in(reply):
    assert reply[4:5] == b"D"
    found, rest = [], reply[6:]
    for _ in range(reply[5]):
        name, rest = rest[1:].split(b"\0", 1)
        found.append((name.decode(), *struct.unpack("<if", rest[:8])))
        rest = rest[8:]
    assert not rest
    return found


def rules_in(reply):
    assert reply[4:5] == b"E"
    strings = reply[7:].decode().split("\0")[:-1]
    assert len(strings) == 2 * int.from_bytes(reply[5:7], "little")
    return dict(zip(strings[::2], strings[1::2], strict=True))


class QueryTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.dropped = Counter()
        self.responder = QueryResponder(self.world.server, 7420, self.dropped)

    def challenge(self, host=HOST):
        return self.responder.answer(INFO, host)[5:]

    def ask(self, question):
        self.world.run(0.1)
        return self.responder.answer(question + self.challenge(), HOST)

    def test_info_names_the_server_its_players_and_its_game_port(self):
        self.room("pong", "Ada", "Bo")
        self.player("Robot", bot=True)
        self.player("Gone").hang_up()
        reply = self.ask(INFO)
        head = b"\xff\xff\xff\xffI\x11test\0pong\0twistedgames\0twistedgames\0\0\0\x03\xff\x01d"
        self.assertEqual(reply[: len(head)], head)
        self.assertIn(b"\0\xa0" + (7420).to_bytes(2, "little"), reply)

    def test_players_have_their_wins_at_the_table_and_their_time(self):
        ada, bo = self.match("tictactoe", "Åda", "Bo")
        bo.say("leave")
        self.world.run(10)
        found = [(name, wins, round(time)) for name, wins, time in players_in(self.ask(PLAYER))]
        self.assertEqual(found, [("Åda", 1, 10), ("Bo", 0, 10)])
        self.assertTrue(ada.last("over"))

    def test_a_private_room_leaves_no_trace(self):
        [ada] = self.room("pong", "Ada")
        [bo] = self.room("nimmt", "Bo", private=True)
        rules = rules_in(self.ask(RULES))
        self.assertEqual((rules["rooms"], rules[f"room.{ada.code}"]), ("1", "pong waiting 1/2"))
        for question in (INFO, PLAYER, RULES):
            self.assertNotIn(bo.code.encode(), self.ask(question))

    def test_a_password_hides_names_and_rooms(self):
        [ada] = self.room("pong", "Ada")
        self.world.server.admission.password = "sesame"
        info = a2s.decode_reply(self.ask(INFO))
        self.assertEqual((info.password, info.players), (True, 1))
        self.assertEqual(players_in(self.ask(PLAYER)), [])
        self.assertNotIn(ada.code.encode(), self.ask(RULES))

    def test_a_crowd_is_cut_to_one_datagram_but_counted_in_full(self):
        self.world.network.client_host = "127.0.0.1"
        for number in range(260):
            self.room("nimmt", f"{number:é>32}")
        self.assertEqual(a2s.decode_reply(self.ask(INFO)).players, 260)
        for question, read in ((PLAYER, players_in), (RULES, rules_in)):
            reply = self.ask(question)
            self.assertTrue(1100 < len(reply) <= 1200)
            self.assertGreater(len(read(reply)), 10)

    def test_without_the_challenge_no_reply_is_longer_than_its_query(self):
        for question in (INFO, PLAYER, RULES):
            whole = question + NONE_YET
            for query in (whole[:length] for length in range(len(whole) + 1)):
                reply = self.responder.answer(query, HOST)
                self.assertLessEqual(len(reply or b""), len(query))
            self.assertEqual(reply, b"\xff\xff\xff\xffA" + self.challenge())

    def test_a_challenge_is_for_one_address_and_a_limited_time(self):
        query = PLAYER + self.challenge()
        self.assertEqual(self.responder.answer(query, "192.0.2.8")[4:5], b"A")
        self.world.run(queries.CHALLENGE_SECONDS)
        self.assertEqual(self.responder.answer(query, HOST)[4:5], b"D")
        self.world.run(queries.CHALLENGE_SECONDS)
        self.assertEqual(self.responder.answer(query, HOST)[4:5], b"A")

    def test_junk_and_replies_are_counted_and_not_answered_or_logged(self):
        junk = [b"", NONE_YET, NONE_YET + b"Zzzzzz", NONE_YET + b"A1234", INFO + bytes(1200)]
        logged = len(self.world.log)
        self.assertEqual({self.responder.answer(data, HOST) for data in junk}, {None})
        self.assertEqual((self.dropped, len(self.world.log)), ({"malformed": 5}, logged))

    def test_one_address_is_limited_and_others_are_still_answered(self):
        query = INFO + self.challenge()
        answered = sum(self.responder.answer(query, HOST) is not None for _ in range(5000))
        self.assertEqual(answered, queries.REPLIES_PER_SECOND)
        self.assertEqual(self.dropped["too_fast"], 5000 - answered)
        self.assertTrue(self.responder.answer(INFO + self.challenge("192.0.2.8"), "192.0.2.8"))

    def test_forged_senders_are_limited_together_and_starve_no_proved_one(self):
        query = INFO + self.challenge()
        forged = (self.responder.answer(INFO, f"10.0.{n // 250}.{n % 250}") for n in range(3000))
        self.assertLessEqual(sum(map(bool, forged)), queries.ALL_REPLIES_PER_SECOND)
        self.assertEqual(self.responder.answer(query, HOST)[4:5], b"I")
