"""A room's record over its rematches."""

from collections.abc import Iterator

from twistedgames.wire.replies import Stats
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import counted, duration, listed

_COLUMNS = "Won", "Lost", "Last", "Total"
_COLUMN, _NOTE = 48, 19


def draw_statistics(ui: Ui, box: Box, stats: Stats | None, scroll: Scroll) -> None:
    inside = ui.panel(box, "In this room")
    if stats is None or not stats.matches:
        ui.paragraph("Statistics appear after the first match.", inside, 15, theme.DIM)
        return
    played = counted(stats.matches, "match", "matches")
    ui.text(played, (inside.right, box.y + 28), 13, theme.DIM, align="right")
    xs = [inside.right - _COLUMN * index for index in reversed(range(len(_COLUMNS)))]
    for x, label in zip(xs, _COLUMNS, strict=True):
        ui.text(label, (x, inside.y + 4), 12, theme.DIM, align="right")
    notes = list(_notes(stats))
    table = Box(inside.x, inside.y + 16, inside.w, inside.h - 15 - _NOTE * len(notes))
    for row, player in ui.rows(table, scroll, stats.players, 24, 0):
        ui.text(player.name, (row.x, row.cy), 15, bold=True, width=xs[0] - row.x - 32)
        figures = player.wins, player.defeats, player.last_score, player.total_score
        for x, figure in zip(xs, figures, strict=True):
            ui.text(str(figure), (x, row.cy), 15, align="right", width=_COLUMN - 4)
    for index, note in enumerate(notes):
        ui.text(note, (inside.x, table.bottom + 16 + _NOTE * index), 13, theme.DIM, width=inside.w)


def _notes(stats: Stats) -> Iterator[str]:
    in_all = f", of {duration(stats.total_seconds)} in all" if stats.matches > 1 else ""
    yield f"Mean score {stats.mean_score:,.1f}. Last match {duration(stats.last_seconds)}{in_all}."
    for label, names in (("Most", stats.most_defeats), ("Fewest", stats.fewest_defeats)):
        if names:
            yield f"{label} defeats: {listed(names)}"
