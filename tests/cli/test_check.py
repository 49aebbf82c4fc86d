import contextlib
import io

from tests.test_catalog import COPY, FolderCase
from twistedgames.cli import main

CHEAT = """
from twistedgames.games.tictactoe import Mark
game = evolve(game, bots={"easy": lambda view, seat, random: Mark(1, 1)})
"""


def run(*arguments):
    """A command's status, or its complaint, and what it printed."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            status = main([*map(str, arguments)])
        except SystemExit as error:
            status = error.code
    return status, output.getvalue()


class CheckTests(FolderCase):
    def test_a_pass_says_what_was_checked_and_what_was_not(self):
        status, output = run("check", " TicTacToe ", "--matches", "3")
        self.assertEqual(status, 0)
        self.assertIn("2 seats: 3 matches", output)
        self.assertIn("ok  checkpoints restore", output)
        self.assertIn("--  predict agrees with the rules (it has no predict)", output)

    def test_a_failure_prints_the_command_that_repeats_it(self):
        (path := self.folder / "cheat.py").write_text(COPY.format("cheat", 1) + CHEAT)
        status, output = run("check", path)
        self.assertEqual(status, 1)
        self.assertIn("Where:  2 seats, seed 0, step 1", output)
        self.assertTrue(output.endswith("--seats 2 --seed 0\n"))
        self.assertEqual(run("check", path, "--seats", 2, "--seed", 0), (status, output))

    def test_a_game_that_cannot_be_had(self):
        self.assertIn("there is no game 'chess'; there are: bricks", run("check", "chess")[0])
        self.assertIn("there is no file", run("check", self.folder / "gone.py")[0])
        (path := self.folder / "faulty.py").write_text("\n\n1 / 0")
        self.assertIn("division by zero (faulty.py, line 3)", run("check", path)[0])

    def test_a_seat_count_that_the_game_lacks(self):
        self.assertIn("2 to 10 seats, not 11", run("check", "nimmt", "--seats", 11)[0])
