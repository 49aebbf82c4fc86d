import ast
import re
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import get_args

from attrs import fields_dict
from twisted.trial.unittest import SynchronousTestCase

from twistedgames.api import Game
from twistedgames.engine.vetting import vet
from twistedgames.wire.requests import AnyRequest

ROOT = Path(__file__).parent.parent


def documented():
    """By module, the names that docs/api.md calls public."""
    sections = (ROOT / "docs/api.md").read_text("utf-8").split("\n## `")[1:]
    return {
        section.split("`")[0]: re.findall(r"\w+", " ".join(re.findall(r"\n\| (`.*?) \|", section)))
        for section in sections
    }


class PublicApiTests(SynchronousTestCase):
    def test_the_page_names_exactly_what_is_exported(self):
        self.assertIn("twistedgames.api", documented())
        for module, names in documented().items():
            self.assertEqual(sorted(names), sorted(import_module(module).__all__))

    def test_the_examples_use_nothing_else(self):
        imported = {
            node.module if isinstance(node, ast.ImportFrom) else node.names[0].name
            for path in ROOT.glob("examples/*/src/**/*.py")
            for node in ast.walk(ast.parse(path.read_text("utf-8")))
            if isinstance(node, ast.Import | ast.ImportFrom)
        }
        ours = {module for module in imported if module.startswith("twisted")}
        self.assertEqual(ours, {"twistedgames.api", "twistedgames_clients.scene"})

    def test_the_page_gives_each_of_a_games_arguments_and_each_request(self):
        page = (ROOT / "docs/api.md").read_text("utf-8")
        requests = [each.__name__ for each in get_args(AnyRequest)]
        missing = [
            n for n in [*fields_dict(Game), *requests] if not re.search(rf"[`|] ?{n}\b", page)
        ]
        self.assertEqual(missing, [])

    def test_the_manuals_code_runs(self):
        for name, games in (("api", 0), ("game-features", 7)):
            text = (ROOT / f"docs/{name}.md").read_text("utf-8")
            blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
            source = "\n".join(block for block in blocks if "reactor.run()" not in block)
            module = ModuleType(f"manual_{games}")
            sys.modules[module.__name__] = module
            self.addCleanup(sys.modules.pop, module.__name__)
            exec(compile(source, f"{name}.md", "exec"), vars(module))
            found = [vet(each) for each in vars(module).values() if isinstance(each, Game)]
            self.assertEqual(len(found), games)
