"""The lobby's lists: what is open, and who is here."""

from twistedgames.wire.replies import RoomSummary, TournamentSummary
from twistedgames.wire.requests import Join, Watch
from twistedgames_clients.membership import own_id
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import counted

_PHASES = {
    "waiting": ("Waiting", theme.GREEN),
    "playing": ("Playing", theme.BLUE),
    "paused": ("Paused", theme.GOLD),
    "over": ("Between matches", theme.VIOLET),
}


class Lists:
    def __init__(self, screen: OnlineScreen) -> None:
        self._client, self._sender, self._title = screen.client, screen.sender, screen.title
        self._rooms, self._people = Scroll(), Scroll()

    def draw_rooms(self, ui: Ui, box: Box) -> None:
        inside, listed = ui.panel(box, "Rooms"), self._client.rooms
        if listed is None:
            ui.spinner(inside.centre)
            return
        entries: list[TournamentSummary | RoomSummary] = [*listed.tournaments, *listed.rooms]
        if not entries:
            advice = "Start a quick match or create a room, and others will see it here."
            ui.empty(inside, "No rooms yet", advice)
        else:
            total = listed.total + len(listed.tournaments)
            shown = f"{len(entries)} of " if total > len(entries) else ""
            ui.text(f"{shown}{total}", (inside.x + 72, box.y + 28), 13, theme.DIM)
        for row, entry in ui.rows(inside._replace(h=inside.h + 6), self._rooms, entries, 42):
            ui.rect(row, theme.COURT, 10)
            if isinstance(entry, RoomSummary):
                self._draw_room(ui, row, entry)
            else:
                self._draw_tournament(ui, row, entry)

    def draw_people(self, ui: Ui, box: Box) -> None:
        inside, here = ui.panel(box, "Here"), self._client.people
        if here is None:
            return
        ui.text(str(here.total), (inside.right, box.y + 28), 13, theme.DIM, align="right")
        lines = [(each.name, each.game, each.member) for each in here.people]
        if here.total > len(lines):
            lines.append((f"and {here.total - len(lines)} more", None, ""))
        for row, (name, game, member) in ui.rows(inside, self._people, lines, 23, 0):
            doing, at = self._title(game or ""), (row.right, row.cy)
            taken = ui.text(doing, at, 12, theme.DIM, align="right", width=64)
            ink = theme.BLUE if member == own_id(self._client) else theme.TEXT
            ui.text(name, (row.x, row.cy), 15, ink, width=row.w - taken - 6)

    def _draw_room(self, ui: Ui, row: Box, room: RoomSummary) -> None:
        watching = f" +{room.spectators} watching" if room.spectators else ""
        people = f"{room.players} / {room.max_seats}{watching}"
        _describe(ui, row, room.room, self._title(room.game), room.host, people)
        label, colour = _PHASES[room.phase]
        ui.pill(label, (row.right - 166, row.cy), colour, "right")
        free = room.open or (room.phase in ("waiting", "over") and room.players < room.max_seats)
        self._draw_buttons(ui, row, room.room, "Join" if free else "Queue")

    def _draw_tournament(self, ui: Ui, row: Box, each: TournamentSummary) -> None:
        title = f"{self._title(each.game)} {each.format}"
        _describe(ui, row, each.code, title, each.organiser, counted(each.entrants, "entrant"))
        label = {"waiting": "Open to enter", "playing": "Under way", "over": "Finished"}[each.phase]
        ui.pill(label, (row.right - 166, row.cy), theme.GOLD, "right")
        self._draw_buttons(ui, row, each.code, "Enter" * (each.phase == "waiting"))

    def _draw_buttons(self, ui: Ui, row: Box, code: str, verb: str) -> None:
        join, watch = Box(row.right - 156, row.y + 5, 150, 32).columns(2, 6)
        if verb:
            sit = self._sender(Join(code, queue=verb == "Queue"))
            ui.button(
                join, verb, sit, "plain" if verb == "Queue" else "primary", name=f"{verb} {code}"
            )
        ui.button(watch, "Watch", self._sender(Watch(code)), name=f"Watch {code}")


def _describe(ui: Ui, row: Box, code: str, title: str, host: str, people: str) -> None:
    ui.text(code, (row.x + 14, row.cy), 16, theme.GOLD, bold=True, width=66)
    ui.text(title, (row.x + 88, row.y + 13), 15, bold=True, width=170)
    ui.text(host, (row.x + 88, row.y + 31), 12, theme.DIM, width=170)
    ui.text(people, (row.x + 266, row.cy), 14, theme.DIM, width=row.w - 574)
