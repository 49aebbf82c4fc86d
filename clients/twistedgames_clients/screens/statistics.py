"""A room's record over its rematches."""

from twistedgames.wire.replies import Stats
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.page import counted, duration
from twistedgames_clients.ui.widgets import Ui

_COLUMNS = "Won", "Lost", "Last", "Total"


def draw_statistics(ui: Ui, box: Box, stats: Stats | None, scroll: Scroll) -> None:
    inside, text = ui.panel(box, "In this room"), ui.text
    if stats is None or not stats.matches:
        ui.paragraph("Statistics appear after the first match.", inside, 15, theme.DIM)
        return
    played = counted(stats.matches, "match", "matches")
    text(played, (inside.right, box.y + 28), 13, theme.DIM, align="right")
    xs = [inside.right - 52 * index for index in reversed(range(len(_COLUMNS)))]
    for x, label in zip(xs, _COLUMNS, strict=True):
        text(label, (x, inside.y + 4), 12, theme.DIM, align="right")
    table = Box(inside.x, inside.y + 16, inside.w, inside.h - 72)
    for row, player in ui.rows(table, scroll, stats.players, 24, 0):
        text(player.name, (row.x, row.cy), 15, bold=True, width=row.w - 200)
        figures = player.wins, player.defeats, player.last_score, player.total_score
        for x, figure in zip(xs, figures, strict=True):
            text(str(figure), (x, row.cy), 15, align="right")
    times = f"{duration(stats.last_seconds)}, of {duration(stats.total_seconds)} in all"
    notes = (
        f"Mean score {stats.mean_score:.1f}. Last match {times}.",
        f"Most defeats: {', '.join(stats.most_defeats) or 'nobody'}",
        f"Fewest defeats: {', '.join(stats.fewest_defeats) or 'nobody'}",
    )
    for index, note in enumerate(notes):
        text(note, (inside.x, inside.bottom - 40 + 19 * index), 13, theme.DIM, width=inside.w)
