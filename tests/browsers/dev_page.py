"""`twistedgames dev` as a process, with its page in Chromium."""

import urllib.error
import urllib.request
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect

from tests.dev import games
from tests.e2e.chromium import DESKTOP, BrowserCase, press
from tests.processes import CLI, Process


class DevPageTests(BrowserCase):
    def test_an_author_plays_edits_breaks_mends_and_goes_back(self):
        file = Path(self.enterContext(TemporaryDirectory()), "adding.py")
        file.write_text(games.TURNS)
        flags = ["--port=0", "--no-browser", "--bots=1", "--lag=40"]
        dev = self.enterContext(Process([*CLI, "dev", file, *flags]))
        url = dev.wait_for(r"Playing at (http://127\.0\.0\.1:\d+/)")[1]
        page = self.enterContext(self.browser.new_context(**DESKTOP)).new_page()
        page.on("console", lambda line: "Policy" in line.text and self.complaints.append(line.text))
        page.goto(url)
        seat, state = page.frame_locator("iframe"), page.locator("aside")
        three = seat.locator(".stage").get_by_role("button", name="3").first

        three.click()
        expect(state).to_contain_text("total: 4")
        expect(state).to_contain_text("secret: ")
        games.edit(file, "sum(action.n for", "sum(100 * action.n for")
        expect(seat.locator(".stage")).to_contain_text("400")

        games.edit(file, "        pass", "        while self.turn and self.total > 400: pass")
        games.edit(file, "goal: int = 500", "goal: int = 5000")
        dev.wait_for("Reloaded", 2)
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
