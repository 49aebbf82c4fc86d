import sys
import tempfile
from importlib.metadata import distributions, entry_points
from pathlib import Path
from typing import Annotated, Any

from attrs import define, evolve, frozen
from twisted.trial.unittest import SynchronousTestCase

from twistedgames.api import Meta
from twistedgames.catalog import ENTRY_POINT_GROUP, Catalog
from twistedgames.engine.vetting import Unfit, vet
from twistedgames.games import pong, tictactoe
from twistedgames.wire.options import change_options, describe_game

COPY = """
from attrs import evolve
from twistedgames.games import tictactoe
game = evolve(tictactoe.game, name={!r}, version={})
"""
WITH_OPTIONS = """
import msgspec
from attrs import evolve
from twistedgames.games import tictactoe
class Options(msgspec.Struct, {1}):
    max_turns: int = 9
game = evolve(tictactoe.game, name={0!r}, options=Options)
"""


def install(folder, package, source, *, name=None):
    """A package of one module, as pip would leave it."""
    (folder / f"{package}.py").write_text(source)
    info = folder / f"{package}-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1\n")
    points = f"[{ENTRY_POINT_GROUP}]\n{name or package} = {package}:game\n"
    (info / "entry_points.txt").write_text(points)


class FolderCase(SynchronousTestCase):
    """It leaves the import system as it found it."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.patch(sys, "path", list(sys.path))
        self.addCleanup(self._forget_modules)

    def _forget_modules(self):
        for name, module in list(sys.modules.items()):
            if str(vars(module).get("__file__")).startswith(str(self.folder)):
                del sys.modules[name]


class PlugInTests(FolderCase):
    def load(self, **keywords):
        """The plug-ins come first, which is the order that would favour them."""
        sys.path.insert(0, str(self.folder))
        found = distributions(path=[str(self.folder)])
        theirs = sorted((point for each in found for point in each.entry_points), reverse=True)
        ours = [p for p in entry_points(group=ENTRY_POINT_GROUP) if p.dist.name == "twistedgames"]
        return Catalog.installed([*theirs, *ours], **keywords)

    def assertRejected(self, package, saying):
        catalog = self.load()
        [rejected] = catalog.rejected
        self.assertEqual(rejected.package, package)
        self.assertIn(saying, rejected.cause)
        self.assertIs(catalog.find("pong"), pong.game)
        return catalog

    def test_a_sound_plug_in_is_added(self):
        install(self.folder, "noughts", COPY.format("noughts", 1))
        catalog = self.load()
        self.assertEqual((catalog.find(" Noughts").name, catalog.rejected), ("noughts", []))

    def test_whatever_it_raises_it_is_only_rejected(self):
        unspeakable = "class Odd(Exception):\n    __str__ = None\nraise Odd"
        for name, source in [
            ("CancelledError", "import asyncio\nraise asyncio.CancelledError"),
            ("KeyboardInterrupt", "raise KeyboardInterrupt"),
            ("Odd", unspeakable),
        ]:
            (path := self.folder / f"{name}.py").write_text(source)
            [rejected] = self.load(files=[path]).rejected
            self.assertIn(name, rejected.cause)

    def test_options_may_be_renamed_and_those_that_cannot_be_described_are_rejected(self):
        install(self.folder, "camel", WITH_OPTIONS.format("camel", "rename='camel'"))
        install(self.folder, "listed", WITH_OPTIONS.format("listed", "array_like=True"))
        game = self.assertRejected("listed", "Error").find("camel")
        [option] = describe_game(game).options
        self.assertEqual((option.name, option.title), ("maxTurns", "Max turns"))
        self.assertEqual(change_options(game.options(), {option.name: 5}).max_turns, 5)

    def test_an_import_that_fails_gives_its_line(self):
        install(self.folder, "faulty", "\nimport nowhere_to_be_found")
        self.assertRejected("faulty", "'nowhere_to_be_found' (faulty.py, line 2)")

    def test_a_syntax_error(self):
        install(self.folder, "faulty", "def")
        self.assertRejected("faulty", "(faulty.py, line 1)")

    def test_an_import_that_exits(self):
        install(self.folder, "quitter", "raise SystemExit(3)")
        self.assertRejected("quitter", "SystemExit: 3")

    def test_something_that_is_no_game(self):
        install(self.folder, "odd", "game = 5")
        self.assertRejected("odd", "got int")

    def test_a_built_in_name_is_kept_even_from_a_later_version(self):
        install(self.folder, "aaa", COPY.format("pong", 2))
        self.assertRejected("aaa", "the name pong is taken by twistedgames")

    def test_of_two_packages_the_first_in_the_alphabet_keeps_a_name(self):
        install(self.folder, "bbb", COPY.format("noughts", 2))
        install(self.folder, "aaa", COPY.format("noughts", 1))
        self.assertEqual(self.assertRejected("bbb", "taken by aaa").find("noughts").version, 1)

    def test_one_package_may_keep_old_versions(self):
        install(self.folder, "noughts", COPY.format("noughts", 2) + "old = evolve(game, version=1)")
        with (self.folder / "noughts-1.dist-info/entry_points.txt").open("a") as points:
            points.write("noughts-1 = noughts:old\n")
        catalog = self.load()
        self.assertEqual((catalog.find("noughts").version, catalog.rejected), (2, []))
        self.assertEqual(catalog.find("noughts", 1).version, 1)

    def test_a_file_comes_before_a_package_and_after_the_built_in_games(self):
        install(self.folder, "aaa", COPY.format("noughts", 1))
        files = [self.folder / "draft.py", self.folder / "usurper.py"]
        files[0].write_text(COPY.format("noughts", 7))
        files[1].write_text(COPY.format("pong", 7))
        catalog = self.load(files=files)
        self.assertEqual((catalog.find("noughts").version, catalog.find("pong")), (7, pong.game))
        self.assertEqual([bad.package for bad in catalog.rejected], [str(files[1]), "aaa"])


class FileTests(FolderCase):
    def load(self, path, sources):
        for name, source in sources.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(source)
        return Catalog.installed(files=[self.folder / path])

    def test_a_loose_file_imports_its_neighbours_and_shadows_nothing(self):
        sources = {"queue.py": "from my_parts import game", "my_parts.py": COPY.format("mine", 1)}
        self.assertEqual(self.load("queue.py", sources).find("mine").name, "mine")
        self.assertTrue(hasattr(__import__("queue"), "Queue"))

    def test_a_file_in_a_package_is_imported_as_part_of_it(self):
        sources = {"mine/__init__.py": "", "mine/parts.py": COPY.format("mine", 1)}
        catalog = self.load("mine/rules.py", {**sources, "mine/rules.py": "from .parts import *"})
        self.assertIs(catalog.find("mine"), sys.modules["mine.rules"].game)

    def test_a_file_may_import_a_built_in_game(self):
        source = "from twistedgames.games.pong import game as pong" + COPY.format("mine", 1)
        self.assertEqual(self.load("mine.py", {"mine.py": source}).rejected, [])

    def test_a_missing_file_and_one_with_no_game(self):
        self.assertIn("there is no file", self.load("gone.py", {}).rejected[0].cause)
        self.assertIn("no Game", self.load("empty.py", {"empty.py": ""}).rejected[0].cause)


class Opaque:
    pass


@frozen
class Other:
    pass


def holding(kind, **default):
    """An attrs class with one field, `part`."""
    return define(type("Holder", (), {"__annotations__": {"part": kind}, **default}))


class VettingTests(SynchronousTestCase):
    def assertUnfit(self, saying, **changes):
        error = self.assertRaises(Unfit, vet, evolve(tictactoe.game, **changes))
        self.assertIn(saying, str(error))

    def test_labels(self):
        for name in ("", "Pong", "two words", "../x", "x" * 33, "pong\n", None):
            self.assertUnfit("name must be", name=name)
        for version in (0, "1", 1.0, True):
            self.assertUnfit("version must be", version=version)
        self.assertUnfit("title must be", title=" ")

    def test_seats(self):
        for seats in (2, (2, 4), range(2), range(2, 2), range(2, 7, 2), range(2, 1000)):
            self.assertUnfit("seats must be a range", seats=seats)

    def test_functions(self):
        self.assertUnfit("bots needs a level", bots={})
        self.assertUnfit("bots needs a level", bots=[print])
        self.assertUnfit("level must be", bots={"Easy": print})
        self.assertUnfit("the easy bot must be", bots={"easy": None})
        self.assertUnfit("start must be", start=None)
        self.assertUnfit("predict must be", predict=True)

    def test_types_that_cannot_travel(self):
        self.assertUnfit("view is a Opaque", view=Opaque)
        self.assertUnfit("view.part is a Opaque", view=holding(dict[str, list[Opaque | None]]))
        self.assertUnfit("action cannot travel", action=Other | tictactoe.Mark)
        self.assertUnfit("view cannot travel", view=holding("Undefined"))
        for key in (tuple[int, int], tuple[int, ...], bool, tictactoe.Mark):
            self.assertUnfit("view.part is a dict whose keys", view=holding(dict[key, int]))
        self.assertUnfit("must not allow None", action=int | None)

    def test_options(self):
        self.assertUnfit("options must be an attrs class", options=dict)
        self.assertUnfit("the option part needs a default", options=holding(int))
        self.assertUnfit("$.part", options=holding(Annotated[int, Meta(ge=1)], part=0))

    def test_plain_types_will_do(self):
        game = evolve(tictactoe.game, action=Annotated[int, Meta(le=8)], view=dict[str, Any])
        self.assertIs(vet(game), game)
