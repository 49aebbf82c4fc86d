"""A room between matches."""

import math
from collections.abc import Mapping
from typing import Any

from twistedgames.client import Client
from twistedgames.wire.replies import GameInfo, OptionInfo, RoomInfo, SeatInfo
from twistedgames.wire.requests import AddBot, Configure, Join, Leave, Ready, RemoveBot, Start
from twistedgames_clients.room_tracker import RoomTracker
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import confirm_leave_room
from twistedgames_clients.screens.invitation import draw_invitation
from twistedgames_clients.screens.options import ROW, OptionDialog, OptionsPanel
from twistedgames_clients.screens.room.chat import draw_chat
from twistedgames_clients.screens.room.statistics import draw_statistics
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.page import SIDEBAR, header, watching_badge
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import counted, listed


class RoomScreen(OnlineScreen):
    focus = "ready"

    def __init__(self, client: Client, tracker: RoomTracker, address: str) -> None:
        """`address` is the one by which others reach this server."""
        super().__init__(client)
        self._tracker, self._address = tracker, address
        assert client.room is not None
        self._game = client.games[client.room.game]
        self._options = OptionsPanel(self._game.options, self)
        self._seats, self._statistics = Scroll.around(client.room.seat or 0, 10), Scroll()

    @property
    def values(self) -> Mapping[str, Any]:
        return self.client.room.options if self.client.room else {}

    def change(self, name: str, value: Any) -> None:
        self.client.send(Configure({name: value}))

    def edit(self, option: OptionInfo) -> None:
        """Whoever is typing is not ready, so the match cannot start on the old value."""
        self.client.send(Ready(False))
        self.open(OptionDialog(option, self))

    def draw(self, ui: Ui) -> None:
        room, game, welcome = self.client.room, self._game, self.client.welcome
        assert room is not None and welcome is not None
        header(ui, game.title, game.summary, 1100 if room.seat is not None else 960)
        if room.seat is None:
            watching_badge(ui, (1204, 44))
        self._apply_before_the_start()
        self._draw_seats(ui, Box(24, 88, 456, 540), room)
        self._draw_buttons(ui, Box(24, 644, 456, 52), room)
        box = Box(496, 88, 432, 204)
        draw_invitation(ui, box, room, welcome.web, self._address)
        if game.options:
            box = box._replace(y=box.bottom + 16, h=56 + ROW * min(3, len(game.options)))
            inside = ui.panel(box, "Options" if _hosting(room) else "The host's options")
            form = inside._replace(y=inside.y - 2, h=inside.h + 12)
            self._options.draw(ui, form, editable=_hosting(room))
        rest = box._replace(y=box.bottom + 16, h=SIDEBAR.bottom - box.bottom - 16)
        draw_statistics(ui, rest, room.stats, self._statistics)
        draw_chat(ui, SIDEBAR, self.client, self._tracker)

    def escape(self) -> None:
        self.open(confirm_leave_room(self.sender(Leave())))

    def _apply_before_the_start(self) -> None:
        """The others wait only so long for a host who is typing, but must agree to a change."""
        dialog, seconds = self.above, self._tracker.starts_in
        imminent = seconds is not None and seconds < 2
        if imminent and isinstance(dialog, OptionDialog) and not dialog.closed:
            dialog.submit_if_new()

    def _draw_seats(self, ui: Ui, box: Box, room: RoomInfo) -> None:
        inside, game = ui.panel(box, "Players"), self._game
        watching = f", {room.spectators} watching" if room.spectators else ""
        count = f"{len(room.seats)} of {game.max_seats}{watching}"
        ui.text(count, (inside.right, box.y + 28), 13, theme.DIM, align="right")
        free = len(room.seats) < game.max_seats
        places = range(max(game.min_seats, len(room.seats) + free))
        height = 56 if len(places) <= 6 else 34
        for row, index in ui.rows(inside._replace(h=inside.h - 74), self._seats, places, height):
            if index < len(room.seats):
                self._draw_seat(ui, row, room, index)
            else:
                ui.rect(row, theme.RAISED, 10, line=1.5)
                faint = theme.mix(theme.PANEL, theme.DIM, 0.6)
                ui.text("Free seat", (row.x + 18, row.cy), 16, faint)
        if free and room.seat is not None:
            levels = game.levels[:4]
            buttons = Box(inside.x, inside.bottom - 72, inside.w, 38).columns(len(levels), 8)
            for button, level in zip(buttons, levels, strict=True):
                ui.button(button, f"Add {level} bot", self.sender(AddBot(level)))
        status = _status(room, game, self._tracker.starts_in)
        colour = theme.DIM if room.starts_in is None else theme.GOLD
        ui.text(status, (inside.cx, inside.bottom - 8), 16, colour, align="centre", width=inside.w)

    def _draw_seat(self, ui: Ui, row: Box, room: RoomInfo, index: int) -> None:
        seat, right = room.seats[index], row.right - 12
        ui.rect(row, theme.RAISED if index == room.seat else theme.COURT, 10)
        ui.avatar(seat.name, (row.x + 28, row.cy), self._tracker.colour(index), row.h * 0.32)
        if seat.level and room.seat is not None:
            button = Box.around((right - 38, row.cy), 80, 26)
            remove = self.sender(RemoveBot(index))
            ui.button(button, "Remove", remove, "quiet", name=f"Remove {index}")
        else:
            label, colour = _readiness(seat)
            ui.pill(label, (right, row.cy), colour, "right")
        tags = ("you", index == room.seat), ("host", index == room.host), ("bot", seat.bot)
        x, roles = row.x + 56, ", ".join(tag for tag, shown in tags if shown)
        width = row.w - 170 - ui.measure(roles, 13)
        x += ui.text(seat.name, (x, row.cy), 17, bold=True, width=width) + 8
        ui.text(roles, (x, row.cy + 1), 13, theme.DIM)

    def _draw_buttons(self, ui: Ui, box: Box, room: RoomInfo) -> None:
        leave, *start, main = box.columns(3 if _hosting(room) else 2, 10)
        ui.button(leave, "Leave", self.sender(Leave()))
        if start:
            ready = sum(seat.ready or n == room.seat for n, seat in enumerate(room.seats))
            enough = self.sender(Start()) if ready >= self._game.min_seats else None
            ui.button(start[0], "Start now", enough)
        if room.seat is None:
            free = len(room.seats) < self._game.max_seats
            sit = self.sender(Join(room.room)) if free else None
            ui.button(main, "Take a seat", sit, "primary", name="ready")
        elif room.seats[room.seat].ready:
            ui.button(main, "Not ready", self.sender(Ready(False)), name="ready")
        else:
            ui.button(main, "Ready", self.sender(Ready()), "primary", name="ready")


def _hosting(room: RoomInfo) -> bool:
    return room.seat is not None and room.seat == room.host


def _readiness(seat: SeatInfo) -> tuple[str, theme.Colour]:
    if not seat.connected:
        return "Away", theme.GOLD
    return ("Ready", theme.GREEN) if seat.ready else ("Not ready", theme.DIM)


def _status(room: RoomInfo, game: GameInfo, starts_in: float | None) -> str:
    if starts_in is not None:
        return f"Starting in {math.ceil(starts_in)}"
    if (missing := game.min_seats - len(room.seats)) > 0:
        return f"Waiting for {counted(missing, 'more player')}"
    late = [seat.name for seat in room.seats if not (seat.ready and seat.connected)]
    if room.seat is not None and not room.seats[room.seat].ready:
        return "The match starts when everyone is ready"
    return f"Waiting for {listed(late)}" if late else "Starting"
