"""`twistedgames dev` as a process, with its page in Chromium."""

import os
import subprocess
import urllib.error
import urllib.request
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect

from tests.browsers.python_scenes import RUNTIME, START_MS
from tests.dev import games
from tests.e2e.chromium import DESKTOP, BrowserCase, press
from tests.processes import CLI, Process
from twistedgames.cli.commands import new


class DevPageTests(BrowserCase):
    def open(self, file, *flags):
        flags = ["--port=0", "--no-browser", "--bots=1", *flags]
        dev = self.enterContext(Process([*CLI, "dev", file, *flags], env=RUNTIME))
        url = dev.wait_for(r"Playing at (http://127\.0\.0\.1:\d+/)")[1]
        page = self.enterContext(self.browser.new_context(**DESKTOP)).new_page()
        page.on("console", lambda line: "Policy" in line.text and self.complaints.append(line.text))
        page.goto(url)
        return dev, url, page

    def test_a_python_scene_that_raises_or_hangs_is_blamed_and_mended_by_a_save(self):
        subprocess.run([*CLI, "browser-python"], env={**os.environ, **RUNTIME}, check=True)
        file = Path(self.enterContext(TemporaryDirectory()), "stars.py")
        new.write_file(file, "realtime")
        _, _, page = self.open(file)
        seat = page.frame_locator("iframe")
        starting = expect(seat.locator(".python-progress"))
        # This save and the last come while Python is starting.
        starting.to_have_text("Starting the game…", timeout=START_MS)
        games.edit(file, "canvas.glow(", "canvas.gleam(")
        line = games.line_of(file, "gleam")
        expect(page.locator(".fault")).to_contain_text(f"stars.py, line {line}", timeout=START_MS)
        games.edit(file, "canvas.gleam(", "while canvas: pass\n        canvas.glow(")
        expect(page.locator(".fault strong")).to_have_text(
            "Drawing a frame did not end within 5 seconds."
        )
        press(page, "New match")
        starting.to_have_text("Starting the game…")
        games.edit(file, "while canvas: pass", "pass")
        expect(seat.locator(".python canvas")).to_be_visible(timeout=START_MS)
        expect(page.locator(".fault")).to_be_hidden()

        seat.get_by_role("button", name="Pause").click()
        expect(page.get_by_role("button", name="Play")).to_be_visible()

    def test_an_author_plays_edits_breaks_mends_and_goes_back(self):
        file = Path(self.enterContext(TemporaryDirectory()), "adding.py")
        file.write_text(games.TURNS)
        dev, url, page = self.open(file, "--lag=40")
        seat, state = page.frame_locator("iframe"), page.locator("aside")
        three = seat.locator(".stage").get_by_role("button", name="3").first

        three.click()
        expect(state).to_contain_text("total: 4")
        expect(state).to_contain_text("secret: ")
        # A click that crosses a reload is lost, so the edit that shows comes last.
        games.edit(file, "        pass", "        while self.turn and self.total > 400: pass")
        games.edit(file, "goal: int = 500", "goal: int = 5000")
        games.edit(file, "sum(action.n for", "sum(100 * action.n for")
        expect(seat.locator(".stage")).to_contain_text("400")

        three.click()
        line = games.line_of(file, "while self.turn")
        expect(page.get_by_role("alert")).to_contain_text(f"adding.py, line {line}: Stuck")
        games.edit(file, "while self.turn and self.total > 400: pass", "pass")
        expect(state).to_contain_text("total: 800")

        press(page, "Back")
        expect(seat.locator(".stage")).to_contain_text("700")

        foreign = urllib.request.Request(url, headers={"Host": "attic.test"})
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with self.assertRaises(urllib.error.HTTPError) as refusal:
            direct.open(foreign)
        self.assertEqual(refusal.exception.code, 403)
        dev.process.terminate()
        self.assertEqual(dev.wait(), 0, dev.output)
