"""One seat's scene in a browser: the Python client's `Playing`, with the page for its socket."""

from traceback import print_exc
from typing import Any, cast

from msgspec.json import decode

from twistedgames.client.match.playing import Playing
from twistedgames.client.match.quality import Quality
from twistedgames.wire import codec
from twistedgames.wire.replies import Answered, MatchOver, RoomInfo, State, Taken
from twistedgames_clients.browser.loader import Loaded
from twistedgames_clients.scene import MAX_TEXT, STAGE, Canvas, Sound, Tone, theme
from twistedgames_clients.ui.draw_list import DrawList, located
from twistedgames_clients.ui.typesetting import TextWidth


class PageClock:
    """The page's time, as of its latest call."""

    now = 0.0

    def seconds(self) -> float:
        return self.now


class Seat:
    """The page calls its public methods. Its outbox collects what the page is to do in return."""

    def __init__(
        self, loaded: Loaded, clock: PageClock, text_width: TextWidth, room: str, link: str
    ) -> None:
        self._outbox: list[tuple[str, Any]] = []
        self._loaded, self._clock, self._text_width = loaded, clock, text_width
        self._quality = Quality()
        info = decode(room, type=RoomInfo)
        self._match = Playing(cast(Any, clock), self._send, loaded.game, info, self._quality)
        self._match.link = link
        self._round_trips: list[float] = []
        self._held: list[int] = []
        self._predicting = True
        self._begun = False

    def connected(self, seq: int) -> None:
        """On a new connection. Inputs are numbered on from the last that the page has sent."""
        seq = max(seq, self._match.inputs.seq)
        self._match.resumed()
        self._match.inputs.seq = seq

    def heard(self, message: str, round_trips: list[float]) -> None:
        reply = codec.decode_reply(message.encode())
        assert isinstance(reply, State | Answered | MatchOver | RoomInfo)
        if round_trips != self._round_trips:
            for seconds in round_trips[-1:] if self._round_trips else round_trips:
                self._quality.timed(seconds)
            self._round_trips = round_trips
        self._match.update(reply)
        if self._begun and not self._match.realtime:
            self._observe()

    def begin(self) -> dict[str, Any]:
        """Once it has heard a state."""
        self._view, self._begun = self._match.view, True
        self._scene = scene = self._loaded.scene(self._match, self._play)
        scene.held = self._held
        controls = [
            {"kind": type(control).__name__, **control._asdict()}
            for control in scene.touch_controls
        ]
        return {"help": str(scene.help), "controls": controls, "most": MAX_TEXT}

    def frame(self, pixels: int) -> dict[str, Any]:
        self._observe()
        scene, view, drawn = self._scene, self._view, DrawList(self._text_width)
        canvas = Canvas(drawn, pixels / STAGE.w)  # type: ignore[arg-type]
        canvas.rect(STAGE, theme.COURT)
        scene.draw(canvas, view)
        players = [
            (seat, name, tuple(scene.colour(seat)), str(scene.tally(seat, view)))
            for seat, name in enumerate(self._match.names)
            if name
        ]
        prompt = None if scene.text_prompt is None else str(scene.text_prompt)
        around = {"players": players, "prompt": prompt, "busy": bool(scene.busy())}
        return {"items": drawn.items, "around": around}

    def key(self, key: int) -> None:
        if key not in self._held:
            self._held.append(key)
        self._scene.key(key, self._view)

    def key_released(self, key: int) -> None:
        if key in self._held:
            self._held.remove(key)
            self._scene.key_released(key, self._view)

    def point(self, x: float, y: float) -> None:
        self._scene.point((x, y), self._view)

    def click(self, x: float, y: float) -> None:
        self._scene.click((x, y), self._view)

    def pointer_released(self, x: float, y: float) -> None:
        self._scene.pointer_released((x, y), self._view)

    def text_entered(self, text: str) -> None:
        self._scene.text_entered(text, self._view)

    def take_outbox(self) -> list[tuple[str, Any]]:
        """From here on the page sees to it that each command arrives once."""
        if waiting := self._match.commands.waiting:
            self._match.update(Taken(waiting[-1].seq))
        taken, self._outbox = self._outbox, []
        return taken

    def _observe(self) -> None:
        self._scene.now = self._clock.now
        before, self._view = self._view, self._frame()
        if before != self._view:
            self._scene.changed(before, self._view)

    def _frame(self) -> Any:
        if self._predicting:
            try:
                return self._match.frame()
            except Exception:
                print_exc()
                self._predicting = False
        return self._match.view

    def _send(self, request: Any) -> None:
        self._outbox.append(("send", request))

    def _play(self, sound: Tone | Sound) -> None:
        if isinstance(sound, Sound):
            self._outbox.append(("sound", (located(sound.path), sound.volume)))
        else:
            self._outbox.append(("tone", sound))
