import sys

from tests.support import ServerCase, types
from twistedgames.server.limits import Limits


class HelloTests(ServerCase):
    def test_welcome_describes_the_games(self):
        welcome = self.player("Ada").last("welcome")
        self.assertEqual((welcome["protocol"], welcome["server"]), (1, "test"))
        pong = next(game for game in welcome["games"] if game["name"] == "pong")
        [points] = pong["options"]
        self.assertEqual((points["minimum"], points["default"], points["maximum"]), (1, 5, 99))

    def test_a_key_resumes_its_identity_and_an_unknown_one_does_not(self):
        first = self.player("Ada")
        first.hang_up()
        again = self.player("Ada", key=first.key).last("welcome")
        stranger = self.player("Ada", key="made up").last("welcome")
        self.assertEqual(again["player"], first.last("welcome")["player"])
        self.assertNotEqual(stranger["player"], again["player"])
        self.assertNotEqual(stranger["key"], "made up")

    def test_the_newest_connection_wins_though_the_old_looks_alive(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        again = self.player("Ada", key=ada.key)
        self.assertEqual(types(again.take()), ["welcome", "room", "state"])
        self.assertEqual(ada.last("error")["code"], "replaced")
        self.assertTrue(ada.closed)
        again.act(row=0, col=0)
        self.assertEqual(bo.state["view"]["board"][0][0], 0)

    def test_names_take_any_script_and_lose_control_characters(self):
        for given, shown in [
            ("  李  小龍 ", "李 小龍"),
            ("مریم\u200cجان", "مریم\u200cجان"),
            ("A\x00d\x1ba\nB\u202eo", "Ada Bo"),
        ]:
            self.assertEqual(self.player(given).last("welcome")["name"], shown)

    def test_a_bad_hello_can_be_tried_again(self):
        peer = self.connect()
        self.assertRefused(peer.say("list"), "hello_first")
        self.assertRefused(peer.say("input", seq=1, action={}), "hello_first")
        self.assertRefused(peer.say("hello", protocol=2, name="Ada"), "bad_protocol", "2")
        self.assertRefused(peer.say("hello", protocol=1, name=" \u200b "), "bad_name")
        self.assertRefused(peer.say("hello", protocol=1, name="\u3164\u2800"), "bad_name")
        self.assertRefused(peer.say("hello", protocol=1, name="x" * 33), "bad_name", "32")
        self.assertEqual(types(peer.say("hello", protocol=1, name="Ada", extra=1)), ["welcome"])
        self.assertRefused(peer.say("hello", protocol=1, name="Bo"), "hello_again")

    def test_another_protocol_is_named_whatever_else_its_hello_holds(self):
        peer = self.connect()
        self.assertRefused(peer.say("hello", protocol=2, user={"name": "Ada"}), "bad_protocol", "2")
        self.assertRefused(peer.say("hello", protocol=1), "bad_message", "name")
        self.assertRefused(peer.say("hello", protocol="2"), "bad_message", "protocol")

    def test_only_a_connection_without_hello_times_out(self):
        silent, ada = self.connect(), self.player("Ada")
        self.world.run(3600)
        self.assertEqual((silent.closed, ada.closed), (True, False))

    def test_each_bad_message_is_named_and_the_connection_lives(self):
        ada = self.player("Ada")
        # Later Pythons recurse as far as their stack allows, and so reach the message's end.
        too_deep = "nested" if sys.version_info < (3, 14) else ""
        for message, code, saying in [
            (b'{"type":', "bad_json", ""),
            (b"[1]", "bad_message", "object"),
            (b"{}", "bad_message", "type"),
            (b'{"type":"dance"}', "unknown_type", "dance"),
            (b'{"type":"join"}', "bad_message", "room"),
            (b'{"type":"join","room":7}', "bad_message", "room"),
            (b'{"type":"act","ask":NaN,"action":{}}', "bad_json", "NaN"),
            (b'{"type":"act","action":{},"ask":' + b"9" * 400 + b"}", "bad_message", "ask"),
            (b'{"type":"list","x":' + b"[" * 20_000, "bad_json", too_deep),
            (b'{"type":"chat","text":"\\ud800"}', "bad_json", ""),
        ]:
            ada.take()
            ada.send_bytes(message)
            self.assertRefused(ada.take(), code, saying)
        self.assertEqual(types(ada.say("list")), ["rooms"])

    def test_messages_sent_just_before_a_close_take_effect(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        ada.post("chat", text="bye")
        ada.post("leave")
        ada.hang_up()
        self.assertEqual(bo.last("chat")["text"], "bye")
        self.assertEqual([result["rank"] for result in bo.last("over")["results"]], [2, 1])

    def test_a_flood_is_slowed_and_not_lost(self):
        self.build(limits=Limits(messages_per_second=10, message_burst=20))
        ada = self.player("Ada")
        for number in range(100):
            ada.post("ping", id=number)
        self.assertLessEqual(len(ada.all("pong")), 20)
        self.world.run(9)
        self.assertEqual([pong["id"] for pong in ada.all("pong")], list(range(100)))

    def test_shutdown_tells_everyone(self):
        ada, _ = self.match("pong", "Ada", "Bo")
        idle = self.player("Cy")
        self.world.stop()
        for peer in (ada, idle):
            self.assertEqual(peer.last("error")["code"], "shutdown")


class LogTests(ServerCase):
    def test_a_rename_and_a_bot_are_marked_and_a_guest_is_not_mentioned(self):
        ada = self.player("Ada")
        ada.hang_up()
        self.player("Countess", key=ada.key, bot=True)
        self.player("Guest", guest=True).hang_up()
        log = self.world.log
        self.assertEqual(
            log.named("player.renamed"), [{"player": 1, "name": "Countess", "was": "Ada"}]
        )
        self.assertEqual([each.get("bot") for each in log.named("player.connected")], [None, True])
        self.assertNotIn("Guest", "".join(log.lines))

    def test_an_option_that_is_not_set_is_left_out(self):
        self.match("nimmt", "Ada", "Bo")
        self.assertEqual(self.world.log.named("match.started")[0]["options"], "max_heads=66")
