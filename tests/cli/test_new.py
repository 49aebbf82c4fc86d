import os
import re
import sys
import tomllib
import unittest
from importlib.metadata import EntryPoint
from pathlib import Path
from runpy import run_path

from tests.cli.test_check import run
from tests.test_catalog import FolderCase
from twistedgames.engine.game_file import import_file
from twistedgames.testing.conformance import replays, survey
from twistedgames_clients.runners.finder import scene_in

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


class NewCase(FolderCase):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        self.patch(replays, "HASH_SEEDS", ["1"])
        self.patch(survey, "BOT_SECONDS", 0.1)
        # A file may be rewritten within the second, which cached byte code would miss.
        self.patch(sys, "dont_write_bytecode", True)

    def assertOwnTestsPass(self, name):
        sys.path.insert(0, str(self.folder / name / "src"))
        case = run_path(f"{name}/tests/test_rules.py")["RulesTests"]
        result = unittest.TestResult()
        unittest.defaultTestLoader.loadTestsFromTestCase(case).run(result)
        self.assertEqual((result.testsRun, result.failures, result.errors), (2, [], []))


class NewTests(NewCase):
    def assertWorks(self, name):
        self.assertOwnTestsPass(name)
        project = tomllib.loads(Path(name, "pyproject.toml").read_text())["project"]
        loaded = {
            group: EntryPoint(name, points[name], group).load()
            for group, points in project["entry-points"].items()
        }
        self.assertEqual(loaded["twistedgames.games"].name, name)
        self.assertTrue(loaded["twistedgames.scenes"].help)
        return loaded["twistedgames.games"]

    def test_turn_based_for_two_by_default(self):
        status, output = run("new", " My_Game ")
        self.assertEqual(status, 0)
        self.assertIn("pip install -e ./my_game\n", output)
        game = self.assertWorks("my_game")
        self.assertEqual((game.title, game.seats, game.predict), ("My game", range(2, 3), None))

    def test_real_time_with_a_flag(self):
        run("new", "stars", "--realtime")
        self.assertIsNotNone(self.assertWorks("stars").predict)

    def test_one_file_holds_the_rules_and_the_scene(self):
        self.assertIn("twistedgames dev sticks.py", run("new", "Sticks.py")[1])
        self.assertEqual(os.listdir(), ["sticks.py"])
        module = import_file(Path("sticks.py"))
        self.assertTrue(module.game.share_source and scene_in(module).help)

    def test_a_picture_that_is_in_the_way_leaves_nothing_written(self):
        Path("stars.png").write_text("mine")
        self.assertIn("stars.png is here already", run("new", "stars.py", "--realtime")[0])
        self.assertEqual((os.listdir(), Path("stars.png").read_text()), (["stars.png"], "mine"))

    def test_it_never_overwrites(self):
        Path("folder").mkdir()
        for name in ("folder/notes", "file"):
            Path(name).write_text("mine")
            self.assertIn("is here already", run("new", name.split("/")[0])[0])
            self.assertEqual(Path(name).read_text(), "mine")
        self.assertEqual(os.listdir("folder"), ["notes"])

    def test_names_that_cannot_be_a_package(self):
        reasons = {"": "up to 32", "9lives": "starts with a letter", "x" * 33: "up to 32"}
        reasons |= {"My Game": "Try my_game", "a-b": "Try a_b", "../up": "Try up", "é": "letters"}
        reasons |= {"class": "keyword", "random": "Python uses", "nul": "Windows"}
        reasons |= {"pong": "a game of that name", "attrs": "a package of that name"}
        for name, reason in reasons.items():
            self.assertIn(reason, run("new", name)[0])
        self.assertEqual(os.listdir(), [])


class TutorialTests(NewCase):
    def test_each_step_does_what_the_page_says(self):
        self.patch(replays, "replay_afresh", lambda *_: [])
        page = TUTORIAL.read_text("utf-8")
        run(*re.search(r"^twistedgames (new .*)", page, re.MULTILINE)[1].split())
        rules = Path("stars.py")
        blocks = re.findall(r"```(diff|text)\n(.*?)```", page, re.DOTALL)
        self.assertIn("text", dict(blocks))
        for kind, block in blocks:
            if kind == "diff":
                before, after = (side(block, sign) for sign in "-+")
                self.assertEqual(rules.read_text().count(before), 1, before)
                rules.write_text(rules.read_text().replace(before, after))
            else:
                status, output = run("check", rules)
                self.assertEqual(status, 1)
                self.assertIn(block, output)
                self._forget_modules()
        status, output = run("check", rules, "--seats=2", "--matches=1")
        self.assertEqual(status, 0, output)
        self.assertIn("ok  the scene draws", output)


def side(diff, sign):
    return "".join(f"{line[1:]}\n" for line in diff.splitlines() if line[:1] in ("", " ", sign))
