"""An operator's commands act across the nodes."""

from pathlib import Path

from twisted.internet.defer import Deferred

from tests.cluster.support import ClusterCase
from twistedgames.cli.admin_output import describe
from twistedgames.daemon.admin import messages as m
from twistedgames.daemon.admin.cluster import ClusterCommands
from twistedgames.daemon.admin.commands import Commands


class AdminTests(ClusterCase):
    def setUp(self):
        super().setUp()
        self.commands, *_ = [
            ClusterCommands(each.node, Commands(each.server, Path(), dict).run)
            for each in self.world.machines
        ]
        self.ada, self.bo = self.match(self.b, "tictactoe")
        self.cy = self.player(self.c, "Cy")
        self.world.run(1)

    def admin(self, command):
        ended = []
        Deferred.fromCoroutine(self.commands.run(m.Call(command, "root"))).addBoth(ended.append)
        self.world.run_until(lambda: ended)
        return ended[0].raiseException() if hasattr(ended[0], "raiseException") else ended[0]

    def test_the_nodes_and_their_load(self):
        self.c.freeze()
        self.world.run(2.5)
        nodes = self.admin(m.Nodes())
        self.assertEqual(
            [(each["here"], each["state"], each["players"], each["matches"]) for each in nodes],
            [(True, "ok", 0, 0), (False, "ok", 2, 1), (False, "silent", 1, 0)],
        )
        self.assertIn(str(self.b.address), describe(m.Status(), self.admin(m.Status())))

    def test_a_rename_reaches_the_players_node(self):
        self.admin(m.Rename("Bo", "Bob"))
        self.assertEqual(self.ada.room["seats"][1]["name"], "Bob")

    def test_a_rename_reaches_a_tournament(self):
        [created] = self.cy.say("create", game="pong", tournament="league")
        self.cy.say("join", room=created["code"])
        self.admin(m.Rename("Cy", "Robin"))
        told = self.cy.last("tournament")
        self.assertEqual((told["organiser_name"], told["standings"][0]["name"]), ("Robin",) * 2)

    def test_rooms_and_players(self):
        [room] = self.admin(m.Rooms())
        self.assertEqual((room["room"], room["node"]), (self.ada.code, 2))
        self.assertEqual([each["name"] for each in self.admin(m.Players())], ["Ada", "Bo", "Cy"])

    def test_say_and_close(self):
        self.assertEqual(self.admin(m.Say("Pizza")), {"told": 3})
        self.assertEqual(self.admin(m.Say("Hurry", self.ada.code)), {"told": 2})
        self.assertEqual(self.cy.last("notice")["text"], "Pizza")
        self.admin(m.Close(self.ada.code))
        self.assertEqual(self.bo.last("error")["code"], "room_closed")
        self.assertRaises(m.Declined, self.admin, m.Close(self.ada.code))

    def test_a_name_must_be_unique_in_the_whole_cluster(self):
        self.player(self.a, "cy")
        self.assertIn("2 players", str(self.assertRaises(m.Declined, self.admin, m.Kick("Cy"))))
        self.assertEqual([each["name"] for each in self.admin(m.Kick("ada"))["kicked"]], ["Ada"])
        self.assertEqual((self.ada.closed, self.cy.closed), (True, False))

    def test_a_ban_holds_at_once_on_every_node(self):
        self.assertEqual(len(self.admin(m.Ban("Cy", address=True))["kicked"]), 3)
        self.world.network.client_host = "192.0.2.99"
        for machine in self.world.machines:
            back = self.player(machine, "Cy", key=self.cy.key)
            self.assertEqual(back.last("error")["code"], "banned")
        self.admin(m.Unban(self.cy.last("welcome")["player"]))
        self.assertTrue(self.player(self.b, "Cy", key=self.cy.key).last("welcome"))

    def test_a_node_that_does_not_answer_is_named(self):
        self.c.freeze()
        self.assertIn("node 3", str(self.assertRaises(m.Declined, self.admin, m.Say("Hello"))))
