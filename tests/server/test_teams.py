from tests.server.party import PartyCase, view


def teams(peer):
    return {seat["name"]: seat["team"] for seat in peer.room["seats"]}


class TeamTests(PartyCase):
    def start(self, peers):
        for peer in peers:
            peer.say("ready")

    def test_players_choose_and_the_rest_fill_the_smallest_side(self):
        ada, bo, cy, di = peers = self.room("league", "Ada", "Bo", "Cy", "Di")
        self.assertRefused(ada.say("team", team=2), "bad_option", "0 to 1")
        for peer in (ada, bo):
            peer.say("team", team=1)
        self.assertRefused(cy.say("team", team=1), "room_full")
        self.start(peers)
        self.assertEqual(teams(di), {"Ada": 1, "Bo": 1, "Cy": 0, "Di": 0})
        self.assertEqual(view(di)["teams"], {"0": 1, "1": 1, "2": 0, "3": 0})
        self.assertRefused(cy.say("team", team=1), "in_match")

    def test_no_side_starts_empty_and_the_players_are_told_why(self):
        ada, bo = peers = self.room("league", "Ada", "Bo")
        for peer in peers:
            peer.say("team", team=0)
        self.start(peers)
        self.assertIn("side", ada.last("notice")["text"])
        self.assertRefused(ada.say("start"), "too_few", "side")
        bo.say("team", team=1)
        self.assertEqual(ada.room["phase"], "playing")

    def test_a_rematch_keeps_the_sides_through_a_restart(self):
        peers = self.match("league", "Ada", "Bo", "Cy", "Di")
        sides = teams(peers[0])
        self.shout(peers[0], "quit")
        self.restart()
        self.start(peers := [self.back(peer) for peer in peers])
        self.assertEqual((peers[0].room["phase"], teams(peers[0])), ("playing", sides))

    def test_a_team_is_rated_as_one_and_a_leaver_is_last(self):
        ada, bo, cy, di = self.match("league", "Ada", "Bo", "Cy", "Di")
        cy.say("leave")
        for peer, coins in ((ada, 9), (bo, 5), (di, 0)):
            peer.act(coins=coins)
        self.shout(ada, "quit")
        results = ada.last("over")["results"]
        self.assertEqual(
            [(r["team"], r["rank"]) for r in results], [(0, 1), (1, 2), (0, 4), (1, 2)]
        )
        standings = self.ask(ada, "leaderboard", game="league")["standings"]
        value = {each["name"]: each["value"] for each in standings}
        self.assertTrue(value["Ada"] > value["Bo"] == value["Di"] == value["Cy"], value)

    def test_a_beaten_team_gains_no_points_because_one_of_it_left(self):
        ada, bo, _, di = self.match("league", "Ada", "Bo", "Cy", "Di")
        ada.act(coins=5)
        self.world.run(11)
        di.say("leave")
        self.shout(ada, "quit")
        points = {each["name"]: each["points"] for each in bo.room["scores"]}
        self.assertEqual(points, {"Ada": 3, "Cy": 3, "Bo": 0, "Di": 0})
        self.assertEqual(bo.room["stats"]["most_defeats"], ["Bo", "Di"])

    def test_it_goes_on_until_a_whole_side_has_forfeited(self):
        ada, bo, cy, di = self.match("league", "Ada", "Bo", "Cy", "Di")
        for peer in (bo, cy):
            peer.say("leave")
        self.assertIsNone(ada.last("over"))
        di.say("leave")
        self.assertEqual([r["rank"] for r in ada.last("over")["results"]], [1, 4, 3, 2])
