"""A Python scene in Chromium, through Pyodide, which this fetches if it is not there."""

import base64
import io
import math
import os
import subprocess
import sys
from pathlib import Path

import pygame
from playwright.sync_api import expect

from tests.e2e.chromium import PHONE, BrowserCase, known, press, wait_until
from tests.e2e.harness import CLI, scratch
from tests.scenes.folders import write_sampler
from twistedgames.engine.game_file import import_file
from twistedgames.web.python.runtime import HOME_VARIABLE
from twistedgames_clients.runners.headless import HeadlessScene
from twistedgames_clients.scene import keys, theme

BUILD = Path(__file__).parents[2] / "build"
RUNTIME = {HOME_VARIABLE: os.environ.get(HOME_VARIABLE) or str(BUILD / "browser-python")}
START_MS = 180_000
TILE = 20
ALIKE = 28
CAPTION = pygame.Rect(0, 520, 800, 80)

REACH = """async () => [
  typeof localStorage, typeof sessionStorage, typeof document,
  await fetch("../scenes.json").then(() => "fetched", () => "refused"),
]"""
NOTE_WHAT_WORKERS_ARE_TOLD = """
const post = Worker.prototype.postMessage;
window.told = [];
Worker.prototype.postMessage = function (message) {
  told.push(JSON.stringify(message));
  post.call(this, message);
};"""


def worst_tile(ours, theirs):
    """The mean difference, out of 255, in the square where two pictures differ most."""
    more, less = ours.copy(), theirs.copy()
    more.blit(theirs, (0, 0), special_flags=pygame.BLEND_RGB_SUB)
    less.blit(ours, (0, 0), special_flags=pygame.BLEND_RGB_SUB)
    more.blit(less, (0, 0), special_flags=pygame.BLEND_RGB_ADD)
    tiles = [(x, y, TILE, TILE) for x in range(0, 800, TILE) for y in range(0, CAPTION.top, TILE)]
    return max((max(pygame.transform.average_color(more, tile)[:3]), tile) for tile in tiles)


def ink(picture):
    """Each client picks its own font, so text is compared by its place and its height."""
    lit = pygame.mask.from_threshold(picture.subsurface(CAPTION), theme.TEXT, (100, 100, 100))
    first, *others = lit.get_bounding_rects()
    return first.unionall(others)


class PythonSceneTests(BrowserCase):
    """Python takes seconds to start, so each test goes a long way on one page."""

    def setUp(self):
        super().setUp()
        self.patch(sys, "path", list(sys.path))
        subprocess.run([*CLI, "browser-python"], env={**os.environ, **RUNTIME}, check=True)
        self.file = write_sampler(scratch(self))

    def enter(self, device):
        page = self.visit("Ada", device)
        self.open_room(page, "sampler")
        return page

    def notes_end(self, page, *notes):
        latest = f"client.match.view.notes.slice(-{len(notes)})"
        wait_until(page, lambda: known(page, latest) == list(notes))

    def rematch(self, page):
        known(page, "client.match.command({text: 'end'})")
        press(page, "Rematch", ".results")
        expect(page.locator(".python .players")).to_have_text("Ada0 notes")

    def complained(self, page, words):
        expect(page.locator(".toast.trouble")).to_contain_text(words, timeout=START_MS)
        expect(page.locator(".plain")).to_be_visible()
        self.assertEqual(len(self.complaints), 1, self.complaints)
        self.complaints.clear()

    def assert_drawn_as_in_pygame(self, page):
        sampler = import_file(self.file)
        page.wait_for_timeout(500)
        view = sampler.Field(**known(page, "client.match.view"))
        ours = pygame.Surface((800, 600))
        ours.fill(theme.COURT)
        pygame.font.init()
        HeadlessScene(sampler.Sampler, seat=0, names=["Ada"], view=view).show(view, surface=ours)
        url = page.locator("canvas").evaluate("canvas => canvas.toDataURL()")
        theirs = pygame.Surface((800, 600))
        theirs.blit(pygame.image.load(io.BytesIO(base64.b64decode(url.split(",")[1]))), (0, 0))
        difference, where = worst_tile(ours, theirs)
        self.assertLess(difference, ALIKE, where)
        self.assertLess(math.dist(ink(ours).midtop, ink(theirs).midtop), 4)
        self.assertLess(abs(ink(ours).h - ink(theirs).h), 4)
        return theirs

    def test_a_phone_plays_and_sees_what_the_pygame_client_does(self):
        self.serve("--game-file", self.file, env=RUNTIME)
        phone = self.device(PHONE)
        phone.add_init_script(NOTE_WHAT_WORKERS_ARE_TOLD)
        page = self.enter(phone)
        expect(page.locator(".python-progress")).to_be_visible()
        press(page, "Ready")
        expect(page.locator(".plain")).to_be_visible()
        expect(page.locator(".python .players")).to_have_text("Ada0 notes", timeout=START_MS)

        page.locator(".touch .key").tap()
        self.notes_end(page, "down 32", "up 32")
        page.locator(".stick").tap(position={"x": 130, "y": 72})
        self.notes_end(page, f"down {keys.RIGHT}", f"up {keys.RIGHT}")
        page.locator("canvas").tap()
        self.notes_end(page, "click 400", "lift 400")
        page.keyboard.press("n")
        page.get_by_label("Your note").press_sequentially(" <b>r ")
        page.keyboard.press("Enter")
        self.notes_end(page, "down 110", "up 110", "<b>r")

        page.locator("canvas").evaluate("canvas => canvas.style.width = '800px'")
        before = self.assert_drawn_as_in_pygame(page)
        page.keyboard.down("ArrowLeft")
        wait_until(page, lambda: known(page, "client.match.view.x") < 970)
        page.keyboard.up("ArrowLeft")
        after = self.assert_drawn_as_in_pygame(page)
        self.assertGreater(worst_tile(before, after)[0], ALIKE)

        told = page.evaluate("told.join()")
        self.assertIn("Ada", told)
        self.assertNotIn(known(page, "client.identity.key"), told)
        [worker] = page.workers
        self.assertEqual(worker.evaluate(REACH), ["undefined"] * 3 + ["refused"])
        self.complaints[:] = [line for line in self.complaints if "scenes.json" not in line]

        page.keyboard.press("r")
        self.complained(page, "RuntimeError: a bug in the scene (sampler.py, line")
        self.rematch(page)
        page.keyboard.press("h")
        self.complained(page, "did not end within 5 seconds")

    def test_a_missing_import_is_named_and_a_second_visit_fetches_no_piece(self):
        self.file.write_text(f"import twisted\n{self.file.read_text()}")
        self.serve("--game-file", self.file, env=RUNTIME)
        page = self.enter(self.device())
        press(page, "Ready")
        self.complained(page, "It imports twisted, which the browser lacks (sampler.py, line 1)")
        page.reload()
        expect(page.locator(".python-progress")).to_have_text("Starting the game…")
        entries = page.evaluate("performance.getEntriesByType('resource').map(e => e.toJSON())")
        pieces = [entry["transferSize"] for entry in entries if "/pieces/" in entry["name"]]
        self.assertEqual(set(pieces), {0})
        self.assertLess(sum(entry["transferSize"] for entry in entries), 100_000)
