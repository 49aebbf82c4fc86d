"""Players see one service."""

from tests.cluster.support import ClusterCase
from tests.support import types
from twistedgames.client import Status
from twistedgames.server.limits import Limits
from twistedgames.testing.faulty_store import StoreHealth
from twistedgames.wire.replies import Error, Welcome
from twistedgames.wire.requests import Join, ListRooms, Quick


class RoomTests(ClusterCase):
    def test_a_room_on_another_node_is_a_redirect(self):
        ada = self.player(self.a, "Ada")
        self.ask(ada, "create", game="pong", private=True)
        for request in ("join", "watch"):
            bo = self.player(self.b, "Bo")
            self.assertSentTo(self.ask(bo, request, room=f" {ada.code.lower()}"), self.a)
            there = self.player(self.a, "Bo", key=bo.key)
            self.assertEqual(there.last("welcome")["player"], bo.last("welcome")["player"])
            self.assertEqual(self.ask(there, request, room=ada.code)[0]["room"], ada.code)

    def test_a_room_that_is_nowhere_is_unknown(self):
        for code in ("XXXX", "\0", "é"):
            [error] = self.ask(self.player(self.a, "Ada"), "join", room=code)
            self.assertEqual(error["code"], "unknown_room")

    def test_guessing_codes_is_limited_on_every_node(self):
        self.build(limits=Limits(guess_burst=2))
        ada, eve = self.player(self.a, "Ada"), self.player(self.b, "Eve")
        self.ask(ada, "create", game="pong", private=True)
        answers = [self.ask(eve, "join", room=code)[0] for code in ["ZZZZ"] * 3 + [ada.code]]
        self.assertEqual(answers[-1]["code"], "too_fast")

    def test_the_list_has_every_nodes_public_rooms_and_stays_current(self):
        ada, bo, cy = (self.player(each, "Name") for each in self.world.machines)
        self.ask(ada, "create", game="pong")
        self.ask(self.player(self.a, "Di"), "create", game="pong", private=True)
        self.ask(bo, "create", game="nimmt")
        [listed] = self.ask(cy, "list")
        self.assertEqual([room["room"] for room in listed["rooms"]], [ada.code, bo.code])
        self.ask(ada, "leave")
        self.world.run(2)
        self.assertEqual([room["room"] for room in cy.last("rooms")["rooms"]], [bo.code])

    def test_a_crowd_that_asks_for_the_list_shares_its_reads(self):
        crowd, reads = [self.player(self.a, "Name") for _ in range(30)], []
        self.world.database.took_effect = lambda method, *_: reads.append(method)
        for peer in crowd:
            peer.post("list")
        self.world.run(0.5)
        self.assertTrue(all(peer.last("rooms") for peer in crowd))
        self.assertLessEqual(reads.count("list_rooms"), 2)

    def test_players_who_ask_at_once_on_different_nodes_are_paired(self):
        for _ in range(10):
            self.world.database.health = StoreHealth(0.02)
            clients = self.client(self.a, "Ada"), self.client(self.b, "Bo")
            for client in clients:
                client.send(Quick("tictactoe"))
            self.world.run_until(lambda pair=clients: all(each.match for each in pair), within=3)
            self.assertEqual(clients[0].room.room, clients[1].room.room)

    def test_a_crowd_that_asks_at_once_is_all_paired(self):
        crowd = [self.client(machine, "Name") for machine in self.world.machines * 12]
        self.world.database.health = StoreHealth(0.02)
        for client in crowd:
            client.send(Quick("tictactoe"))
            self.world.run(0.01)
        self.world.run_until(lambda: all(client.match for client in crowd), within=10)

    def test_new_rooms_go_to_nodes_with_room_to_spare(self):
        self.build(limits=Limits(rooms=4))
        answers = []
        for _ in range(3):
            answers += self.ask(self.player(self.a, "Ada"), "create", game="pong")
            self.world.run(1)
        self.assertEqual(types(answers), ["room", "redirect", "redirect"])

    def test_a_client_that_cannot_follow_gets_this_nodes_rooms(self):
        ada, old = self.player(self.a, "Ada"), self.player(self.b, "Old", local=True)
        self.ask(ada, "quick", game="pong")
        self.assertEqual(self.ask(old, "list")[0]["rooms"], [])
        self.assertEqual(self.ask(old, "join", room=ada.code)[0]["code"], "unknown_room")
        self.assertEqual(types(self.ask(old, "quick", game="pong")), ["room"])


class SeatTests(ClusterCase):
    def test_hello_leads_to_the_seat(self):
        ada, _ = self.match(self.a, "tictactoe")
        self.assertSentTo(self.player(self.b, "Ada", key=ada.key).all("redirect"), self.a)

    def test_one_key_on_two_nodes_gets_one_seat(self):
        for _ in range(10):
            self.world.database.health = StoreHealth(0.02)
            first = self.player(self.a, "Ada")
            second = self.player(self.b, "Ada", key=first.key)
            for peer in (first, second):
                peer.take()
                peer.post("create", game="pong")
            self.world.run(2)
            self.assertEqual(sorted(types(first.take() + second.take())), ["redirect", "room"])

    def test_a_seat_is_given_up_for_one_on_another_node(self):
        ada, bo = self.client(self.a, "Ada"), self.player(self.b, "Bo")
        ada.send(Quick("nimmt"))
        self.ask(bo, "create", game="pong")
        ada.send(Join(bo.code))
        self.world.run_until(lambda: ada.room and ada.room.room == bo.code, within=2)
        self.assertEqual(self.a.server.rooms, {})

    def test_a_match_is_not_left_by_asking_for_a_room_elsewhere(self):
        (ada, _), cy = self.match(self.a, "tictactoe"), self.player(self.b, "Cy")
        self.ask(cy, "create", game="pong")
        self.assertEqual(self.ask(ada, "join", room=cy.code)[0]["code"], "in_match")


class ClientTests(ClusterCase):
    def test_a_redirect_goes_unnoticed(self):
        ada, bo = self.player(self.a, "Ada"), self.client(self.b, "Bo")
        self.ask(ada, "create", game="pong")
        bo.heard.clear()
        bo.send(Join(ada.code))
        self.world.run_until(lambda: bo.room, within=1)
        self.assertEqual((bo.node, bo.address), (self.a.address, self.b.address))
        self.assertEqual([each for each in bo.heard if isinstance(each, Status | Welcome)], [])

    def test_a_refusal_over_there_is_heard_and_the_list_stays_current(self):
        (ada, _), cy = self.match(self.a, "tictactoe"), self.client(self.b, "Cy")
        cy.send(ListRooms())
        cy.send(Join(ada.code))
        self.world.run(1)
        self.assertEqual([each.code for each in cy.heard if isinstance(each, Error)], ["room_full"])
        self.ask(self.player(self.c, "Di"), "create", game="pong")
        self.world.run_until(lambda: cy.rooms.total == 2, within=3)

    def test_it_learns_of_a_node_that_joins_later(self):
        for machine in (self.b, self.c):
            machine.stop()
        self.world.run(2)
        ada, _ = self.rally(self.a)
        self.b.start()
        self.world.run(5)
        self.a.crash()
        step = ada.match.step
        self.world.run_until(lambda: ada.match.step > step + 60, within=10)
