"""What the client tells its player beside the screens: sounds, and toasts that come and go."""

from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime

from twistedgames_clients import sound
from twistedgames_clients.devices.media import Sound, Tone
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.canvas import LINE_HEIGHT
from twistedgames_clients.ui.page import PAGE
from twistedgames_clients.ui.theme import Colour
from twistedgames_clients.ui.widgets import Ui

MAX_TOASTS = 3
_SIZE = 16


class Toast(NamedTuple):
    text: str
    colour: Colour
    start: float
    end: float


class Feedback:
    def __init__(self, clock: IReactorTime, speaker: sound.Speaker) -> None:
        self._clock, self._speaker = clock, speaker
        self._shown: dict[str, Toast] = {}

    def play(self, sound: Tone | Sound) -> None:
        self._speaker.play(sound)

    def complain(self, message: str) -> None:
        self.announce(message, theme.RED)
        self.play(sound.TROUBLE)

    def announce(self, text: str, colour: Colour = theme.GOLD, *, topic: str = "") -> None:
        """A toast replaces an earlier one with the same topic or text."""
        now, reading = self._clock.seconds(), min(12, 1.5 + len(text) / 14)
        self._shown.pop(topic or text, None)
        self._shown[topic or text] = Toast(text, colour, now, now + reading)
        self._shown = dict(list(self._shown.items())[-MAX_TOASTS:])

    def draw(self, ui: Ui, area: Box) -> None:
        """The newest first, and then as many more as the area holds."""
        y, room = area.y, area.w - 54
        for text, colour, start, end in reversed(self._shown.values()):
            lines = ui.wrap(text, room, _SIZE)
            height = min(len(lines) * _SIZE * LINE_HEIGHT + 24, PAGE.h - y - 8)
            if ui.now >= end or (y > area.y and y + height > area.bottom):
                continue
            shown = theme.ease(min(ui.now - start, end - ui.now) / 0.25)
            width = max((ui.measure(line, _SIZE) for line in lines), default=0) + 54
            canvas, box = ui.faded(shown), Box(area.cx - width / 2, y, width, height)
            canvas.rect(box, theme.mix(theme.PANEL, colour, 0.16), 12)
            canvas.rect(box, theme.mix(theme.PANEL, colour, 0.6), 12, line=1)
            canvas.circle((box.x + 22, box.y + 23), 5, colour)
            canvas.paragraph(text, Box(box.x + 38, box.y + 12, room, height - 20), _SIZE)
            y += (height + 8) * shown
