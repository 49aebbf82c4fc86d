import ast
import re
from importlib import import_module
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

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
