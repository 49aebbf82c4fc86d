"""A tournament's main panel: its bracket, its table and its matches, live or from the records."""

from collections.abc import Callable
from functools import partial

from twistedgames.wire.replies import Entrant, TournamentInfo, TournamentMatch
from twistedgames_clients.following import plays_in
from twistedgames_clients.screens.tournament.bracket import Bracket
from twistedgames_clients.screens.tournament.wording import PHASES, line_up, round_name
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.page import MEDALS
from twistedgames_clients.ui.widgets import Ui

_FIGURES = "Played", "Won", "Drawn", "Lost"


class Board:
    def __init__(self, me: str, choose_match: Callable[[int], object]) -> None:
        self._me, self._choose_match = me, choose_match
        self._bracket = Bracket(me, choose_match)
        self._tab = ""
        self._table: Scroll | None = None
        self._entrants, self._matches = Scroll(), Scroll()

    def draw(
        self,
        ui: Ui,
        box: Box,
        tournament: TournamentInfo,
        withdraw: Callable[[Entrant], object] | None = None,
    ) -> None:
        if tournament.phase == "waiting":
            self._draw_entrants(ui, ui.panel(box, "Entrants, by seed"), tournament, withdraw)
            return
        ui.panel(box)
        tabs = ["Bracket", "Table", "Matches"][tournament.format != "knockout" :]
        tab, inside = self._tab or tabs[0], Box(box.x + 20, box.y + 56, box.w - 40, box.h - 68)
        ui.tabs(Box(inside.x, box.y + 12, 120 * len(tabs), 34), tabs, tab, self._show)
        if tab == "Bracket":
            self._bracket.draw(ui, inside, tournament)
        elif tab == "Table":
            self._draw_table(ui, inside, tournament, withdraw)
        else:
            # What is on now comes first, and what is over last.
            order = ["playing", "due", "waiting", "over"]
            matches = sorted(tournament.matches, key=lambda match: order.index(match.phase))
            for row, match in ui.rows(inside, self._matches, matches, 40, 4):
                self._draw_match(ui, row, tournament, match)

    def _show(self, tab: str) -> None:
        self._tab = tab

    def _draw_entrants(
        self,
        ui: Ui,
        box: Box,
        tournament: TournamentInfo,
        withdraw: Callable[[Entrant], object] | None,
    ) -> None:
        if not (entrants := tournament.standings):
            ui.empty(box, "Nobody yet", "Players enter with the code, or from the lobby.")
        across, height = (2, 44) if len(entrants) <= 22 else (4, 29)
        for row, entrant in ui.grid(box, self._entrants, entrants, across, height, 4):
            fill = theme.RAISED if entrant.member == self._me else theme.COURT
            if withdraw:
                ui.tile(row, f"Withdraw {entrant.name}", partial(withdraw, entrant), fill)
            else:
                ui.rect(row, fill, 10)
            ui.text(str(entrant.seed), (row.x + 22, row.cy), 13, theme.DIM, align="centre")
            ui.text(entrant.name, (row.x + 44, row.cy), 16, bold=True, width=row.w - 52)

    def _draw_table(
        self,
        ui: Ui,
        box: Box,
        tournament: TournamentInfo,
        withdraw: Callable[[Entrant], object] | None,
    ) -> None:
        entrants, league = tournament.standings, tournament.format == "league"
        if self._table is None:
            own = next((n for n, each in enumerate(entrants) if each.member == self._me), 0)
            self._table = Scroll.around(own, 14)
        xs = [box.x + 340 + 58 * index for index in range(len(_FIGURES))]
        for x, label in zip(xs, _FIGURES, strict=True):
            ui.text(label, (x, box.y + 8), 12, theme.DIM, align="right")
        ui.text(
            "Points" if league else "Seed", (xs[-1] + 66, box.y + 8), 12, theme.DIM, align="right"
        )
        most = max(1, *(each.points for each in entrants))
        height = 44 if len(entrants) <= 10 else 32
        table = Box(box.x, box.y + 22, box.w, box.h - 22)
        for row, entrant in ui.rows(table, self._table, entrants, height, 4):
            ui.rect(row, theme.RAISED if entrant.member == self._me else theme.COURT, 10)
            medal = MEDALS.get(entrant.rank, theme.DIM) if entrant.played else theme.DIM
            ui.text(str(entrant.rank), (row.x + 26, row.cy), 17, medal, bold=True, align="centre")
            ink = theme.DIM if entrant.out else theme.TEXT
            ui.text(entrant.name, (row.x + 56, row.cy), 16, ink, bold=True, width=240)
            figures = entrant.played, entrant.wins, entrant.draws, entrant.losses
            for x, figure in zip(xs, figures, strict=True):
                ui.text(str(figure), (x, row.cy), 15, ink, align="right")
            last = str(entrant.points if league else entrant.seed)
            ui.text(last, (xs[-1] + 66, row.cy), 17, ink, bold=league, align="right")
            if league and entrant.points:
                bar = Box(xs[-1] + 80, row.cy - 5, 160 * entrant.points / most, 10)
                ui.rect(bar, theme.GOLD if entrant.rank == 1 else theme.BLUE, 3)
            if entrant.out:
                label = "Withdrawn" if entrant.withdrawn else "Out"
                ui.text(label, (row.right - 14, row.cy), 13, theme.DIM, align="right")
            elif withdraw and tournament.phase == "playing":
                button, name = Box(row.right - 98, row.cy - 13, 92, 26), f"Withdraw {entrant.name}"
                ui.button(button, "Withdraw", partial(withdraw, entrant), "quiet", name=name)

    def _draw_match(
        self, ui: Ui, row: Box, tournament: TournamentInfo, match: TournamentMatch
    ) -> None:
        fill = theme.RAISED if plays_in(match, self._me) else theme.COURT
        ui.tile(row, f"match {match.number}", partial(self._choose_match, match.number), fill)
        ui.text(str(match.number), (row.x + 26, row.cy), 13, theme.DIM, align="centre")
        ui.text(round_name(tournament, match.round), (row.x + 56, row.cy), 13, theme.DIM)
        ui.text(line_up(match), (row.x + 164, row.cy), 16, bold=True, width=380)
        label, colour = PHASES[match.phase]
        right = row.right - 20 - ui.pill(label, (row.right - 10, row.cy), colour, "right")
        winners = [slot.name for slot in match.slots if slot.rank == 1]
        result = f"{winners[0]} won" if len(winners) == 1 else "drawn" * bool(winners)
        words = "bye" if match.note == "bye" else ", ".join(filter(None, (result, match.note)))
        ui.text(words, (right, row.cy), 13, theme.DIM, align="right", width=right - row.x - 552)
