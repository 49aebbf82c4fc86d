"""What a daemon gives browsers of a game's Python, and what it keeps."""

import gzip
import io
import json
import os
import subprocess
import sys
import zipfile
from importlib.metadata import EntryPoint

import msgspec

from tests.e2e.browser_script import room, seat
from tests.e2e.harness import scratch
from tests.scenes.folders import write_sampler
from tests.web.test_site import SiteCase
from twistedgames.catalog import Catalog
from twistedgames.web.files import ENTRY_POINT_GROUP, Files
from twistedgames.web.origins import Origins
from twistedgames.web.python import runtime, sources
from twistedgames.web.python.download import Download
from twistedgames.web.site import WebSite

SAMPLERS_OWN = {"sampler.py", "art/flag.png", "art/beep.wav"}
LIBRARY = sources.library()

IN_A_BROWSER = """
import json, sys
sys.path.insert(0, sys.argv[1])
sys.modules.update(twisted=None, pygame=None)
from twistedgames_clients.browser import loader, worker
loader.GAMES = sys.argv[2]
answer = worker.Worker(lambda text, size, bold: size * len(text))
print(json.dumps([json.loads(answer(json.dumps([0, *call]))) for call in json.load(sys.stdin)]))
"""


class SharingTests(SiteCase):
    def setUp(self):
        super().setUp()
        self.patch(sys, "path", list(sys.path))
        self.patch(os, "environ", {**os.environ, runtime.HOME_VARIABLE: str(scratch(self))})
        self.patch(sources, "library", dict)
        runtime.write(runtime.location(), {"engine": Download.of("engine.wasm", bytes(5000))})
        self.folder = scratch(self) / "game"
        self.folder.mkdir()
        self.file = write_sampler(self.folder)

    def edit(self, old, new):
        self.file.write_text(self.file.read_text().replace(old, new))

    def add(self, *names):
        for name in names:
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text("")

    def serve(self, points=()):
        catalog = Catalog.installed([], files=[self.file])
        self.assertEqual(catalog.rejected, [])
        self.files = Files.installed(points, catalog)
        self.site = WebSite(self.world.server, self.files, Origins())
        return json.load(self.fetch("/scenes.json")).get("sampler", {}).get("python")

    def shared(self):
        body = b"".join(self.fetch(f"/{url}").read() for url in self.serve()["archive"]["urls"])
        return set(zipfile.ZipFile(io.BytesIO(body)).namelist())

    def assert_nothing_is_served(self, points=()):
        self.assertIsNone(self.serve(points))
        self.assertEqual([path for path in self.files.by_path if "pieces" in path], [])

    def test_without_the_flag_no_python_is_served(self):
        self.edit("share_source=True", "share_source=False")
        self.assert_nothing_is_served()

    def test_nor_for_a_game_with_a_script(self):
        self.add("sampler_web/__init__.py", "sampler_web/sampler.js")
        self.addCleanup(sys.modules.pop, "sampler_web", None)
        self.assert_nothing_is_served([EntryPoint("sampler", "sampler_web", ENTRY_POINT_GROUP)])

    def test_a_single_file_shares_only_the_neighbours_that_it_names(self):
        self.add("taxes.py", "holiday.png", "sampler_aid.py", "levels/1.txt", "levels/.2.txt")
        self.addCleanup(sys.modules.pop, "sampler_aid", None)
        self.edit("FLAG =", "import sampler_aid\nFLAG =")
        self.edit("share_source=True", 'share_source=True, shared_files=("levels/*",)')
        self.assertEqual(self.shared(), {*SAMPLERS_OWN, "sampler_aid.py", "levels/1.txt"})

    def test_no_name_leads_out_of_the_folder(self):
        outside = self.folder.parent / "private.png"
        outside.write_text("")
        if os.name != "nt":
            (self.folder / "link.png").symlink_to(outside)
        self.edit("FLAG =", f"NAMES = '../private.png', 'link.png', {str(outside)!r}\nFLAG =")
        self.assertEqual(self.shared(), SAMPLERS_OWN)

    def test_a_package_shares_its_code_and_media_and_not_its_data(self):
        self.add("__init__.py", "more.py", "cup.png", "answers.json", ".env")
        (self.folder.parent / "beside.py").write_text("")
        for module in ("game", "game.sampler"):
            self.addCleanup(sys.modules.pop, module, None)
        names = {*SAMPLERS_OWN, "__init__.py", "more.py", "cup.png"}
        self.assertEqual(self.shared(), {f"game/{name}" for name in names})

    def test_a_pure_package_comes_along(self):
        self.edit("share_source=True", 'share_source=True, shared_packages=("ifaddr",)')
        self.assertIn("ifaddr/__init__.py", self.shared())

    def test_what_cannot_be_shared_is_named(self):
        text = self.file.read_text()
        for field, name, cause in [
            ("shared_files", "../*", "no such file"),
            ("shared_packages", "msgspec", "not pure Python"),
            ("shared_packages", "nowhere", "not an installed package"),
        ]:
            self.file = self.folder / f"{cause.replace(' ', '_')}.py"
            self.file.write_text(text.replace("share_source", f"{field}=[{name!r}], share_source"))
            self.assertIsNone(self.serve())
            self.assertIn(cause, self.files.rejected[0].cause)

    def test_without_the_runtime_the_game_is_listed_for_the_log(self):
        os.environ[runtime.HOME_VARIABLE] = str(self.folder / "nothing")
        self.assert_nothing_is_served()
        self.assertIn("not installed", self.files.lacking_python["sampler"])

    def test_a_piece_is_compressed_and_kept_for_good(self):
        [url] = self.serve()["parts"]["engine"]["urls"]
        response = self.fetch(f"/{url}", "Accept-Encoding: gzip, br")
        self.assertEqual(gzip.decompress(response.read()), bytes(5000))
        self.assertIn("immutable", response.headers["Cache-Control"])

    def test_only_the_worker_may_compile_and_it_may_not_connect(self):
        page, worker = (
            self.fetch(path).headers["Content-Security-Policy"]
            for path in ("/", "/python/worker.js")
        )
        self.assertEqual(["unsafe" in page, "connect-src" in page], [False, True])
        self.assertEqual(["wasm-unsafe-eval" in worker, "connect-src" in worker], [True, False])

    def test_the_library_runs_a_seat_with_neither_twisted_nor_pygame(self):
        library = scratch(self)
        zipfile.ZipFile(io.BytesIO(sources.zipped(LIBRARY))).extractall(library)
        self.edit("FLAG =", "from pygame import K_LEFT\nFLAG =")
        game = {"name": "sampler", "version": 1, "module": "sampler.py", "scene": None}
        info = room(game="sampler", phase="playing", seats=[seat("Ada")])
        state = {"type": "state", "step": 5, "ask": None, "view": {"x": 7}, "acks": [0]}
        calls = [
            [None, "load", [str(self.folder), game]],
            [None, "sit", [1, json.dumps(info), ""]],
            [1, "heard", [json.dumps(state), [0.05]]],
            [1, "begin", []],
            [1, "frame", [800]],
            [1, "key", [ord("a")]],
            [1, "key", [ord("r")]],
        ]
        command = [sys.executable, "-I", "-c", IN_A_BROWSER, library, self.folder.parent]
        done = subprocess.run(command, input=msgspec.json.encode(calls), capture_output=True)
        self.assertEqual(done.stderr.decode(), "")
        *earlier, frame, key, fault = json.loads(done.stdout)
        self.assertEqual([one["fault"]["traceback"] for one in earlier if "fault" in one], [])
        self.assertIn("The sampler", str(frame["value"]["items"]), frame)
        self.assertEqual(key["outbox"][0][1]["command"], {"text": "down 97"})
        self.assertRegex(fault["fault"]["message"], r"a bug in the scene \(sampler.py, line \d+\)")
