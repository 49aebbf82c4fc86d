"""Results and ratings that say what really happened."""

from itertools import combinations, product

from tests.server.test_turns import first_wins
from tests.support import ServerCase
from twistedgames.server.limits import Limits
from twistedgames.server.ports.store import Outcome, SavedSeat
from twistedgames.server.records import ratings
from twistedgames.wire.replies import Result


def gains(places, **fields):
    ranks = [1 + sum(other < place for other in places) for place in places]
    seats = [SavedSeat("", player, None, False, True) for player in range(len(places))]
    results = [Result(seat, "", rank, 0, **fields) for seat, rank in enumerate(ranks)]
    after = ratings.settle(seats, Outcome(results, 0, 0), {}, cooperative=False)
    return [after[player].value - 1000 for player in range(len(places))]


def board(peer, game):
    [reply] = peer.say("leaderboard", game=game)
    return {standing["name"]: standing["value"] for standing in reply["standings"]}


class RatingTests(ServerCase):
    def test_among_equals_a_better_rank_never_gains_less_and_a_tie_gains_the_same(self):
        for places in [*product(range(4), repeat=4), (0, 0, *range(1, 9)), (0,) * 5 + (1,) * 5]:
            for (a, gain_a), (b, gain_b) in combinations(
                sorted(zip(places, gains(places), strict=True)), 2
            ):
                self.assertTrue(gain_a == gain_b if a == b else gain_a > gain_b, places)

    def test_a_stand_in_cannot_raise_a_rating_but_its_loss_counts(self):
        winner, loser = gains([0, 1], own_score=0)
        self.assertEqual((winner, loser), (0, gains([0, 1])[1]))


class EarlyEndTests(ServerCase):
    def test_bots_that_are_left_alone_rank_by_their_scores_so_far(self):
        [ada] = self.room("nimmt", "Ada")
        for _ in range(3):
            ada.say("add_bot")
        ada.say("ready")
        while len(set(ada.state["view"]["heads"][1:])) < 3:
            view = ada.state["view"]
            ada.act(**({"row": 0} if view["choosing"] == "row" else {"card": view["hand"][0]}))
        ada.say("leave")
        leaver, *bots = ada.say("history")[0]["matches"][0]["results"]
        by_heads = sorted(bots, key=lambda result: result["score"])
        self.assertEqual([result["rank"] for result in [*by_heads, leaver]], [1, 2, 3, 4])

    def test_a_leaver_loses_even_if_the_rest_then_drop(self):
        ada, bo, cy = self.match("nimmt", "Ada", "Bo", "Cy")
        ada.say("leave")
        bo.hang_up()
        cy.hang_up()
        self.world.run(self.world.limits.deserted_seconds + 1)
        values = board(ada, "nimmt")
        self.assertTrue(values["Ada"] < 1000 < values["Bo"] == values["Cy"], values)

    def test_a_spectator_keeps_a_room_whose_players_never_come_back(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        eve = self.spectator(ada.code)
        ada.hang_up()
        bo.hang_up()
        self.world.run(1200)
        self.assertEqual((eve.all("error"), eve.room["seat"], eve.room["host"]), ([], 0, 0))

    def test_the_time_limit_ends_the_match_and_not_the_room(self):
        self.build(limits=Limits(match_seconds=5))
        ada, _ = self.match("tictactoe", "Ada", "Bo")
        self.world.run(6)
        self.assertEqual((ada.room["phase"], ada.all("error")), ("over", []))


class TeamTests(ServerCase):
    def test_what_a_stand_in_scores_counts_for_nobody_and_the_team_has_lost(self):
        ada, bo = self.match("shooter", "Ada", "Bo")
        self.world.run(8)
        ada.say("leave")
        self.world.run_until(lambda: self.world.log.named("match.over"), within=900)
        leaver, stayer = bo.last("over")["results"]
        self.assertEqual((leaver["won"], stayer["won"]), (False, False))
        self.assertLess(stayer["own_score"], stayer["score"])
        self.assertEqual(board(bo, "shooter"), {"Bo": stayer["own_score"]})
        stats = bo.room["stats"]
        self.assertEqual((stats["most_defeats"], stats["fewest_defeats"]), ([], []))


class RematchTests(ServerCase):
    def test_seats_move_round_and_the_host_stays(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        for first, second in [(ada, bo), (bo, ada), (ada, bo)]:
            self.assertEqual((first.room["seat"], ada.room["host"]), (0, ada.room["seat"]))
            first_wins(first, second)
            ada.say("ready")
            bo.say("ready")
        wins = [(player["name"], player["wins"]) for player in ada.room["stats"]["players"]]
        self.assertEqual(wins, [("Ada", 2), ("Bo", 1)])
