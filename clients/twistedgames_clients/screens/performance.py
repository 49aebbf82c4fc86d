"""The figures that F3 shows."""

from collections import deque

from twistedgames.client import Client
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.widgets import Ui

_FRAMES = 120


class PerformanceOverlay:
    def __init__(self) -> None:
        self.visible = False
        self._frames: deque[tuple[float, float]] = deque(maxlen=_FRAMES)

    def record(self, now: float, seconds: float) -> None:
        """A frame has been shown, after this much work."""
        self._frames.append((now, seconds))

    def draw(self, ui: Ui, client: Client | None) -> None:
        if not self.visible:
            return
        figures = (_network_figures(client) if client else {}) | self._frame_figures()
        box = Box(36, 76, 250, 20 + 22 * len(figures))
        ui.faded(0.88).rect(box, theme.NIGHT, 10)
        for index, (label, figure) in enumerate(figures.items()):
            y = box.y + 21 + 22 * index
            ui.text(label, (box.x + 14, y), 14, theme.DIM)
            ui.text(figure, (box.right - 14, y), 14, bold=True, align="right")

    def _frame_figures(self) -> dict[str, str]:
        frames = self._frames
        if not frames or not (span := frames[-1][0] - frames[0][0]):
            return {}
        work = sum(seconds for _, seconds in frames) / len(frames)
        return {
            "Frame rate": f"{(len(frames) - 1) / span:.0f} / s",
            "Frame time": f"{work * 1000:.1f} ms",
        }


def _network_figures(client: Client) -> dict[str, str]:
    quality = client.quality
    seconds = quality.round_trip
    return {
        "Round trip": "–" if seconds is None else f"{seconds * 1000:.0f} ms",
        "Loss": f"{quality.loss:.1%}",
        "Transport": quality.transport.upper(),
        "Corrections": str(quality.corrections),
    }
