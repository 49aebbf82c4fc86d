"""A finished tournament, from the records."""

from twistedgames.client import Client
from twistedgames.wire.replies import PastTournament
from twistedgames_clients.membership import own_id
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.tournament.board import Board
from twistedgames_clients.screens.tournament.matches import MatchDialog
from twistedgames_clients.screens.tournament.wording import progress
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.page import header
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import date_and_time


class PastTournamentScreen(OnlineScreen):
    def __init__(self, client: Client, past: PastTournament) -> None:
        super().__init__(client)
        self._ended, self._tournament = past.ended, past.tournament
        self._board = Board(own_id(client), self._show_match)

    def draw(self, ui: Ui) -> None:
        tournament = self._tournament
        about = f"{progress(tournament)}, {date_and_time(self._ended)}"
        header(ui, f"{self.title(tournament.game)} {tournament.format}", about, 1030)
        self._board.draw(ui, Box(24, 88, 1232, 608), tournament)
        ui.button(Box(1128, 24, 80, 40), "Back", self.escape, "quiet")

    def _show_match(self, number: int) -> None:
        self.open(MatchDialog(self.client, number, self._tournament))
