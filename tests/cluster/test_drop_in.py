"""Latecomers, clocks, commands and profiles, when a node is lost."""

from tests import party_games
from tests.cluster.support import ClusterCase
from tests.party_games import Bid, Shout
from twistedgames.wire.requests import Create, Join, Leave, Quick, Ready


class DropInTests(ClusterCase):
    def test_they_outlive_a_node_with_or_without_checkpoints(self):
        for game, fault in (("fair", "crash"), ("loose", "crash"), ("fair", "drain")):
            self.build(games=party_games.GAMES)
            world, ada = self.world, self.client(self.a, "Ada")
            ada.send(Create(game, {"seconds": 40}))
            ada.send(Ready())
            world.run(1)
            bo, cy = self.client(self.b, "Bo"), self.client(self.c, "Cy")
            bo.send(Quick(game))
            world.run(2)
            cy.send(Join(ada.room.room))
            world.run(2)
            for client, coins in ((ada, 1), (bo, 5), (cy, 2)):
                client.match.act(Bid(coins))
            world.run(3)
            bo.send(Leave())
            world.run(0.5)
            getattr(self.a, fault)()
            for n in range(40):
                cy.match.command(Shout("note", n))
                world.run(0.4)
            self.assertNotEqual(cy.node, self.a.address)
            self.assertEqual([note[1] for note in ada.match.view.notes], list(range(40)))
            self.assertEqual((cy.match.seat, cy.match.names), (2, ["Ada", "", "Cy"]))
            # The clock ran for at least the last few seconds, and not while no node had the room.
            lost = 0 if fault == "drain" else 3
            self.assertTrue(22 + lost < cy.match.seconds_left < 35, cy.match.seconds_left)
            bo.send(Join(ada.room.room))
            world.run(2)
            self.assertEqual(bo.match.view.coins, {0: 1, 1: 5, 2: 2})
