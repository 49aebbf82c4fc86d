"""What the shooter's Python scene costs in Chromium: a frame's time, and a visit's bytes.

    twistedgames browser-python && python -m benchmarks.python_scene

A phone-sized page plays with a bot. The worker's time covers states, prediction, input and
drawing. The page's covers its socket and its canvas, which with no GPU it paints in software.
Bytes are all that the daemon sent, headers included, until the game was ready in the room.
"""

import shutil
import socket
import socketserver
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import BrowserContext, Page, sync_playwright

from tests.processes import Daemon

SECONDS = 20
GAME = """
from attrs import evolve
from twistedgames.games import shooter
from twistedgames_clients.scenes.shooter import ShooterScene
game = evolve(shooter.game, name="flight", share_source=True)
"""
COUNT_FRAMES = """() => {
  self.frames = 0;
  addEventListener("message", ({ data }) => (frames += data[2].includes('"frame"')));
}"""


class Relay(socketserver.ThreadingTCPServer):
    """It counts what the daemon sends."""

    daemon_threads = True

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.port = port
        self.sizes: list[int] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, request: object, client_address: object) -> None:
        assert isinstance(request, socket.socket)
        with socket.create_connection(("127.0.0.1", self.port)) as daemon:
            threading.Thread(target=_copy, args=(request, daemon, []), daemon=True).start()
            _copy(daemon, request, self.sizes)


def _copy(source: socket.socket, sink: socket.socket, sizes: list[int]) -> None:
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            sizes.append(len(data))
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def ask(page: Page, request: str) -> None:
    page.evaluate(f"import('./main.js').then(({{app}}) => app.client.request({request}))")


def visit(browser: BrowserContext, relay: Relay, label: str) -> Page:
    relay.sizes.clear()
    page, began = browser.new_page(), time.monotonic()
    page.goto(f"http://127.0.0.1:{relay.server_address[1]}/")
    if label == "first":
        page.get_by_label("What shall we call you?").fill("Ada")
        page.keyboard.press("Enter")
    page.wait_for_selector("[data-game=flight]")
    ask(page, "{type: 'create', game: 'flight'}")
    page.wait_for_selector(".python-progress")
    page.wait_for_selector(".python-progress", state="detached", timeout=180_000)
    print(f"{label} visit: {sum(relay.sizes) / 1000:.0f} KB, {time.monotonic() - began:.1f} s")
    return page


def cpu_ms() -> Counter[str]:
    """What the renderer's main thread and its worker have used. Linux only."""
    used = Counter[str]()
    for process in psutil.Process().children(recursive=True):
        if "--type=renderer" in " ".join(process.cmdline()):
            for thread in process.threads():
                name = Path(f"/proc/{process.pid}/task/{thread.id}/comm").read_text()
                if thread.id == process.pid or name.startswith("DedicatedWorker"):
                    part = "page" if thread.id == process.pid else "worker"
                    used[part] += round(1000 * (thread.user_time + thread.system_time))
    return used


def play(page: Page) -> None:
    ask(page, "{type: 'add_bot'}")
    ask(page, "{type: 'ready'}")
    page.wait_for_selector(".python .players li")
    page.wait_for_timeout(4000)
    [worker] = page.workers
    worker.evaluate(COUNT_FRAMES)
    before = cpu_ms()
    for second in range(SECONDS):
        page.keyboard.down(key := ("ArrowLeft", "ArrowRight")[second % 2])
        page.wait_for_timeout(1000)
        page.keyboard.up(key)
    spent, frames = cpu_ms() - before, worker.evaluate("frames")
    in_worker, in_page = spent["worker"] / frames, spent["page"] / frames
    print(f"{frames / SECONDS:.0f} frames a second")
    print(f"CPU a frame: {in_worker:.1f} ms in the worker, {in_page:.1f} ms in the page")


def main(folder: Path) -> None:
    (folder / "flight.py").write_text(GAME)
    with (
        Daemon("--web-port=0", "--game-file", folder / "flight.py") as daemon,
        sync_playwright() as playwright,
    ):
        relay = Relay(int(daemon.wait_for(r" web_port=(\d+)")[1]))
        for label in ("first", "second"):
            # The browser is started again, so the second visit has only what is on disk.
            with playwright.chromium.launch_persistent_context(
                folder / "profile",
                executable_path=shutil.which("chromium"),
                args=["--no-proxy-server", "--disable-gpu"],
                viewport={"width": 390, "height": 740},
                device_scale_factor=2,
            ) as browser:
                page = visit(browser, relay, label)
                if label == "first":
                    ask(page, "{type: 'leave'}")
                else:
                    play(page)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
