"""A room between matches."""

from collections.abc import Mapping
from typing import Any

import pygame

from twistedgames.wire.replies import OptionInfo, RoomInfo
from twistedgames.wire.requests import Configure, Leave, Ready, Start
from twistedgames_clients.connection import Connection
from twistedgames_clients.membership import is_host
from twistedgames_clients.scene_runner import SceneCatalog
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import confirm_leave_room, how_to_play
from twistedgames_clients.screens.invitation import draw_invitation
from twistedgames_clients.screens.options import ROW, OptionDialog, OptionsPanel, dialog_for
from twistedgames_clients.screens.room.chat import draw_chat
from twistedgames_clients.screens.room.games import GamesDialog
from twistedgames_clients.screens.room.seats import SeatsPanel, draw_way_in
from twistedgames_clients.screens.room.statistics import draw_statistics
from twistedgames_clients.screens.secret import SecretDialog
from twistedgames_clients.screens.tournament.next_match import draw_next_match
from twistedgames_clients.screens.tournament.page import TournamentScreen
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Controls, Scroll
from twistedgames_clients.ui.page import SIDEBAR, header, watching_badge
from twistedgames_clients.ui.widgets import Ui


class RoomScreen(OnlineScreen):
    focus = "ready"

    def __init__(self, connection: Connection, scenes: SceneCatalog) -> None:
        super().__init__(connection.client)
        self._connection, self._tracker, self._scenes = connection, connection.tracker, scenes
        room = self.client.room
        assert room is not None
        self._game = self.client.games[room.game]
        self._options = OptionsPanel(self._game.options, self)
        self._seats, self._statistics = SeatsPanel(self, self._tracker, room), Scroll()

    @property
    def values(self) -> Mapping[str, Any]:
        return self.client.room.options if self.client.room else {}

    def secret_length(self, name: str) -> int:
        return self.client.room.secrets.get(name, 0) if self.client.room else 0

    def change(self, name: str, value: Any) -> None:
        self.client.send(Configure({name: value}))

    def edit(self, option: OptionInfo) -> None:
        """Whoever is typing is not ready, so the match cannot start on the old value."""
        if self.client.room and self.client.room.seat is not None:
            self.client.send(Ready(False))
        self.open(dialog_for(option, self))

    def handle(self, event: pygame.event.Event, controls: Controls) -> None:
        if is_host(self.client):
            self._options.take_dropped_file(event, self, controls)
        super().handle(event, controls)

    def draw(self, ui: Ui) -> None:
        room, game = self.client.room, self._game
        assert room is not None
        self._apply_before_the_start()
        starts_in = self._tracker.starts_in
        if room.tournament:
            starts_in = self._connection.following.wait_in(room.room)
        self._seats.draw(ui, Box(24, 88, 456, 540), room, starts_in)
        self._draw_buttons(ui, Box(24, 644, 456, 52), room)
        box = Box(496, 88, 432, 204)
        if room.tournament and self.client.tournament:
            draw_next_match(ui, box, self._connection.following)
        else:
            kind = "Locked room" if room.locked else "Private room" if room.private else "Room code"
            address = self._connection.address_for_friends
            draw_invitation(ui, box, kind, room.room, self.client, address)
        if game.options:
            rows = 3 if room.scores or room.stats or room.tournament else 5
            box = box._replace(y=box.bottom + 16, h=56 + ROW * min(rows, len(game.options)))
            hosting = is_host(self.client)
            inside = ui.panel(
                box, "Options" if hosting or room.tournament else "The host's options"
            )
            self._options.draw(
                ui, inside._replace(y=inside.y - 2, h=inside.h + 12), editable=hosting
            )
        rest = box._replace(y=box.bottom + 16, h=SIDEBAR.bottom - box.bottom - 16)
        if room.tournament:
            ui.paragraph(game.how_to_play or game.summary, ui.panel(rest, "How to play"), 15)
        else:
            draw_statistics(ui, rest, room, self._statistics)
        draw_chat(ui, SIDEBAR, self, self._tracker)
        self._draw_header(ui, room)

    def escape(self) -> None:
        room = self.client.room
        self.open(confirm_leave_room(self.sender(Leave()), due=bool(room and _due(room))))

    def _apply_before_the_start(self) -> None:
        """The others wait only so long for a host who is typing, but must agree to a change."""
        dialog, seconds = self.above, self._tracker.starts_in
        imminent = seconds is not None and seconds < 2
        if imminent and isinstance(dialog, OptionDialog | SecretDialog) and not dialog.closed:
            dialog.submit_if_new()

    def _draw_header(self, ui: Ui, room: RoomInfo) -> None:
        box = Box(1078, 24, 130, 40)
        ui.button(box, "How to play", lambda: self.open(how_to_play(self._game)), "quiet")
        if is_host(self.client):
            box, games = box.moved(-138, 0), GamesDialog(self.client, self._scenes)
            ui.button(box, "Change game", lambda: self.open(games))
        elif room.tournament and self.client.tournament:
            box, board = box.moved(-138, 0), TournamentScreen(self._connection, from_room=True)
            ui.button(box, "Tournament", lambda: self.open(board))
        if room.seat is None:
            watching_badge(ui, (box.x - 10, box.cy))
        header(ui, self._game.title, self._game.summary, box.x - 90 - 150 * (room.seat is None))

    def _draw_buttons(self, ui: Ui, box: Box, room: RoomInfo) -> None:
        leave, *start, main = box.columns(3 if is_host(self.client) else 2, 10)
        ui.button(leave, "Leave", self.escape if _due(room) else self.sender(Leave()))
        if start:
            ready = sum(seat.ready or n == room.seat for n, seat in enumerate(room.seats))
            enough = self.sender(Start()) if ready >= self._game.min_seats else None
            ui.button(start[0], "Start now", enough)
        if room.seat is None:
            draw_way_in(ui, main, self.client, "ready")
        elif room.seats[room.seat].ready:
            ui.button(main, "Not ready", self.sender(Ready(False)), name="ready")
        else:
            ui.button(main, "Ready", self.sender(Ready()), "primary", name="ready")


def _due(room: RoomInfo) -> bool:
    return room.tournament is not None and room.seat is not None
