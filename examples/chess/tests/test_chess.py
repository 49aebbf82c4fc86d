import unittest
from random import Random

import chess

from timed_chess import game
from timed_chess.rules import Move, Options
from twistedgames.api import Ask, Illegal
from twistedgames.testing import Match, check_game


def played(moves="", fen=chess.STARTING_FEN):
    match = Match(game, 2, Options(minutes=1, increment=2), b"seed")
    match.rules.board.set_fen(fen)
    for uci in moves.split():
        match.answer(match.rules.turn, Move(uci))
    return match


def ending(match):
    return match.view(None).ending, match.result.ranks


class ChessTests(unittest.TestCase):
    def test_it_passes_the_check(self):
        check_game(game, matches=2)

    def test_a_move_costs_its_time_and_earns_the_increment(self):
        match = played()
        match.elapse(10_500)
        self.assertEqual(match.answer(0, Move("g1f3")), ["{0} plays Nf3"])
        match.answer(1, Move("e7e5"))
        self.assertEqual(match.view(None).clocks, [51_500, 62_000])
        self.assertEqual(match.pending, Ask((0,), seconds=51.5))

    def test_an_illegal_move_is_refused(self):
        for uci in ("e2e5", "e7e5", "0000", "", "x"):
            self.assertRaises(Illegal, played().answer, 0, Move(uci))

    def test_the_flag_loses_unless_the_other_side_could_never_mate(self):
        for fen, expected in (
            (chess.STARTING_FEN, ("time", (2, 1))),
            ("k7/8/8/8/8/8/8/KQ6 w - - 0 1", ("time against insufficient material", (1, 1))),
        ):
            match = played(fen=fen)
            match.elapse(60_000)
            self.assertEqual(ending(match), expected)

    def test_the_board_ends_it(self):
        self.assertEqual(ending(played("f2f3 e7e5 g2g4 d8h4")), ("checkmate", (2, 1)))
        self.assertEqual(ending(played("g1f3 g8f6 f3g1 f6g8 " * 2)), ("repetition", (1, 1)))
        self.assertEqual(ending(played("b1b6", "k7/8/8/8/8/8/8/KQ6 w - - 0 1"))[0], "stalemate")

    def test_one_may_resign_out_of_turn(self):
        match = played()
        match.command(1, "resign")
        self.assertEqual(ending(match), ("resignation", (1, 2)))

    def test_an_offer_outlasts_its_makers_move_and_does_not_restart_the_clock(self):
        match = played()
        match.elapse(5000)
        match.command(0, "offer")
        self.assertRaises(Illegal, match.command, 0, "accept")
        match.answer(0, Move("e2e4"))
        self.assertEqual(match.view(None).clocks[0], 57_000)
        match.command(1, "accept")
        self.assertEqual(ending(match), ("agreement", (1, 1)))

    def test_a_move_declines_an_offer(self):
        match = played()
        match.command(1, "offer")
        match.answer(0, Move("e2e4"))
        self.assertRaises(Illegal, match.command, 0, "accept")

    def test_the_hard_bot_finds_a_mate_in_two(self):
        match = played(fen="7k/8/8/8/8/8/R7/KR6 w - - 0 1")
        for seat in (0, 1, 0):
            match.answer(seat, game.bots["hard"](match.view(seat), seat, Random(0)))
        self.assertEqual(ending(match), ("checkmate", (1, 2)))
