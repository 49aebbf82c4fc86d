import unittest
from random import Random

from connect4.rules import Board, Connect4, Drop, game
from twistedgames.api import Illegal, Over
from twistedgames.testing import check_game


def played(columns):
    rules = Connect4(Board())
    for column in columns:
        rules.step({rules.board.turn: Drop(int(column))})
    return rules


class Connect4Tests(unittest.TestCase):
    def test_it_passes_the_check(self):
        check_game(game, matches=20)

    def test_four_win_in_every_direction(self):
        for columns in ("0011332", "0101010", "01123223633", "65543443033"):
            self.assertEqual(played(columns).pending(), Over((1, 2), (1, 0)), columns)
            self.assertEqual(played(columns[:-1]).board.line, ())

    def test_a_full_board_is_a_draw(self):
        rules = played("010101101010" + "232323323232" + "454545545454" + "666666")
        self.assertEqual(rules.pending(), Over((1, 1), (0, 0)))

    def test_a_full_column_is_refused(self):
        self.assertRaises(Illegal, played("333333").check, 0, Drop(3))

    def test_both_bots_block_a_line_of_three(self):
        for bot in game.bots.values():
            self.assertEqual(bot(played("01010").board, 1, Random(0)), Drop(0))
