"""Real Chromium, for the tests of the browser client."""

import atexit
import os
import re
import shutil
import time
from functools import cache
from types import SimpleNamespace

from playwright.sync_api import expect, sync_playwright
from twisted.trial.unittest import SkipTest, SynchronousTestCase

from tests.e2e.harness import PATIENCE, Daemon, Socket

# A name for loopback that Chromium does not trust, so that pages get only what they would on a LAN.
HOST = "attic.test"
# This replaces Playwright's list. The first three start a process for each window, which is a
# third of a short test's cost. The rest are from that list, and most of them would call out.
UNWANTED = [
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "MediaRouter", "OptimizationHints"),
    *("NetworkTimeServiceQuerying", "AimEnabled", "LensOverlay", "Translate"),
    *("PaintHolding", "DestroyProfileOnBrowserClose"),
]
FLAGS = [
    f"--disable-features={','.join(UNWANTED)}",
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


def settle(page):
    """Wait until the daemon has answered all that the page has sent, and the page shows it."""
    known(page, "client.request({type: 'list'}, {quiet: true})")


def wait_until(page, condition):
    """Playwright runs our callbacks only while we are in a call to it."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        page.wait_for_timeout(20)


def double_click(page, target, between):
    """`between` waits for whatever the first half brings about. The page sees no time pass."""
    box = target.bounding_box()
    at = {"x": box["x"] + box["width"] / 4, "y": box["y"] + box["height"] / 2, "button": "left"}
    session, now = page.context.new_cdp_session(page), time.time()
    for count in (1, 2):
        for half in ("mousePressed", "mouseReleased"):
            event = {**at, "type": half, "clickCount": count, "timestamp": now + count / 10}
            session.send("Input.dispatchMouseEvent", event)
        if count == 1:
            between()
    settle(page)


@cache
def _shared_browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if (path := next(filter(None, map(shutil.which, names)), None)) is None:
        assert not os.environ.get("REQUIRE_CHROMIUM"), "there is no chromium on PATH"
        raise SkipTest("there is no chromium on PATH")
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
    atexit.register(browser.close)
    return browser


@cache
def _shared_daemon():
    return Daemon(SimpleNamespace(addCleanup=atexit.register), "--web-port", "0")


class BrowserCase(SynchronousTestCase):
    """Any script error or breach of the content security policy fails the test."""

    def setUp(self):
        self.browser = _shared_browser()
        self.complaints = []
        self.addCleanup(lambda: self.assertEqual(self.complaints, []))

    def serve(self, *flags, **options):
        """With no arguments, by a daemon that other tests use too."""
        own = flags or options
        self.daemon = (
            Daemon(self, "--web-port", "0", *flags, **options) if own else _shared_daemon()
        )
        self.web_port = int(re.search(r" web_port=(\d+)", self.daemon.ready_line)[1])
        self.url = f"http://{HOST}:{self.web_port}/"

    def device(self, kind=DESKTOP):
        """A browser with nothing stored."""
        context = self.browser.new_context(**kind, reduced_motion="reduce")
        self.addCleanup(context.close)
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

    def with_friend(self, game, device=None, **options):
        """A page that hosts a room, and a TCP client in its second seat. Neither is ready."""
        page, friend = self.visit("Ada", device), Socket(self, self.daemon.port)
        friend.hello("Bo")
        friend.send("join", room=self.open_room(page, game, **options))
        expect(page.locator(".seats .avatar")).to_have_count(2)
        return page, friend

    def against_friend(self, game, device=None, **options):
        page, friend = self.with_friend(game, device, **options)
        friend.send("ready")
        press(page, "Ready")
        return page, friend

    def _logged(self, message):
        if "Content Security Policy" in message.text:
            self.complaints.append(message.text)
