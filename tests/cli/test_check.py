import contextlib
import io

from tests.dev.games import REALTIME, TURNS
from tests.test_catalog import COPY, FolderCase
from twistedgames.cli import main
from twistedgames.cli.commands import check
from twistedgames.testing.conformance import replays, survey

CHEAT = """
from twistedgames.games.tictactoe import Mark
game = evolve(game, bots={"easy": lambda view, seat, random: Mark(1, 1)})
"""
SCENE = """
from twistedgames_clients.scene import *

class Drawn(Scene):
    def draw(self, canvas, view):
        {}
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
        self.assertRegex(run("check", "go")[0], "there is no game 'go'; there are: .*bricks")
        self.assertIn("there is no file", run("check", self.folder / "gone.py")[0])
        (path := self.folder / "faulty.py").write_text("\n\n1 / 0")
        self.assertIn("division by zero (faulty.py, line 3)", run("check", path)[0])

    def test_a_seat_count_that_the_game_lacks(self):
        self.assertIn("2 to 10 seats, not 11", run("check", "nimmt", "--seats", 11)[0])

    def test_a_game_that_never_ends_is_cut_short_and_it_says_so(self):
        self.patch(replays, "replay_afresh", lambda *_: [])
        self.patch(check, "SECONDS", 0.3)
        self.patch(check, "LINE_SECONDS", 0)
        (path := self.folder / "endless.py").write_text(REALTIME.replace("500", "10**9"))
        status, output = run("check", path)
        self.assertEqual(status, 0)
        self.assertIn("  3 seats: playing seed 1, at step", output)
        self.assertIn("--  matches end (none did in the time that there was)", output)
        self.assertRegex(output, r"4 of 4 matches stopped before the end.* --seats \d --seed \d")

    def check_scene(self, drawing):
        self.patch(replays, "replay_afresh", lambda *_: [])
        self.patch(survey, "BOT_SECONDS", 0)
        text = TURNS.replace("500", "9") + SCENE.format(drawing)
        (path := self.folder / f"drawn{len(drawing)}.py").write_text(text)
        return run("check", path, "--seats", 2, "--matches", 1)

    def test_the_scene_is_drawn_to_the_last_view_and_for_a_spectator(self):
        self.assertIn("ok  the scene draws (20 frames)", self.check_scene("pass")[1])
        for drawing, where, who in [
            ("1 / (9 - view.total)", "step 9", "seat 1"),
            ("self.match.names[self.match.seat]", "step 0", "a spectator"),
            ("canvas.image(Image('gone.png'), STAGE)", "step 0", "gone.png"),
        ]:
            status, output = self.check_scene(drawing)
            self.assertEqual(status, 1)
            for words in ("FAILED: the scene draws", drawing, where, who):
                self.assertIn(words, output)

    def test_a_scene_that_needs_a_window_is_no_failure(self):
        status, output = self.check_scene("canvas.surface.fill(0)")
        self.assertEqual(status, 0)
        self.assertIn("--  the scene draws (only the pygame client can draw it", output)
