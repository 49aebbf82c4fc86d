"""Real Chromium, for the tests of the browser client."""

import os
import re
import shutil

from playwright.sync_api import expect, sync_playwright
from twisted.trial.unittest import SkipTest, SynchronousTestCase

from tests.e2e.harness import PATIENCE, Daemon

# A name for loopback that Chromium does not trust, so that pages get only what they would on a LAN.
HOST = "attic.test"
FLAGS = [
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-quic",
]
DESKTOP = {"viewport": {"width": 1100, "height": 640}}
PHONE = {"viewport": {"width": 390, "height": 740}, "is_mobile": True, "has_touch": True}

expect.set_options(timeout=PATIENCE * 1000)


def press(page, name, within="body"):
    page.locator(within).get_by_role("button", name=name, exact=True).click()


def known(page, expression):
    """The value of an expression on the page's `client`."""
    return page.evaluate(f"import('./main.js').then(({{app: {{client}}}}) => {expression})")


class BrowserCase(SynchronousTestCase):
    """Any script error or breach of the content security policy fails the test."""

    def setUp(self):
        names = ("chromium", "chromium-browser", "google-chrome")
        if (path := next(filter(None, map(shutil.which, names)), None)) is None:
            if os.environ.get("REQUIRE_CHROMIUM"):
                self.fail("REQUIRE_CHROMIUM is set, and there is no chromium on PATH")
            raise SkipTest("there is no chromium on PATH")
        self.complaints = []
        self.addCleanup(lambda: self.assertEqual(self.complaints, []))
        playwright = sync_playwright().start()
        self.addCleanup(playwright.stop)
        self.browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        self.addCleanup(self.browser.close)

    def serve(self, *flags, **options):
        self.daemon = Daemon(self, "--web-port", "0", *flags, **options)
        self.web_port = int(re.search(r" web_port=(\d+)", self.daemon.ready_line)[1])
        self.url = f"http://{HOST}:{self.web_port}/"

    def device(self, kind=DESKTOP):
        """A browser with nothing stored."""
        context = self.browser.new_context(**kind, reduced_motion="reduce")
        context.set_default_timeout(PATIENCE * 1000)
        context.on("weberror", lambda event: self.complaints.append(event.error.message))
        context.on("console", self._logged)
        return context

    def visit(self, name, device=None, url=None):
        page = (device or self.device()).new_page()
        page.goto(url or self.url)
        self.introduce(page, name)
        return page

    def introduce(self, page, name):
        page.get_by_label("What shall we call you?").fill(name)
        page.keyboard.press("Enter")

    def open_room(self, page, game, **options):
        """Returns the room's code."""
        press(page, "New room", f"[data-game={game}]")
        for name, value in options.items():
            page.fill(f"[name=field-{name}]", str(value))
        press(page, "Create")
        return page.inner_text(".share .code")

    def _logged(self, message):
        if "Content Security Policy" in message.text:
            self.complaints.append(message.text)
