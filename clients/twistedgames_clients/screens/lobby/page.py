"""The games, and the rooms that are open."""

from functools import partial

from twistedgames.wire.replies import GameInfo, RoomSummary
from twistedgames.wire.requests import Join, Quick, Watch
from twistedgames_clients.connection import Connection
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.scene_runner import SceneCatalog
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import confirm_stop_hosting
from twistedgames_clients.screens.lobby.create import CreateDialog
from twistedgames_clients.screens.lobby.server_panel import draw_server_panel
from twistedgames_clients.screens.records.page import RecordsScreen
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Control, Press, Scroll
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.page import header
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import counted

CARDS = 5
_PHASES = {
    "waiting": ("Waiting", theme.GREEN),
    "playing": ("Playing", theme.BLUE),
    "paused": ("Paused", theme.GOLD),
    "over": ("Between matches", theme.VIOLET),
}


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
        self._rooms = Scroll()
        self._first = 0

    def draw(self, ui: Ui) -> None:
        assert self.client.welcome is not None
        header(ui, self.client.welcome.server, "" if self._hosted else str(self.client.address))
        if games := list(self.client.games.values()):
            chosen = self.client.games.get(self._game, games[0])
            self._draw_cards(ui, games, games.index(chosen))
            self._draw_actions(ui, Box(24, 300, 1232, 80), chosen)
        self._draw_rooms(ui, Box(24, 396, 904, 300))
        self._draw_code(ui, Box(520, 404, 388, 36))
        self._draw_server(ui, Box(944, 396, 312, 300))

    def escape(self) -> None:
        if self._hosted:
            self.open(confirm_stop_hosting(self._disconnect))
        else:
            self._disconnect()

    def _create(self, game: GameInfo) -> None:
        self.open(CreateDialog(self.client, game))

    def _show_records(self) -> None:
        self.open(RecordsScreen(self.client, self._game, self._scenes, self._feedback))

    def _draw_cards(self, ui: Ui, games: list[GameInfo], chosen: int) -> None:
        def move(step: int) -> None:
            self._game = games[(chosen + step) % len(games)].name

        self._first = max(chosen - CARDS + 1, min(self._first, chosen))
        places = Box(24, 88, 1232, 196).columns(CARDS, 16)
        for index, box in zip(range(self._first, len(games)), places, strict=False):
            game, rect = games[index], ui.pixels(box)
            lit = 1 if index == chosen else 0.3 * ui.controls.points_at(rect)
            ui.rect(box, theme.mix(theme.PANEL, theme.RAISED, lit), 14)
            poster = Box(box.x + 8, box.y + 8, box.w - 16, 131)
            self._scenes.draw_poster(ui, poster, game.name, game.title)
            y = box.bottom - 28
            seats = ui.text(_seats(game), (box.right - 16, y + 1), 13, theme.DIM, align="right")
            ui.text(game.title, (box.x + 16, y - 1), 19, bold=True, width=box.w - seats - 36)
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
        lines = min(2, len(ui.wrap(game.summary, 620, 17)))
        ui.paragraph(game.summary, Box(box.x + 20, box.cy - 12 * lines, 620, 50), 17)
        quick, alone, create = Box(box.right - 566, box.y + 16, 550, 48).columns(3, 10)
        ui.button(quick, "Quick match", self.sender(Quick(game.name)), "primary")
        practise = partial(self._connection.practise, game)
        ui.button(alone, "Play a bot" if game.min_seats > 1 else "Play alone", practise)
        ui.button(create, "Create room", partial(self._create, game))

    def _draw_rooms(self, ui: Ui, box: Box) -> None:
        inside, listed = ui.panel(box, "Rooms"), self.client.rooms
        if listed is None:
            ui.spinner(inside.centre)
        elif not listed.rooms:
            advice = "Start a quick match or create a room, and others will see it here."
            ui.empty(inside, "No rooms yet", advice)
        else:
            shown = f"{len(listed.rooms)} of " if listed.total > len(listed.rooms) else ""
            ui.text(shown + str(listed.total), (inside.x + 72, box.y + 28), 13, theme.DIM)
            table = inside._replace(h=inside.h + 6)
            for row, room in ui.rows(table, self._rooms, listed.rooms, 42):
                self._draw_room(ui, row, room)

    def _draw_room(self, ui: Ui, row: Box, room: RoomSummary) -> None:
        text, y = ui.text, row.cy
        ui.rect(row, theme.COURT, 10)
        text(room.room, (row.x + 14, y), 16, theme.GOLD, bold=True, width=70)
        text(self.title(room.game), (row.x + 90, y), 16, bold=True, width=130)
        text(room.host, (row.x + 230, y), 15, theme.DIM, width=190)
        watching = f" +{room.spectators} watching" if room.spectators else ""
        people = f"{room.players} / {room.max_seats}{watching}"
        text(people, (row.x + 428, y), 15, theme.DIM, width=104)
        label, colour = _PHASES[room.phase]
        ui.pill(label, (row.right - 186, y), colour, "right")
        join, watch = Box(row.right - 174, row.y + 5, 168, 32).columns(2, 6)
        if room.phase in ("waiting", "over") and room.players < room.max_seats:
            sit = self.sender(Join(room.room))
            ui.button(join, "Join", sit, "primary", name=f"Join {room.room}")
        ui.button(watch, "Watch", self.sender(Watch(room.room)), name=f"Watch {room.room}")

    def _draw_code(self, ui: Ui, box: Box) -> None:
        code = self._code.text.strip()
        self._code.text = self._code.text.upper()
        join, watch = (self.sender(kind(code)) if code else None for kind in (Join, Watch))
        ui.text("Have a code?", (box.x + 90, box.cy), 14, theme.DIM, align="right")
        ui.field(
            box._replace(x=box.x + 100, w=108), "code", self._code, join or (lambda: None), "Code"
        )
        first, second = Box(box.right - 174, box.y + 2, 168, 32).columns(2, 6)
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


def _seats(game: GameInfo) -> str:
    if game.min_seats == game.max_seats:
        return counted(game.max_seats, "player")
    return f"{game.min_seats}–{game.max_seats} players"
