"""The tournament that the player follows, between its matches."""

from twistedgames.wire.replies import Entrant, TournamentInfo
from twistedgames.wire.requests import Cancel, Join, Leave, Start, Watch, Withdraw
from twistedgames_clients.connection import Connection
from twistedgames_clients.following import plays_in
from twistedgames_clients.membership import own_id
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import Confirm, how_to_play
from twistedgames_clients.screens.invitation import draw_addresses, link_to
from twistedgames_clients.screens.tournament.board import Board
from twistedgames_clients.screens.tournament.matches import MatchDialog
from twistedgames_clients.screens.tournament.next_match import draw_next_match
from twistedgames_clients.screens.tournament.wording import line_up, progress
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.page import MEDALS, SIDEBAR, header
from twistedgames_clients.ui.widgets import Ui


class TournamentScreen(OnlineScreen):
    def __init__(self, connection: Connection, *, from_room: bool = False) -> None:
        super().__init__(connection.client)
        self._from_room = from_room
        self._connection, self._following = connection, connection.following
        self._board = Board(own_id(self.client), self._show_match)
        self._running = Scroll()

    def draw(self, ui: Ui) -> None:
        tournament, side = self.client.tournament, SIDEBAR
        if tournament is None:
            self.close()
            return
        about = f"{tournament.code}, by {tournament.organiser_name}. {progress(tournament)}"
        header(ui, f"{self.title(tournament.game)} {tournament.format}", about, 780)
        self._draw_buttons(ui, Box(side.x, 644, side.w, 52), tournament)
        withdraw = self._withdraw if self._following.organises else None
        self._board.draw(ui, Box(24, 88, 904, 608), tournament, withdraw)
        if screen := link_to(self.client, f"screen/{tournament.code}"):
            words = f"Big screen: {screen.removeprefix('http://')}"
            ui.text(words, (908, 116), 13, theme.DIM, align="right", width=480)
        draw_next_match(ui, side._replace(h=132), self._following)
        middle = Box(side.x, 232, side.w, 400)
        if tournament.phase == "waiting":
            self._draw_invitation(ui, middle, tournament.code)
        elif tournament.phase == "over":
            _draw_best(ui, middle._replace(h=464), tournament)
        else:
            due = (match := self._following.next_match) and match.room
            self._draw_running(ui, middle if due else middle._replace(h=464), tournament)
        ui.button(
            Box(1128, 24, 80, 40), "Back" if self._from_room else "Leave", self.escape, "quiet"
        )
        box = Box(1000, 24, 120, 40)
        if game := self.client.games.get(tournament.game):
            ui.button(box, "How to play", lambda: self.open(how_to_play(game)), "quiet")
        if self._following.organises and tournament.phase != "over":
            ui.button(box.moved(-128, 0), "Call it off", self._cancel, "quiet")

    def escape(self) -> None:
        following, tournament = self._following, self.client.tournament
        if tournament is None or self._from_room:
            self.close()
        elif following.next_match or (following.entrant and tournament.phase == "waiting"):
            warning = "You are withdrawn from it, and play no more of its matches."
            self.open(
                Confirm("Leave the tournament?", warning, "Withdraw", self._withdraw_and_leave)
            )
        else:
            warning = f"Its code, {tournament.code}, brings you back while it is open."
            self.open(Confirm("Leave the tournament?", warning, "Leave", self._leave))

    def _withdraw_and_leave(self) -> None:
        self.client.send(Withdraw())
        self._leave()

    def _leave(self) -> None:
        """The room of the last match is left first, if it is still open."""
        self.sender(*[Leave()] * (2 if self.client.room else 1))()

    def _show_match(self, number: int) -> None:
        self.open(MatchDialog(self.client, number))

    def _withdraw(self, entrant: Entrant) -> None:
        warning, do = "They play no more of its matches.", self.sender(Withdraw(entrant.member))
        self.open(Confirm(f"Withdraw {entrant.name}?", warning, "Withdraw", do, "Cancel"))

    def _cancel(self) -> None:
        warning, do = "Its matches stop, and it has no winner.", self.sender(Cancel())
        self.open(Confirm("Call off the tournament?", warning, "Yes, call it off", do, "Go on"))

    def _draw_buttons(self, ui: Ui, box: Box, tournament: TournamentInfo) -> None:
        following = self._following
        if tournament.phase != "waiting":
            if (match := following.next_match) and match.room:
                there = self.client.room and self.client.room.room == match.room
                go = self.close if there and self._from_room else self.sender(Join(match.room))
                ui.button(box, "Go to your match", go, "primary")
            return
        own, *start = box.columns(1 + following.organises, 10)
        if following.entrant:
            ui.button(own, "Withdraw", self.sender(Withdraw()), name="enter")
        else:
            enter, label = self.sender(Join(tournament.code)), "Play too" if start else "Enter"
            ui.button(own, label, enter, "plain" if start else "primary", name="enter")
        if start:
            begin = self.sender(Start(tournament=True)) if len(tournament.standings) > 1 else None
            ui.button(start[0], "Start", begin, "primary")

    def _draw_invitation(self, ui: Ui, box: Box, code: str) -> None:
        inside, link = ui.panel(box, "Enter with this code"), link_to(self.client, f"#{code}")
        ui.text(code, (inside.cx, inside.y + 18), 52, theme.GOLD, bold=True, align="centre")
        ui.qr_code(Box.around((inside.cx, inside.y + 156), 204, 204), link)
        address = self._connection.address_for_friends
        draw_addresses(ui, inside._replace(y=inside.y + 274), link, address)

    def _draw_running(self, ui: Ui, box: Box, tournament: TournamentInfo) -> None:
        inside, me = ui.panel(box, "Watch a match"), own_id(self.client)
        running = [each for each in tournament.matches if each.room and not plays_in(each, me)]
        running.sort(key=lambda match: match.phase != "playing")
        if not running:
            ui.paragraph("No other match is on.", inside, 15, theme.DIM)
        for row, match in ui.rows(inside, self._running, running, 42):
            ui.tile(row, f"Watch {match.number}", self.sender(Watch(match.room or "")))
            ui.circle((row.x + 16, row.cy), 5, theme.GOLD if match.phase == "due" else theme.GREEN)
            ui.text(line_up(match), (row.x + 30, row.cy), 15, bold=True, width=row.w - 38)


def _draw_best(ui: Ui, box: Box, tournament: TournamentInfo) -> None:
    inside = ui.panel(box, "The best")
    for row, entrant in ui.rows(inside, Scroll(), tournament.standings[:7], 50):
        ink = MEDALS.get(entrant.rank, theme.DIM)
        ui.rect(row, theme.COURT, 10)
        ui.text(str(entrant.rank), (row.x + 26, row.cy), 22, ink, bold=True, align="centre")
        size = 26 if entrant.rank == 1 else 18
        ui.text(entrant.name, (row.x + 54, row.cy), size, ink, bold=True, width=row.w - 64)
