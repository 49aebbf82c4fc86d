"""The list of players beside a scene."""

from collections.abc import Mapping, Sequence

from twistedgames_clients.scene_runner import SceneRunner
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import team_name

STAGE_BOX = Box(24, 24, 896, 672)
_PANEL = Box(944, 78, 312, 618)
_MOST_ROWS = 10


class PlayersPanel:
    def __init__(self, title: str, seat: int | None) -> None:
        self._title = title
        self._scroll = Scroll.around(seat or 0, _MOST_ROWS)

    def draw(
        self,
        ui: Ui,
        subtitle: str,
        scene: SceneRunner,
        teams: Sequence[int | None],
        notes: Mapping[int, str],
    ) -> Box:
        """Returns what is left of the sidebar."""
        ui.text(self._title, (_PANEL.x, 34), 22, bold=True, width=176)
        sides = {seat: team for seat, team in enumerate(teams) if team is not None}
        seats = [seat for seat, name in enumerate(scene.match.names) if name]
        seats.sort(key=lambda seat: sides.get(seat, 0))
        crowd = f", {len(seats)} playing" * (len(seats) > _MOST_ROWS)
        ui.text(subtitle + crowd, (_PANEL.x, 58), 13, theme.DIM, width=176)
        shown = max(1, min(len(seats), _MOST_ROWS))
        pitch = min(44, 270 // shown)
        box = _PANEL._replace(h=pitch * shown + 20)
        ui.panel(box)
        for row, seat in ui.rows(box.inset(14, 10), self._scroll, seats, pitch, 0):
            side = team_name(sides[seat]) if seat in sides else ""
            _draw_player(ui, row, scene, seat, ", ".join(filter(None, (side, notes.get(seat)))))
        return _PANEL._replace(y=box.bottom + 12, h=_PANEL.h - box.h - 12)


def _draw_player(ui: Ui, row: Box, scene: SceneRunner, seat: int, note: str) -> None:
    name, colour, y = scene.match.names[seat], scene.colour(seat), row.cy
    if seat == scene.match.seat:
        ui.rect(row.inset(-6, 1), theme.RAISED, 9)
    ui.avatar(name, (row.x + 16, y), colour, row.h * 0.33)
    left, right = row.x + 38, row.right - 6
    right -= 8 + ui.text(
        scene.tally(seat), (right, y), 19, colour, bold=True, align="right", width=70
    )
    if note and row.h >= 36:
        ui.text(note, (left, y + 10), 12, theme.DIM, width=right - left)
        y -= 8
    elif note:
        right -= 6 + ui.text(note, (right, y), 11, theme.DIM, align="right", width=84)
    ui.text(name, (left, y), 16, bold=True, width=right - left)
