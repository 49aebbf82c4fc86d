import msgspec

from tests.daemon.support import DaemonCase
from twistedgames.cli.admin_output import describe
from twistedgames.daemon.admin import messages as m
from twistedgames.daemon.admin.commands import Commands
from twistedgames.daemon.admin.listener import AdminFactory


class AdminTests(DaemonCase):
    def setUp(self):
        super().setUp()
        commands = Commands(self.server, self.folder, self.reloader.reload)
        self.factory = AdminFactory(self.server.clock, self.server.log, commands.run)

    def answer(self, command, token=""):
        return self.finish(self.factory.answer(msgspec.json.encode(m.Call(command, "op", token))))

    def admin(self, command):
        """The result, and what a person is shown of it."""
        answer = self.answer(command)
        self.assertIsNone(answer.error)
        self.shown = describe(command, answer.result)
        self.world.run()
        return answer.result

    def test_the_reports_show_who_plays_where(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo", private=True)
        bo.hang_up()
        status = self.admin(m.Status())
        counts = [status[key] for key in ("health", "connections", "players", "rooms", "matches")]
        self.assertEqual(counts, ["ok", 1, 2, 1, 1])
        [room] = self.admin(m.Rooms())
        self.assertEqual((room["room"], room["match"], room["private"]), (ada.code, 1, True))
        self.assertRegex(self.shown, rf"ROOM .*\n{ada.code}  tictactoe  playing .* Ada, Bo$")
        players = [(each["name"], each["connected"]) for each in self.admin(m.Players())]
        self.assertEqual(players, [("Ada", True), ("Bo", False)])
        self.assertEqual(self.lines.about("admin."), [])

    def test_a_new_name_is_shown_at_once_and_sticks(self):
        rude, bo = self.room("tictactoe", "Rude", "Bo")
        self.admin(m.Rename("rude", " Polite "))
        self.assertEqual(
            (self.shown, bo.room["seats"][0]["name"]), ("Rude (1) is now Polite.", "Polite")
        )
        rude.say("leave"), rude.hang_up()
        self.assertEqual(self.player("Rude", key=rude.key).last("welcome")["name"], "Polite")
        self.admin(m.Rename("1", undo=True))
        self.assertEqual(self.player("Ada", key=rude.key).last("welcome")["name"], "Ada")
        self.player("Bo")
        for command, cause in [
            (m.Rename("Ada"), "either"),
            (m.Rename("Ada", "x" * 33), "32"),
            (m.Hide("Nobody"), "no player"),
            (m.Hide("bo"), "2, 3"),
            (m.Season(" "), "visible"),
        ]:
            self.assertIn(cause, self.answer(command).error)

    def test_hiding_a_season_and_a_code_for_someone_who_has_left(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        bo.say("leave"), bo.hang_up()
        self.admin(m.Hide("Bo"))
        self.admin(m.Season("Spring"))
        self.assertIn("already", self.answer(m.Season("Spring")).error)
        [old] = ada.say("leaderboard", game="tictactoe", season=1)
        self.assertEqual([each["name"] for each in old["standings"]], ["Ada"])
        code = self.admin(m.Transfer("Bo"))["code"]
        self.assertEqual(self.player("", transfer=code).last("welcome")["name"], "Bo")

    def test_a_kick_forfeits_and_tells_why_but_does_not_keep_out(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        self.admin(m.Kick(" ADA ", "too loud"))
        self.assertEqual(ada.last("error")["code"], "kicked")
        self.assertIn("too loud", ada.last("error")["message"])
        self.assertTrue(ada.closed)
        self.assertEqual([result["rank"] for result in bo.last("over")["results"]], [2, 1])
        self.assertIsNone(self.player("Ada", key=ada.key).last("welcome")["room"])

    def test_a_name_must_be_unambiguous_and_cannot_pass_for_a_number(self):
        first, second, impostor = (self.player(name) for name in ("Ada", "Ada", "1"))
        self.assertIn("give a number: 1 (at 192.0.2.2), 2", self.answer(m.Kick("Ada")).error)
        self.assertIn("nobody here", self.answer(m.Ban("Bo")).error)
        self.admin(m.Kick("1"))
        self.assertEqual([peer.closed for peer in (first, second, impostor)], [True, False, False])

    def test_a_ban_of_a_player_spares_their_classmates_unless_it_takes_the_address(self):
        ada, bo, cy, stranger = *map(self.player, ("Ada", "Bo", "Cy")), self.connect()
        self.admin(m.Ban("Ada"))
        self.assertEqual([peer.closed for peer in (ada, bo, cy)], [True, False, False])
        self.admin(m.Ban("Bo", seconds=60, address=True))
        self.assertEqual([peer.last("error")["code"] for peer in (cy, stranger)], ["banned"] * 2)
        bans = [ban["player"] or ban["address"] for ban in self.admin(m.Bans())]
        self.assertEqual(bans, [1, 2, "192.0.2.2"])
        self.assertRegex(self.shown, r"NAME\n1 .* Ada\n2 .* Bo\n")
        self.admin(m.Unban("192.0.2.2/32"))
        self.assertEqual(self.player("Ada", key=ada.key).last("error")["code"], "banned")
        self.admin(m.Unban("1"))
        self.assertEqual(self.player("Ada", key=ada.key).key, ada.key)
        self.assertIn("no ban", self.answer(m.Unban("1")).error)

    def test_a_name_that_changes_in_a_room_reaches_the_store(self):
        ada, _ = self.room("nimmt", "Ada", "Bo")
        self.player("Countess", key=ada.key)
        self.admin(m.Ban("Countess"))
        self.assertEqual([ban["name"] for ban in self.admin(m.Bans())], ["Countess"])

    def test_say_reaches_everyone_or_one_room_and_close_ends_a_room(self):
        (ada, bo), cy = self.match("pong", "Ada", "Bo"), self.player("Cy")
        self.assertEqual(self.admin(m.Say("Pizza\x1b!")), {"told": 3})
        self.admin(m.Say("You too", ada.code.lower()))
        self.assertEqual([peer.last("notice")["text"] for peer in (bo, cy)], ["You too", "Pizza!"])
        self.admin(m.Close(ada.code))
        self.assertEqual(bo.last("error")["code"], "room_closed")
        self.assertIn("no room", self.answer(m.Close(ada.code)).error)

    def test_close_ends_a_tournament(self):
        ada = self.player("Ada")
        ada.say("create", game="pong", tournament="knockout")
        code = ada.last("tournament")["code"]
        self.assertEqual(self.admin(m.Close(code.lower())), {"room": code})
        self.assertEqual(ada.last("tournament")["reason"], "the operator closed it")
        self.assertIn("no room", self.answer(m.Close(code)).error)

    def test_drain_tells_the_players_and_can_be_called_off(self):
        self.match("tictactoe", "Ada", "Bo")
        cy = self.player("Cy")
        self.assertEqual(self.admin(m.Drain()), {"draining": True, "matches": 1})
        self.assertIn("maintenance", cy.last("notice")["text"])
        self.assertRefused(cy.say("quick", game="pong"), "draining")
        self.admin(m.Drain(off=True))
        self.assertEqual(cy.say("quick", game="pong")[0]["type"], "room")

    def test_every_command_that_changes_something_is_logged_with_its_user(self):
        ada, _ = self.room("nimmt", "Ada", "Bo")
        changes = [m.Say("x"), m.Kick("Bo"), m.Close(ada.code), m.Ban("1"), m.Unban("1")]
        for command in (*changes, m.Drain(), m.Reload()):
            self.admin(command)
            [line] = self.lines.about(f"] admin.{type(command).__name__.lower()} ")
            self.assertTrue(line.endswith('by="op"'), line)

    def test_a_wrong_token_and_nonsense_change_nothing(self):
        self.factory.token = "secret"
        self.assertIn("token", self.answer(m.Drain(), "wrong").error)
        self.assertIn("not understand", self.finish(self.factory.answer(b"\xff[")).error)
        self.assertFalse(self.server.rooms.draining)
