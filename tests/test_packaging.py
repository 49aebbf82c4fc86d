"""setup.cfg lists its packages and data by hand, so this checks that it misses nothing."""

from configparser import ConfigParser
from pathlib import Path

import grimp
from twisted.trial.unittest import SynchronousTestCase

ROOT = Path(__file__).parent.parent
ROOTS = {"twistedgames": ROOT, "twistedgames_clients": ROOT / "clients"}


class PackagingTests(SynchronousTestCase):
    def test_every_source_file_is_shipped(self):
        config = ConfigParser()
        config.read(ROOT / "setup.cfg", encoding="utf-8")
        shipped = set()
        for package in config["options"]["packages"].split():
            folder = ROOTS.get(package.split(".")[0], ROOT).joinpath(*package.split("."))
            patterns = config["options.package_data"].get(package, "").replace(",", " ").split()
            shipped.update(path for pattern in ["*.py", *patterns] for path in folder.glob(pattern))
        present = {
            path
            for name, root in ROOTS.items()
            for path in (root / name).rglob("*")
            if path.is_file() and "__pycache__" not in path.parts and path.name[0] != "."
        }
        self.assertEqual(sorted(str(path.relative_to(ROOT)) for path in present - shipped), [])

    def test_the_plugin_folders_do_not_shadow_twisted(self):
        self.assertEqual(list((ROOT / "twisted").rglob("__init__.py")), [])

    def test_no_package_is_imported_by_what_it_imports(self):
        """lint-imports finds every other cycle, but none through an `__init__.py`."""
        graph = grimp.build_graph(*ROOTS, cache_dir=None)
        cycles = [
            graph.find_shortest_chain(imported, package)
            for package in filter(graph.find_children, graph.modules)
            for imported in graph.find_modules_directly_imported_by(package)
        ]
        self.assertEqual(list(filter(None, cycles)), [])
