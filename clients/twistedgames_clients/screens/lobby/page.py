"""The games, and the rooms that are open."""

from functools import partial

from twistedgames.wire.replies import GameInfo
from twistedgames.wire.requests import Join, Quick, Watch
from twistedgames_clients.connection import Connection
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.scene_runner import SceneCatalog
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import confirm_stop_hosting, how_to_play
from twistedgames_clients.screens.lobby.create import (
    CreateDialog,
    OrganiseDialog,
    can_have_tournament,
)
from twistedgames_clients.screens.lobby.lists import Lists
from twistedgames_clients.screens.lobby.server_panel import draw_server_panel
from twistedgames_clients.screens.records.page import RecordsScreen
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Control, Press
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.page import header
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import seats_of

FEWEST_CARDS, CARDS = 5, 7


class LobbyScreen(OnlineScreen):
    focus = "game"
    has_name_button = True

    def __init__(
        self, connection: Connection, scenes: SceneCatalog, feedback: Feedback, disconnect: Press
    ) -> None:
        super().__init__(connection.client)
        self._connection, self._game, self._hosted = (
            connection,
            connection.last_game,
            connection.hosted,
        )
        self._scenes, self._feedback, self._disconnect = scenes, feedback, disconnect
        self._code = Editor(16)
        self._lists = Lists(self)
        self._first = 0

    def draw(self, ui: Ui) -> None:
        assert self.client.welcome is not None
        header(
            ui, self.client.welcome.server, "" if self._hosted else str(self.client.address), 770
        )
        if games := list(self.client.games.values()):
            chosen = self.client.games.get(self._game, games[0])
            self._draw_cards(ui, games, games.index(chosen))
            self._draw_actions(ui, Box(24, 300, 1232, 80), chosen)
        self._lists.draw_rooms(ui, Box(24, 396, 700, 300))
        self._draw_code(ui, Box(334, 404, 370, 36))
        self._lists.draw_people(ui, Box(740, 396, 188, 300))
        self._draw_server(ui, Box(944, 396, 312, 300))

    def escape(self) -> None:
        if self._hosted:
            self.open(confirm_stop_hosting(self._disconnect))
        else:
            self._disconnect()

    def _create(self, game: GameInfo) -> None:
        self.open(CreateDialog(self.client, game))

    def _organise(self, game: GameInfo) -> None:
        self.open(OrganiseDialog(self.client, game))

    def _show_records(self) -> None:
        self.open(RecordsScreen(self.client, self._game, self._scenes, self._feedback))

    def _draw_cards(self, ui: Ui, games: list[GameInfo], chosen: int) -> None:
        def move(step: int) -> None:
            self._game = games[(chosen + step) % len(games)].name

        self._first = max(chosen - CARDS + 1, min(self._first, chosen))
        places = Box(24, 88, 1232, 196).columns(max(FEWEST_CARDS, min(CARDS, len(games))), 12)
        for index, box in zip(range(self._first, len(games)), places, strict=False):
            game, rect = games[index], ui.pixels(box)
            lit = 1 if index == chosen else 0.3 * ui.controls.points_at(rect)
            ui.rect(box, theme.mix(theme.PANEL, theme.RAISED, lit), 14)
            poster = Box(box.x + 8, box.y + 8, box.w - 16, 126)
            self._scenes.draw_poster(ui, poster, game.name, game.title)
            ui.text(game.title, (box.x + 14, box.bottom - 42), 19, bold=True, width=box.w - 28)
            ui.text(seats_of(game), (box.x + 14, box.bottom - 19), 13, theme.DIM)
            if index == chosen:
                ui.rect(box, theme.WHITE if ui.marks("game") else theme.BLUE, 14, line=2)
                quick = self.sender(Quick(game.name))
                ui.controls.add(Control("game", rect, quick, move, drag=lambda _: None))
            else:
                pick = partial(move, index - chosen)
                ui.controls.add(Control(game.title, rect, pick, focusable=False))
        if len(games) > CARDS:
            for step, x in ((-1, 0), (1, 1256)):
                ui.arrow(Box(x, 88, 24, 196), "game", step, move)

    def _draw_actions(self, ui: Ui, box: Box, game: GameInfo) -> None:
        ui.panel(box)
        lines = min(3, len(ui.wrap(game.summary, 420, 16)))
        ui.paragraph(game.summary, Box(box.x + 20, box.cy - 11.2 * lines, 420, 70), 16)
        rules, quick, alone, create, organise = Box(474, box.y + 16, 766, 48).columns(5, 8)
        ui.button(quick, "Quick match", self.sender(Quick(game.name)), "primary")
        practise = partial(self._connection.practise, game)
        ui.button(alone, "Play a bot" if game.min_seats > 1 else "Play alone", practise)
        ui.button(create, "Create room", partial(self._create, game))
        ui.button(
            organise,
            "Tournament",
            partial(self._organise, game) if can_have_tournament(game) else None,
        )
        ui.button(rules, "How to play", lambda: self.open(how_to_play(game)), "quiet")

    def _draw_code(self, ui: Ui, box: Box) -> None:
        code = self._code.text.strip()
        self._code.text = self._code.text.upper()
        join, watch = (
            self.sender(each) if code else None for each in (Join(code, queue=True), Watch(code))
        )
        ui.text("Have a code?", (box.x + 90, box.cy), 14, theme.DIM, align="right")
        ui.field(
            box._replace(x=box.x + 100, w=108), "code", self._code, join or (lambda: None), "Code"
        )
        first, second = Box(box.right - 156, box.y + 2, 150, 32).columns(2, 6)
        ui.button(first, "Join", join, "primary")
        ui.button(second, "Watch", watch)

    def _draw_server(self, ui: Ui, box: Box) -> None:
        assert self.client.welcome is not None
        address = self._connection.address_for_friends
        draw_server_panel(ui, box, self.client.welcome, address, self._hosted, self.open)
        records, leave = Box(box.x + 20, box.bottom - 48, box.w - 40, 36).columns(2, 8)
        if self.client.games:
            ui.button(records, "Records", self._show_records)
        ui.button(leave, "Stop hosting" if self._hosted else "Disconnect", self.escape)
