from copy import copy
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tests.games.playing import start
from twistedgames.api import Ask, Illegal, Over
from twistedgames.games.tictactoe import Mark, game

CELLS = [(row, col) for row in range(3) for col in range(3)]


def after(*cells):
    match = start(game)
    story = None
    for cell in cells:
        story = match.answer(match.waiting[0], Mark(*CELLS[cell]))
    return match, story


class Recorder:
    """Stands in for a bot's `Random`, to learn every move that it might have picked."""

    def choice(self, options):
        self.options = options
        return options[0]


def endings(rules, moves):
    """The result of every way to play on, where `moves(view)` gives the cells to try."""
    if isinstance(result := rules.pending(), Over):
        yield result
        return
    view = rules.view(None)
    for cell in moves(view):
        branch = copy(rules)
        branch.step({view.turn: Mark(*cell)})
        yield from endings(branch, moves)


def free(view):
    return [(row, col) for row, col in CELLS if view.board[row][col] is None]


class RulesTests(SynchronousTestCase):
    def test_seat_0_moves_first_and_they_alternate(self):
        self.assertEqual(after()[0].pending, Ask((0,)))
        match, story = after(4, 2)
        self.assertEqual(match.pending, Ask((0,)))
        self.assertEqual(match.view(0).board, ((None, None, 1), (None, 0, None), (None,) * 3))
        self.assertEqual(story, ["{1} takes the top right square"])

    def test_a_taken_square_is_refused(self):
        refusal = self.assertRaises(Illegal, after, 4, 4)
        self.assertEqual(str(refusal), "The centre square is taken.")

    def test_each_of_the_eight_lines_wins(self):
        for digits in ("012", "345", "678", "036", "147", "258", "048", "246"):
            line = [int(digit) for digit in digits]
            others = [cell for cell in range(9) if cell not in line]
            match, _ = after(line[0], others[0], line[1], others[1], line[2])
            self.assertEqual(match.result, Over((1, 2), (1, 0)))
            self.assertEqual(match.view(None).line, tuple(CELLS[cell] for cell in line))

    def test_a_full_board_is_a_draw_and_both_rank_first(self):
        match, story = after(0, 1, 2, 4, 3, 5, 7, 6, 8)
        self.assertEqual(match.result, Over((1, 1), (0, 0)))
        self.assertEqual(story[-1], "The board is full: a draw")

    def test_a_line_on_the_ninth_move_is_a_win(self):
        self.assertEqual(after(0, 1, 2, 3, 4, 5, 7, 6, 8)[0].result.ranks, (1, 2))


class BotTests(SynchronousTestCase):
    def ranks(self, level, seat):
        """The bot's rank for every opponent line, and every move that it might pick itself."""

        def moves(view):
            if view.turn != seat:
                return free(view)
            recorder = Recorder()
            game.bots[level](view, seat, recorder)
            return recorder.options

        return (result.ranks[seat] for result in endings(start(game).rules, moves))

    def test_hard_never_loses(self):
        for seat in (0, 1):
            self.assertEqual(set(self.ranks("hard", seat)), {1})

    def test_easy_can_be_beaten(self):
        for seat in (0, 1):
            self.assertIn(2, self.ranks("easy", seat))

    def test_both_take_a_win(self):
        view = after(0, 3, 1, 4)[0].view(0)
        for bot in game.bots.values():
            self.assertEqual(bot(view, 0, Random(0)), Mark(0, 2))
