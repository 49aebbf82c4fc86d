"""The browser client as a screen for `feel`: the whole page in Chromium, in simulated time.

Its messages cross the seeded network to the daemon's WebSocket. feel_page.js is the page's end.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
from playwright.sync_api import Browser, Route, sync_playwright
from twisted.internet.protocol import Factory, Protocol
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from twistedgames.games import court
from twistedgames.games.pong import PongView
from twistedgames.testing import World
from twistedgames.web.files import Files
from twistedgames.web.messages import MessageSocket
from twistedgames.web.origins import Origins
from twistedgames.wire.address import Address
from twistedgames.wire.requests import AnyRequest

_SITE = Address("server.test", 7480)
_KEYS = {-1: "ArrowLeft", 1: "ArrowRight"}
# The page's files come from memory, and no name resolves.
_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-gpu"]
_Drawn = tuple[int, PongView, int, PongView]
_Report = tuple[list[str], list[tuple[int, PongView] | None], _Drawn | None, bool, str | None]


@contextmanager
def chromium(world: World) -> Iterator[Callable[[str], "BrowserScreen"]]:
    """Yields what opens a page for a player of that name."""
    if (path := shutil.which("chromium") or shutil.which("google-chrome")) is None:
        raise SystemExit("There is no chromium on PATH.")
    world.listen(
        _SITE.port, lambda server: Factory.forProtocol(lambda: MessageSocket(server, Origins()))
    )
    with sync_playwright() as playwright:
        browser, files = (
            playwright.chromium.launch(executable_path=path, args=_FLAGS),
            Files.installed(),
        )
        yield lambda name: BrowserScreen(world, browser, files, name)


class BrowserScreen:
    on_state: Callable[[int, PongView], None]
    on_over: Callable[[], None]

    def __init__(self, world: World, browser: Browser, files: Files, name: str) -> None:
        def serve(route: Route) -> None:
            if file := files.by_path.get(urlsplit(route.request.url).path):
                route.fulfill(body=file.body, content_type=file.content_type)
            else:
                route.fulfill(status=404)

        self.online = False
        self.room: str | None = None
        self._clock = world.clock
        self._began = world.clock.seconds()
        self._socket = _Socket(self._milliseconds)
        world.network.connect(_SITE, self._socket)
        world.run_until(lambda: self._socket.open)
        self._page = page = browser.new_page(viewport={"width": 320, "height": 480})
        page.route("**/*", serve)
        page.add_init_script(path=Path(__file__).with_name("feel_page.js"))
        page.goto(f"http://{_SITE.host}/")
        page.evaluate("(name) => feel.start(name)", name)

    def send(self, request: AnyRequest) -> None:
        self._run("request", request)

    def look(self) -> _Drawn | None:
        return self._run("frame")

    def hold(self, side: int, here: int) -> None:
        self._run("hold", _KEYS.get(side))

    def point(self, x: int) -> None:
        self._run("point", x / court.WIDTH)

    def _run(self, method: str, value: object = None) -> _Drawn | None:
        given = msgspec.json.encode([self._milliseconds(), self._socket.arrivals, method, value])
        self._socket.arrivals = []
        report = self._page.evaluate("(text) => feel.run(text)", given.decode())
        sent, news, drawn, self.online, self.room = _read(report)
        for text in sent:
            self._socket.send(text)
        for state in news:
            self.on_state(*state) if state else self.on_over()
        return drawn

    def _milliseconds(self) -> float:
        return (self._clock.seconds() - self._began) * 1000


def _read(report: str) -> _Report:
    """The page draws fractions of a pixel. The Python client rounds them, so the figures do too."""
    rounded = msgspec.json.Decoder(float_hook=lambda text: round(float(text))).decode(report)
    read: _Report = msgspec.convert(rounded, _Report)
    return read


class _Socket(Protocol):
    transport: Any

    def __init__(self, milliseconds: Callable[[], float]) -> None:
        self.open = False
        self.arrivals: list[tuple[float, str | list[int]]] = []
        self._milliseconds = milliseconds
        self._wire = ClientProtocol(parse_uri(f"ws://{_SITE.host}/ws"))

    def connectionMade(self) -> None:
        self._wire.send_request(self._wire.connect())
        self._flush()

    def dataReceived(self, data: bytes) -> None:
        self._wire.receive_data(data)
        for event in self._wire.events_received():
            if not isinstance(event, Frame):
                self.open = True
            elif event.opcode is Opcode.TEXT:
                self.arrivals.append((self._milliseconds(), bytes(event.data).decode()))
            elif event.opcode is Opcode.BINARY:
                self.arrivals.append((self._milliseconds(), list(event.data)))
        self._flush()

    def send(self, text: str) -> None:
        self._wire.send_text(text.encode())
        self._flush()

    def _flush(self) -> None:
        self.transport.write(b"".join(self._wire.data_to_send()))
