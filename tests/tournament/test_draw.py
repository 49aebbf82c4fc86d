from collections import Counter
from itertools import combinations

from twisted.trial.unittest import SynchronousTestCase

from twistedgames.server.ports.store import SavedTournament
from twistedgames.server.tournament import draw
from twistedgames.server.tournament.state import TournamentState
from twistedgames.wire.errors import Refusal


class DrawTests(SynchronousTestCase):
    def test_the_best_seeds_get_the_byes_and_meet_last(self):
        first = [each.sources for each in draw.knockout(6, range(2, 3), False) if each.round == 1]
        self.assertEqual(first, [(0,), (3, 4), (1,), (2, 5)])

    def test_every_knockout_seats_each_entrant_once_and_ends_at_one_table(self):
        for seats in (
            range(2, 3),
            range(2, 4),
            range(2, 11),
            range(3, 5),
            range(4, 5),
            range(5, 8),
        ):
            for entrants in [*range(seats[0], 40), 127, 128]:
                fixtures = draw.knockout(entrants, seats, False)
                going_on = [
                    draw.Finisher(f.number, n + 1) for f in fixtures for n in range(f.advance)
                ]
                sources = Counter(source for each in fixtures for source in each.sources)
                self.assertEqual(sources, Counter([*range(entrants), *going_on]), (seats, entrants))
                sizes = {len(each.sources) for each in fixtures} - {1}
                self.assertLessEqual(sizes, set(seats), (seats, entrants))
                self.assertEqual([each.advance for each in fixtures].count(0), 1)

    def test_two_go_on_from_a_table_of_three_so_that_the_final_is_full(self):
        fixtures = draw.knockout(11, range(2, 5), False)
        self.assertEqual(sorted(len(each.sources) for each in fixtures[:3]), [3, 4, 4])
        self.assertEqual([len(each.sources) for each in fixtures[3:]], [3, 3, 4])

    def test_in_a_league_of_pairs_all_meet_once_and_nobody_twice_in_a_round(self):
        for entrants in range(2, 14):
            fixtures = draw.league(entrants, range(2, 3), None)
            pairs = sorted(tuple(sorted(each.sources)) for each in fixtures)
            self.assertEqual(pairs, list(combinations(range(entrants), 2)))
            turns = Counter((each.round, seed) for each in fixtures for seed in each.sources)
            self.assertEqual(set(turns.values()), {1})

    def test_a_league_of_tables_mixes_its_company(self):
        fixtures = draw.league(12, range(2, 5), None)
        self.assertEqual(
            set(Counter(seed for each in fixtures for seed in each.sources).values()), {4}
        )
        met = {pair for each in fixtures for pair in combinations(sorted(each.sources), 2)}
        self.assertGreater(len(met), 45)

    def test_a_game_that_can_be_played_alone_still_needs_two_entrants(self):
        state = TournamentState(SavedTournament("token", 7, "Ada", "league", 4, False, None), 1)
        state.enter(7, "Ada", 1000, 128)
        self.assertIn("at least 2", str(self.assertRaises(Refusal, state.start)))

    def test_in_a_short_league_of_many_tables_nobody_meets_a_third_time(self):
        for entrants, rounds in ((23, 4), (24, 8), (40, 4), (128, 5)):
            tables = [sorted(each.sources) for each in draw.league(entrants, range(2, 5), rounds)]
            met = Counter(pair for table in tables for pair in combinations(table, 2))
            self.assertLessEqual(max(met.values()), 2, entrants)
