from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from tests.games.playing import finish, run, start
from twistedgames.api import Over
from twistedgames.games.bricks import corner, game


def in_play(only=None, **fields):
    """Rules with the ball in play, and perhaps only some bricks left."""
    rules = start(game).rules
    if only:
        fields["bricks"] = tuple(sum(1 << c for r, c in only if r == row) for row in range(6))
        fields["broken"] = 60 - len(only)
    rules.now = evolve(rules.now, pause=0, **fields)
    return rules


class BricksTests(SynchronousTestCase):
    def test_it_starts_with_a_whole_wall_three_lives_and_an_upward_serve(self):
        view = start(game).view(None)
        corners = [corner(*brick) for brick in view.standing()]
        self.assertEqual((len(corners), corners[0], corners[-1]), (60, (30, 50), (705, 175)))
        self.assertEqual((view.lives, view.score, view.velocity[1]), (3, 0, -260))

    def test_a_brick_turns_the_ball_back_from_each_side_and_scores_10(self):
        # Brick (2, 4) spans x 330 to 400 and y 100 to 120.
        for ball, velocity in [
            ((365, 128), (0, -60)),
            ((365, 92), (0, 60)),
            ((322, 110), (60, 0)),
            ((408, 110), (-60, 0)),
        ]:
            rules = in_play([(2, 4), (0, 0)], ball=ball, velocity=velocity)
            run(rules, 1)
            self.assertEqual(list(rules.now.standing()), [(0, 0)])
            self.assertEqual(rules.now.velocity, (-velocity[0], -velocity[1]))
            self.assertEqual(rules.now.score, 590)

    def test_a_ball_that_only_touches_passes(self):
        for x in (322, 408):
            rules = in_play([(2, 4)], ball=(x, 200), velocity=(0, -300))
            run(rules, 30)
            self.assertEqual(list(rules.now.standing()), [(2, 4)])

    def test_between_two_bricks_it_breaks_the_nearer(self):
        for x, column in [(100, 0), (105, 1)]:
            rules = in_play(ball=(x, 220), velocity=(0, -300))
            run(rules, 10)
            self.assertEqual(rules.now.bricks, (1023,) * 5 + (1023 - (1 << column),))
            self.assertEqual(rules.now.score, 10)

    def test_no_speed_takes_it_through_a_brick(self):
        for speed in (300, 2500, 7000, 12_000):
            for y in range(300, 340):
                rules = in_play([(5, 4), (0, 4)], ball=(365, y), velocity=(0, -speed))
                while rules.now.broken == 58:
                    run(rules, 1)
                self.assertEqual(list(rules.now.standing()), [(0, 4)])

    def test_the_ceiling_is_solid(self):
        rules = in_play(ball=(400, 10), velocity=(0, -300))
        run(rules, 1)
        now = rules.now
        self.assertEqual((now.ball, now.velocity, now.walls, now.hits), ((400, 11), (0, 300), 1, 0))

    def test_the_paddle_returns_the_ball(self):
        rules = in_play(ball=(450, 550), velocity=(0, 300))
        run(rules, 1)
        self.assertEqual(rules.now.velocity, (264, -153))

    def test_a_miss_costs_a_life_and_the_next_serve_goes_up(self):
        rules = in_play(ball=(100, 606), velocity=(0, 300))
        self.assertEqual(run(rules, 1), ["{0} loses a life: 2 left"])
        now = rules.now
        self.assertEqual((now.lives, now.ball, now.velocity[1]), (2, (400, 300), -260))

    def test_so_does_a_rally_that_reaches_top_speed(self):
        rules = in_play(ball=(400, 550), velocity=(0, 2995))
        self.assertEqual(run(rules, 1), ["{0} loses a life: 2 left"])

    def test_the_last_life_ends_it(self):
        rules = in_play(ball=(100, 606), velocity=(0, 300), lives=1, score=70)
        self.assertEqual(run(rules, 1), ["{0} loses the last life, with 70 points"])
        self.assertEqual(rules.pending(), Over((1,), (70,), won=False))

    def test_clearing_the_wall_wins(self):
        rules = in_play([(2, 4)], ball=(365, 128), velocity=(0, -300))
        self.assertEqual(run(rules, 1), ["{0} clears the wall, with 600 points"])
        self.assertEqual(rules.pending(), Over((1,), (600,), won=True))

    def test_hard_outscores_easy_which_outscores_nobody(self):
        totals = []
        for player in ("hard", "easy", None):
            matches = [start(game, seed=seed) for seed in range(3)]
            for match in matches:
                finish(match, [player])
            totals.append(sum(match.result.scores[0] for match in matches))
        self.assertTrue(totals[0] > totals[1] > totals[2], totals)
