import unittest
from copy import deepcopy
from math import dist

from attrs import evolve, frozen

from lasertag import game
from lasertag.arena import BODY, PILLAR, PILLARS, moved
from lasertag.rules import SHOT, Fire, LaserTag, Run, Tally
from twistedgames.api import Answers, Over, Player
from twistedgames.testing import check_game


@frozen
class ShortOptions:
    points: int = 2
    seconds: int = 15


short_game = evolve(game, options=ShortOptions)


def in_play(*spots, goal=10):
    """The teams take the seats in turn."""
    rules = LaserTag(goal, seconds=60, clock=0)
    for seat, spot in enumerate(spots):
        rules.on_join(seat, Player(team=seat % 2, profile=Tally(matches=4, wins=2)))
        rules.runners[seat].at, rules.runners[seat].out = spot, 0
    return rules


def fire(rules, seat, aim, seen=None):
    return rules.on_command(seat, Fire(*aim), 0, seen or rules.view(None))


def shields(rules):
    return [runner.shields for runner in rules.runners]


class LaserTagTests(unittest.TestCase):
    def test_it_passes_the_check(self):
        check_game(short_game, matches=2)

    def test_a_beam_passes_a_team_mate_and_stops_at_the_first_rival(self):
        rules = in_play((100, 50), (500, 50), (200, 50), (300, 50))
        fire(rules, 0, (150, 50))
        self.assertEqual((shields(rules), rules.runners[0].beam), ([3, 3, 3, 2], (300 - BODY, 50)))

    def test_a_pillar_is_cover(self):
        rules = in_play((50, 300), (250, 300))
        fire(rules, 0, (250, 300))
        self.assertEqual(shields(rules), [3, 3])

    def test_a_shot_is_judged_by_what_was_seen(self):
        rules = in_play((100, 50), (300, 50))
        seen = deepcopy(rules.view(None))
        for _ in range(10):
            rules.step(Answers({1: Run(0, 1)}))
        fire(rules, 0, rules.runners[1].at, seen)
        self.assertEqual(shields(rules), [3, 3])
        fire(rules, 0, (300, 50), seen)
        self.assertEqual(shields(rules), [3, 2])

    def test_the_battery_holds_three_shots(self):
        rules = in_play((100, 50), (300, 50))
        for _ in range(5):
            fire(rules, 0, (0, 0))
        for _ in range(SHOT):
            rules.step(Answers())
        fire(rules, 0, (0, 0))
        self.assertEqual(rules.runners[0].tally.shots, 4)

    def test_three_hits_are_one_point_even_if_two_players_saw_the_target(self):
        rules = in_play((100, 50), (300, 50), (500, 50), (700, 500), goal=1)
        seen = deepcopy(rules.view(None))
        stories = [fire(rules, seat, (300, 50), seen) for seat in (0, 0, 0, 2)]
        self.assertEqual(stories, [None, None, ["{0} tags {1}"], None])
        self.assertEqual(rules.pending(), Over((1, 3, 1, 3), (1, 0, 1, 0)))
        tallies = [rules.profile(seat) for seat in range(3)]
        self.assertEqual(tallies, [Tally(5, 3, 3, 3, 1), Tally(5, 2), Tally(5, 3, shots=1)])

    def test_nobody_runs_through_a_pillar_or_a_wall(self):
        at = 60, 290
        for _ in range(300):
            at = moved(at, 1, 0)
            self.assertGreater(min(dist(at, each) for each in PILLARS), BODY + PILLAR - 1)
        self.assertEqual(at[0], 800 - BODY)
