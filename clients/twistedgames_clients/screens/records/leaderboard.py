"""A game's leaderboard, for this season or an earlier one."""

from twistedgames.client import Event
from twistedgames.wire.replies import Leaderboard, Season
from twistedgames.wire.requests import AskLeaderboard
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Press, Scroll
from twistedgames_clients.ui.page import MEDALS
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import counted


class LeaderboardPanel:
    def __init__(self, screen: OnlineScreen, game: str, season_changed: Press) -> None:
        self.season: int | None = None
        """None for the present one."""
        self._client, self._title = screen.client, screen.title
        self._season_changed = season_changed
        self._games = list(self._client.games)
        self.game = game if game in self._games else self._games[0]
        self._board: Leaderboard | None = None
        self._seasons: list[Season] = []
        self._scroll = Scroll()

    def ask(self) -> None:
        self._client.send(AskLeaderboard(self.game, self.season))

    def heard(self, event: Event) -> None:
        if isinstance(event, Leaderboard) and event.game == self.game:
            self._board, self._seasons = event, event.seasons

    def draw(self, ui: Ui, box: Box) -> Box | None:
        """Returns the table's place, if it has yet to come."""
        inside, board, text = ui.panel(box, "Leaderboard"), self._board, ui.text
        game, *season = inside._replace(h=42).columns(1 + (len(self._seasons) > 1), 8)
        ui.stepper(game, "leaderboard", self._title(self.game), self._choose_game)
        if season:
            shown = self._seasons[self._season_index]
            name = shown.name or f"Season {shown.season}"
            ui.stepper(season[0], "season", name, self._choose_season)
        table = Box(inside.x, inside.y + 54, inside.w, inside.h - 50)
        if board is None:
            return table
        by = "Rating" if board.by == "rating" else "Best score"
        text(by, (inside.right, box.y + 28), 13, theme.DIM, align="right")
        if not board.standings:
            advice = "Ratings come from matches between people." if board.by == "rating" else ""
            ui.empty(table, "Nobody yet", advice)
        for row, standing in ui.rows(table, self._scroll, board.standings, 42, 4):
            ui.rect(row, theme.RAISED if standing.you else theme.COURT, 10)
            ink = MEDALS.get(standing.rank, theme.DIM)
            text(str(standing.rank), (row.x + 26, row.cy), 17, ink, bold=True, align="centre")
            text(standing.name, (row.x + 56, row.cy), 16, bold=True, width=176)
            played = counted(standing.matches, "match", "matches")
            text(played, (row.right - 92, row.cy), 13, theme.DIM, align="right")
            text(f"{standing.value:,}", (row.right - 14, row.cy), 18, bold=True, align="right")
        return None

    @property
    def _season_index(self) -> int:
        return next((n for n, each in enumerate(self._seasons) if each.season == self.season), 0)

    def _choose_game(self, step: int) -> None:
        self.game = self._games[(self._games.index(self.game) + step) % len(self._games)]
        self._board = None
        self.ask()

    def _choose_season(self, step: int) -> None:
        index = (self._season_index - step) % len(self._seasons)
        self.season, self._board = self._seasons[index].season if index else None, None
        self._season_changed()
