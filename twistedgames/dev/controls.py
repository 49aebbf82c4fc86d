"""The page's own socket: its buttons come in, and reports go out."""

from collections.abc import Callable
from typing import Literal

import msgspec
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall
from websockets.frames import CloseCode
from websockets.http11 import Request

from twistedgames.dev import faults
from twistedgames.dev.bad_network import BadNetwork
from twistedgames.dev.report import report
from twistedgames.dev.room import DevRoom
from twistedgames.dev.session import DevSession
from twistedgames.transports.websocket import WebSocket
from twistedgames.web.origins import Origins

REPORT_SECONDS = 0.2
MAX_MESSAGE = 128 * 1024


class Press(msgspec.Struct):
    do: Literal["pause", "play", "step", "back", "go", "restart", "seat", "blame"]
    step: int = 0
    name: str = ""
    level: str | None = None
    traceback: str = ""
    """Of a scene that failed in a seat's frame."""


class Controls:
    def __init__(
        self,
        clock: IReactorTime,
        session: DevSession,
        room: DevRoom,
        network: BadNetwork,
        on_fault: Callable[[faults.Fault], None],
    ) -> None:
        self.clock = clock
        self._session, self._room, self._network = session, room, network
        self._on_fault = on_fault
        self._pages: dict[WebSocket, bytes] = {}
        """With the last report that each was sent."""
        self._advice: list[str] = []
        self._scene_fault: faults.Fault | None = None
        self._reporting = LoopingCall(self.publish)
        self._reporting.clock = clock

    def loaded(self, advice: list[str]) -> None:
        self._advice, self._scene_fault = advice, None

    def add(self, page: WebSocket) -> None:
        self._pages[page] = b""
        if not self._reporting.running:
            self._reporting.start(REPORT_SECONDS)

    def remove(self, page: WebSocket) -> None:
        del self._pages[page]
        if not self._pages:
            self._reporting.stop()

    def press(self, press: Press) -> None:
        session, match = self._session, self._room.match
        match press.do:
            case "pause" | "play" | "step" | "restart":
                getattr(session, press.do)()
            case "back":
                session.go_to(match.step - 1 if match else 0)
            case "go":
                session.go_to(press.step)
            case "seat":
                session.seat(press.name, press.level)
            case "blame" if self._scene_fault is None:
                self._scene_fault = faults.read(press.traceback)
                self._on_fault(self._scene_fault)
        self.publish()

    def publish(self) -> None:
        if not self._pages:
            return
        facts = report(self._session, self._room)
        facts["fault"] = facts["fault"] or self._scene_fault
        facts |= {"advice": self._advice, "lag": self._network.lag, "loss": self._network.loss}
        message = msgspec.json.encode(facts)
        for page, last in self._pages.items():
            if message != last:
                self._pages[page] = message
                page.send(message)


class ControlSocket(WebSocket):
    def __init__(self, controls: Controls, origins: Origins) -> None:
        super().__init__(controls.clock, MAX_MESSAGE)
        self._controls, self._origins = controls, origins

    def admits(self, request: Request) -> bool:
        return self._origins.admit_socket(request.headers)

    def opened(self) -> None:
        self._controls.add(self)

    def received(self, message: bytes) -> None:
        try:
            press = msgspec.json.decode(message, type=Press)
        except msgspec.DecodeError as error:
            self.close(CloseCode.POLICY_VIOLATION, ascii(str(error))[:100])
        else:
            self._controls.press(press)

    def closed(self) -> None:
        self._controls.remove(self)
