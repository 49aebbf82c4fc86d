"""A room's running score, beside its record in the present game."""

from collections.abc import Iterator

from twistedgames.wire.replies import RoomInfo, Stats
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import counted, duration, listed

_COLUMNS = "Won", "Lost", "Last", "Total"
_COLUMN, _NOTE = 48, 19


def draw_statistics(ui: Ui, box: Box, room: RoomInfo, scroll: Scroll) -> None:
    inside, stats = ui.panel(box, "Running score" if room.scores else "In this room"), room.stats
    figures = {
        each.name: [each.wins, each.defeats, each.last_score, each.total_score]
        for each in (stats.players if stats else ())
    }
    if not (room.scores or figures):
        ui.paragraph("Statistics appear after the first match.", inside, 15, theme.DIM)
        return
    labels = [*_COLUMNS * bool(figures), *["Points"] * bool(room.scores)]
    points = {each.name: each.points for each in room.scores}
    xs = [inside.right - _COLUMN * index for index in reversed(range(len(labels)))]
    for x, label in zip(xs, labels, strict=True):
        ink = theme.GOLD if label == "Points" else theme.DIM
        ui.text(label, (x, inside.y + 4), 12, ink, align="right")
    # In a short panel the table comes first.
    notes = list(_notes(stats))[: int(inside.h - 64) // _NOTE] if stats and figures else []
    table = Box(inside.x, inside.y + 16, inside.w, inside.h - 15 - _NOTE * len(notes))
    for row, name in ui.rows(table, scroll, list(points or figures), 24, 0):
        ui.text(name, (row.x, row.cy), 15, bold=True, width=xs[0] - row.x - 40)
        for x, figure in zip(xs, figures.get(name, ()), strict=False):
            ui.text(str(figure), (x, row.cy), 15, align="right", width=_COLUMN - 4)
        if points:
            ui.text(str(points[name]), (xs[-1], row.cy), 16, theme.GOLD, bold=True, align="right")
    if stats and figures:
        played = counted(stats.matches, "match", "matches")
        ui.text(played, (inside.right, box.y + 28), 13, theme.DIM, align="right")
    for index, note in enumerate(notes):
        ui.text(note, (inside.x, table.bottom + 16 + _NOTE * index), 13, theme.DIM, width=inside.w)


def _notes(stats: Stats) -> Iterator[str]:
    in_all = f", of {duration(stats.total_seconds)} in all" if stats.matches > 1 else ""
    yield f"Mean score {stats.mean_score:,.1f}. Last match {duration(stats.last_seconds)}{in_all}."
    for label, names in (("Most", stats.most_defeats), ("Fewest", stats.fewest_defeats)):
        if names:
            yield f"{label} defeats: {listed(names)}"
