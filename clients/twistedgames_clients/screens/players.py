"""The list of players beside a scene."""

from collections.abc import Mapping

from twistedgames_clients.stage import Stage
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.widgets import Ui

STAGE_BOX = Box(24, 24, 896, 672)


def draw_players(ui: Ui, top: Box, stage: Stage, notes: Mapping[int, str]) -> Box:
    """Draw from the top of a box. Returns what is left of it."""
    names = stage.match.names
    pitch = 44 if len(names) <= 4 else min(30, 270 / len(names))
    box = top._replace(h=pitch * len(names) + 20)
    ui.panel(box)
    for seat, name in enumerate(names):
        y, colour = box.y + 10 + pitch * (seat + 0.5), stage.colour(seat)
        if seat == stage.match.seat:
            ui.canvas.rect(Box.around((box.cx, y), box.w - 16, pitch - 2), theme.RAISED, 9)
        ui.avatar(name, (box.x + 32, y), colour, pitch * 0.33)
        right = box.right - 20
        right -= ui.canvas.text(
            stage.tally(seat), (right, y), 19, colour, bold=True, align="right", width=70
        )
        right -= ui.canvas.text(notes.get(seat, ""), (right - 10, y), 12, theme.DIM, align="right")
        ui.canvas.text(name, (box.x + 56, y), 16, bold=True, width=right - box.x - 72)
    return top._replace(y=box.bottom + 12, h=top.h - box.h - 12)
