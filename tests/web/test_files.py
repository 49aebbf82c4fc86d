import json
import re
import sys
from importlib.metadata import EntryPoint
from pathlib import Path
from posixpath import dirname, join, normpath
from tempfile import TemporaryDirectory

from twisted.trial.unittest import SynchronousTestCase

from twistedgames.web import files
from twistedgames.web.files import ENTRY_POINT_GROUP, Files


class BuiltInTests(SynchronousTestCase):
    def test_each_game_has_a_scene_and_a_picture(self):
        table = Files.installed().by_path
        scenes = json.loads(table["/scenes.json"].body)
        for game in ("arena", "bricks", "nimmt", "pong", "quiz", "shooter", "tictactoe"):
            self.assertIn("export default", table[f"/{scenes[game]['script']}"].body.decode())
            self.assertIn(f"/{scenes[game]['picture']}", table)

    def test_all_that_a_file_refers_to_is_in_the_table(self):
        table = Files.installed().by_path
        reference = re.compile(r'(?:\bfrom "|\bsrc="|\bhref="(?!#)|\burl\((?!#))([^")]+)')
        wanted = {
            normpath(join(dirname(path), target))
            for path, file in table.items()
            for target in reference.findall(file.body.decode(errors="replace"))
        }
        self.assertIn("/main.js", wanted)
        self.assertEqual(wanted - set(table), set())


class OutsideSceneTests(SynchronousTestCase):
    def load(self, contents, *targets):
        folder = TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        for name, text in contents.items():
            path = Path(folder.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        self.patch(sys, "path", [folder.name, *sys.path])
        self.addCleanup(sys.modules.pop, "quiz_game", None)
        return Files.installed([EntryPoint("quiz", to, ENTRY_POINT_GROUP) for to in targets])

    def assert_rejected(self, table, saying):
        [rejected] = table.rejected
        self.assertEqual((rejected.entry_point, rejected.package), ("quiz", "quiz_game"))
        self.assertIn(saying, rejected.cause)
        self.assertIn("/", table.by_path)

    def test_web_files_are_served_and_source_and_data_are_not(self):
        names = ["__init__.py", "answers.json", ".old.js", "quiz.js", "quiz.css", "art/Cup.PNG"]
        table = self.load({f"quiz_game/{name}": "" for name in names}, "quiz_game").by_path
        self.assertEqual(
            {path.removeprefix("/scenes/quiz_game/") for path in table if "quiz_game" in path},
            {"quiz.js", "quiz.css", "art/Cup.PNG"},
        )
        self.assertEqual(
            json.loads(table["/scenes.json"].body),
            {"quiz": {"script": "scenes/quiz_game/quiz.js", "style": "scenes/quiz_game/quiz.css"}},
        )

    def test_a_package_that_fails_to_import(self):
        self.assert_rejected(self.load({"quiz_game/__init__.py": "1/0"}, "quiz_game"), "Zero")

    def test_a_package_without_the_script(self):
        self.assert_rejected(self.load({"quiz_game/__init__.py": ""}, "quiz_game"), "no quiz.js")

    def test_a_lone_module_does_not_publish_its_neighbours(self):
        table = self.load({"quiz_game.py": "", "quiz.js": ""}, "quiz_game")
        self.assert_rejected(table, "expected the package")

    def test_a_second_scene_for_one_game(self):
        contents = {"quiz_game/__init__.py": "", "quiz_game/quiz.js": ""}
        self.assert_rejected(self.load(contents, "quiz_game", "quiz_game"), "already")

    def test_a_package_that_is_too_large(self):
        self.patch(files, "MAX_PACKAGE_BYTES", 10)
        contents = {"quiz_game/__init__.py": "", "quiz_game/quiz.js": "x" * 11}
        self.assert_rejected(self.load(contents, "quiz_game"), "are over")
