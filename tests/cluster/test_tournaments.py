"""A tournament gathers its entrants on one node, and outlives it."""

from random import Random

from tests.cluster.support import ClusterCase
from twistedgames.catalog import Catalog
from twistedgames.client.bot import Autopilot
from twistedgames.games import pong, tictactoe
from twistedgames.testing import Weather
from twistedgames.wire.replies import RoomInfo
from twistedgames.wire.requests import Create, Join, Ready, Start


class TournamentTests(ClusterCase):
    def entrant(self, machine, name, code):
        def turn_up(event):
            waiting = isinstance(event, RoomInfo) and event.phase == "waiting"
            if waiting and not event.seats[event.seat].ready:
                client.send(Ready())

        client = self.client(machine, name)
        Autopilot(client, tictactoe.game.bots["easy"], Random(name))
        client.subscribe(turn_up)
        client.send(Join(code))
        return client

    def assertEndsDespite(self, fault):
        self.world.network.weather = Weather(delay=0.05)
        organiser = self.client(self.a, "Org")
        organiser.send(Create("tictactoe", tournament="knockout"))
        self.world.run_until(lambda: organiser.tournament)
        places = zip([self.a, self.b, self.c, self.b], ["Ada", "Bo", "Cy", "Di"], strict=True)
        entrants = [self.entrant(*each, organiser.tournament.code) for each in places]
        self.world.run_until(lambda: len(organiser.tournament.standings) == 4)
        self.assertEqual({each.node for each in entrants}, {self.a.address})

        organiser.send(Start())
        self.world.run_until(lambda: entrants[0].match and entrants[0].match.step > 1)
        self.assertEqual(organiser.tournament.phase, "playing")
        fault()
        everyone = [organiser, *entrants]
        self.world.run_until(lambda: all(each.tournament.phase == "over" for each in everyone))

        self.assertNotEqual(organiser.node, self.a.address)
        self.assertEqual(self.world.log.named("tournament.walkover"), [])
        self.assertEqual(len({each.match for each in organiser.tournament.matches} - {None}), 3)
        self.assertEqual([each.rank for each in organiser.tournament.standings], [1, 2, 3, 3])

    def test_its_node_dies(self):
        self.assertEndsDespite(self.a.crash)

    def test_its_node_freezes(self):
        self.assertEndsDespite(self.a.freeze)

    def test_its_node_is_drained(self):
        self.assertEndsDespite(self.a.drain)

    def test_whoever_went_elsewhere_while_no_node_could_run_it_is_withdrawn(self):
        self.b.stop(), self.c.stop()
        self.world.run(1)
        self.b.catalog = Catalog([pong.game])
        self.b.start()
        ada, bo = self.player(self.a, "Ada"), self.player(self.a, "Bo")
        self.ask(ada, "create", game="tictactoe", tournament="knockout")
        for peer in (ada, bo):
            self.ask(peer, "join", room=ada.last("tournament")["code"])
        ada.post("start")
        self.world.run(5)
        self.a.crash()
        self.world.run(10)
        bo = self.player(self.b, "Bo", key=bo.key)
        self.ask(bo, "create", game="pong")
        self.a.start()
        self.world.run(5)
        ada = self.player(self.a, "Ada", key=ada.key)
        self.world.run(1)
        standings = ada.last("tournament")["standings"]
        self.assertEqual([each["name"] for each in standings if each["withdrawn"]], ["Bo"])
        self.assertSentTo([self.player(self.a, "Bo", key=bo.key).last("redirect")], self.b)
