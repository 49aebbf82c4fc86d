from itertools import pairwise
from math import atan2, cos, degrees, hypot, radians, sin

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from tests.games.playing import finish, run, start, stories
from twistedgames.api import Over
from twistedgames.games import aiming
from twistedgames.games.pong import Steer, game


def rally(**fields):
    """Rules with the ball in play."""
    rules = start(game).rules
    rules.now = evolve(rules.now, **{"pause": 0, **fields})
    return rules


class PaddleTests(SynchronousTestCase):
    def test_they_start_in_the_middle_and_move_8_pixels_a_step(self):
        rules = start(game).rules
        self.assertEqual(rules.now.paddles, (400, 400))
        run(rules, 2, {0: Steer(0), 1: Steer(411)})
        self.assertEqual(rules.now.paddles, (384, 411))

    def test_they_stay_in_the_court(self):
        rules = start(game).rules
        run(rules, 100, {0: Steer(-1_000_000), 1: Steer(1_000_000)})
        self.assertEqual(rules.now.paddles, (50, 750))


class ServeTests(SynchronousTestCase):
    def test_the_first_goes_down_after_a_countdown(self):
        rules = start(game).rules
        run(rules, 180)
        self.assertEqual(rules.now.ball, (400, 300))
        run(rules, 30)
        self.assertIn(rules.now.ball, [(325, 430), (475, 430)])

    def test_it_leaves_at_300_and_60_degrees_to_either_side(self):
        serves = {start(game, seed=seed).view(None).velocity for seed in range(20)}
        self.assertEqual(
            sorted((round(hypot(x, y)), round(degrees(atan2(y, x)))) for x, y in serves),
            [(300, 60), (300, 120)],
        )

    def test_a_ball_past_an_end_scores_and_is_served_towards_the_scorer(self):
        for y, vy, score, story in [(606, 300, (0, 1), "{1}"), (-6, -300, (1, 0), "{0}")]:
            rules = rally(ball=(100, y), velocity=(0, vy))
            self.assertEqual(run(rules, 1), [f"{story} scores: 1-0"])
            now = rules.now
            self.assertEqual((now.score, now.ball, now.pause), (score, (400, 300), 60))
            self.assertEqual(now.velocity[1], 260 if score[0] else -260)


class BounceTests(SynchronousTestCase):
    def test_off_the_side_walls(self):
        for x, vx, after in [(10, -300, 11), (790, 300, 789)]:
            rules = rally(ball=(x, 300), velocity=(vx, 60))
            run(rules, 1)
            now = rules.now
            self.assertEqual((now.ball, now.velocity, now.walls), ((after, 301), (-vx, 60), 1))

    def test_the_place_on_the_paddle_sets_the_angle_and_a_hit_adds_5(self):
        for y, vy, away in [(550, 300, -1), (50, -300, 1)]:
            for x in range(342, 459):
                rules = rally(ball=(x, y), velocity=(0, vy))
                run(rules, 1)
                angle = radians(150 - 120 * min(max((x - 350) / 100, 0), 1))
                self.assertApproximates(rules.now.velocity[0], 305 * cos(angle), 1.01)
                self.assertApproximates(rules.now.velocity[1], away * 305 * sin(angle), 0.6)
                self.assertEqual(rules.now.hits, 1)

    def test_rounding_never_adds_up_over_a_rally(self):
        rules = rally(velocity=(0, 300))
        for hit in range(1, 400):
            vx, vy = rules.now.velocity
            ball = (360 + hit * 7 % 80, 552)
            rules.now = evolve(rules.now, ball=ball, velocity=(vx, abs(vy)))
            run(rules, 1)
            self.assertApproximates(hypot(*rules.now.velocity), 300 + 5 * hit, 1)
        self.assertEqual(rules.now.hits, 399 % 128)

    def test_a_ball_wide_of_the_paddle_passes(self):
        for x in (341, 459):
            self.assertEqual(run(rally(ball=(x, 540), velocity=(0, 300)), 20), ["{1} scores: 1-0"])

    def test_no_speed_takes_it_through_a_paddle(self):
        for speed in (300, 995, 2500, 7000, 12_000, 100_000):
            for y in range(300, 340):
                for direction in (1, -1):
                    rules = rally(ball=(400, y), velocity=(0, direction * speed))
                    view = rules.now
                    for _ in range(60):
                        view = view if view.hits else game.predict(view, None, None)
                    self.assertGreater(view.hits, 0)
                    self.assertTrue(48 <= view.ball[1] <= 552)

    def test_nor_through_its_end(self):
        rules = rally(ball=(330, 556), velocity=(2400, 1500))
        run(rules, 1)
        self.assertEqual(rules.now.hits, 1)


class EndTests(SynchronousTestCase):
    def test_first_to_the_points_wins(self):
        match = start(game, points=3)
        self.assertEqual(finish(match, [None, None])[-1], "{1} scores and wins 3-2")
        self.assertEqual(match.result, Over(ranks=(2, 1), scores=(2, 3)))

    def test_idle_paddles_cannot_keep_a_vertical_rally_going(self):
        self.assertNotEqual(run(rally(velocity=(0, 300)), 1000), [])

    def test_the_hit_that_reaches_top_speed_wins_the_point(self):
        self.assertEqual(run(rally(ball=(400, 550), velocity=(0, 2990)), 1), [])
        self.assertEqual(run(rally(ball=(400, 550), velocity=(0, 2995)), 1), ["{0} scores: 1-0"])
        self.assertEqual(run(rally(ball=(400, 50), velocity=(0, -2995)), 1), ["{1} scores: 1-0"])

    def test_it_ends_wherever_the_paddles_are_parked(self):
        for x in range(50, 751, 35):
            for other in (x, 800 - x):
                match = start(game, points=2)
                match.hold(0, Steer(x))
                match.hold(1, Steer(other))
                finish(match, [None, None])
                self.assertEqual(max(match.result.scores), 2)


class BotTests(SynchronousTestCase):
    def test_the_landing_is_foreseen_through_the_walls(self):
        for vx in (-700, -260, 0, 90, 500):
            rules = rally(ball=(200, 102), velocity=(vx, 300))
            foreseen = aiming.landing(rules.now, 0)
            run(rules, 90)
            self.assertEqual(rules.now.ball[0], foreseen)

    def test_hard_beats_easy_from_either_seat(self):
        for players in (["hard", "easy"], ["easy", "hard"]):
            match = start(game)
            finish(match, players)
            self.assertEqual(match.result.ranks[players.index("hard")], 1)

    def test_easy_misses_often_and_hard_seldom(self):
        for level, points, fewest, most in [("easy", 30, 1, 4), ("hard", 5, 12, 50)]:
            match = start(game, points=points)
            counts = [match.view(None).hits for _ in stories(match, [level, level])]
            hits = sum(a != b for a, b in pairwise(counts))
            self.assertTrue(fewest < hits / sum(match.result.scores) < most, (level, hits))
