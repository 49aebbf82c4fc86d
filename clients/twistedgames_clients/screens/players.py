"""The list of players beside a scene."""

from collections.abc import Mapping

from twistedgames_clients.scene_runner import SceneRunner
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.widgets import Ui

STAGE_BOX = Box(24, 24, 896, 672)
_PANEL = Box(944, 78, 312, 618)


def draw_players(
    ui: Ui, title: str, subtitle: str, scene: SceneRunner, notes: Mapping[int, str]
) -> Box:
    """Returns what is left of the sidebar."""
    ui.text(title, (_PANEL.x, 34), 22, bold=True, width=170)
    ui.text(subtitle, (_PANEL.x, 58), 13, theme.DIM, width=170)
    names = scene.match.names
    pitch = 44 if len(names) <= 4 else min(30, 270 / len(names))
    box = _PANEL._replace(h=pitch * len(names) + 20)
    ui.panel(box)
    for seat, name in enumerate(names):
        y, colour = box.y + 10 + pitch * (seat + 0.5), scene.colour(seat)
        if seat == scene.match.seat:
            ui.rect(Box.around((box.cx, y), box.w - 16, pitch - 2), theme.RAISED, 9)
        ui.avatar(name, (box.x + 32, y), colour, pitch * 0.33)
        right, tally = box.right - 20, scene.tally(seat)
        right -= ui.text(tally, (right, y), 19, colour, bold=True, align="right", width=70)
        right -= ui.text(notes.get(seat, ""), (right - 10, y), 12, theme.DIM, align="right")
        ui.text(name, (box.x + 56, y), 16, bold=True, width=right - box.x - 72)
    return _PANEL._replace(y=box.bottom + 12, h=_PANEL.h - box.h - 12)
