import unittest

from snake.rules import STEPS_PER_MOVE, WIDTH, Options, Pit, Snake, Turn, game
from twistedgames.api import Over, Rng
from twistedgames.testing import check_game


def pit(*bodies, apples=()):
    snakes = [Snake(list(body), ["right"]) for body in bodies]
    return Pit(Options(), Rng(b"seed"), snakes, list(apples), clock=0)


def move(rules, moves=1):
    for _ in range(moves * STEPS_PER_MOVE):
        rules.step({})


class SnakeTests(unittest.TestCase):
    def test_it_passes_the_check(self):
        check_game(game, matches=2)

    def test_an_apple_scores_and_grows_and_the_edge_wraps(self):
        rules = pit([(WIDTH - 1, 0)], [(0, 9)], apples=[(0, 0)])
        move(rules)
        self.assertEqual(rules.snakes[0], Snake([(0, 0), (WIDTH - 1, 0)], ["right"], score=1))

    def test_a_quick_u_turn_is_kept_and_turning_back_is_not(self):
        rules = pit([(5, 5), (4, 5)], [(5, 9), (4, 9)])
        rules.step({0: Turn("up"), 1: Turn("left")})
        rules.step({0: Turn("left")})
        move(rules, 2)
        self.assertEqual([snake.body[0] for snake in rules.snakes], [(4, 4), (7, 9)])

    def test_the_last_snake_wins(self):
        rules = pit([(4, 5)], [(5, 5), (5, 6), (5, 7)])
        move(rules)
        self.assertEqual(rules.pending(), Over((2, 1), (0, 3)))
