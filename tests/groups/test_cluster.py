"""Groups and screens on a cluster."""

from tests.cluster.support import ClusterCase
from tests.groups.support import who
from twistedgames.wire.requests import Configure, Create, Join, Watch, Who


class ClusterGroupTests(ClusterCase):
    def group(self):
        clients = ada, bo, cy = [self.client(self.a, name) for name in ("Ada", "Bo", "Cy")]
        ada.send(Create("nimmt"))
        self.world.run_until(lambda: ada.room)
        for client in (bo, cy):
            client.send(Join(ada.room.room))
            self.world.run(1)
        ada.send(Configure(game="tictactoe"))
        self.world.run_until(lambda: cy.place_in_queue)
        return clients

    def assertMoved(self, clients):
        self.world.run(15)
        self.assertEqual(len({client.node for client in clients} - {self.a.address}), 1)
        self.assertEqual({client.room.game for client in clients}, {"tictactoe"})
        self.assertEqual([client.place_in_queue for client in clients], [None, None, 1])

    def test_the_queue_survives_a_nodes_death(self):
        clients = self.group()
        self.a.crash()
        self.assertMoved(clients)

    def test_and_a_drain(self):
        clients = self.group()
        self.a.server.rooms.draining = True
        self.assertMoved(clients)

    def test_a_spectators_second_device_is_sent_to_their_room(self):
        ada, _ = self.match(self.a, "tictactoe")
        eve = self.player(self.a, "Eve")
        self.ask(eve, "watch", room=ada.code)
        self.assertSentTo(self.player(self.b, "Eve", key=eve.key).all("redirect"), self.a)

    def test_screens_on_two_nodes_find_a_room_on_a_third(self):
        ada, _ = self.match(self.a, "tictactoe")
        screens = [self.client(machine, "Wall", screen=True) for machine in (self.b, self.c)]
        for screen in screens:
            screen.send(Watch(ada.code))
        self.world.run_until(lambda: all(screen.match for screen in screens))

    def test_people_on_other_nodes_are_listed(self):
        ada, bo = self.client(self.a, "Ada"), self.player(self.b, "Bo")
        ada.send(Who())
        self.world.run(4)
        self.assertEqual((ada.people.total, ada.people.people[1].member), (2, who(bo)))

    def test_a_transfer_at_another_node_leads_to_the_seat(self):
        ada, _ = self.match(self.a, "tictactoe")
        [transfer] = self.ask(ada, "transfer")
        self.world.address = self.b.address
        phone = self.world.client("", transfer=transfer["code"])
        self.world.run_until(lambda: phone.match)
        self.assertEqual((phone.name, phone.room.seat, phone.node), ("Ada", 0, self.a.address))
