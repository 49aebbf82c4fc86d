"""The room's list of who plays, on which side, and who waits for a turn."""

import math

from twistedgames.client import Client
from twistedgames.wire.replies import GameInfo, MemberInfo, RoomInfo, SeatInfo
from twistedgames.wire.requests import AddBot, ChooseTeam, Join, RemoveBot, Watch
from twistedgames_clients.membership import has_a_seat_free
from twistedgames_clients.room_tracker import RoomTracker
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import counted, listed, ordinal, team_name

_ONE_COLUMN = 10


class SeatsPanel:
    def __init__(self, screen: OnlineScreen, tracker: RoomTracker, room: RoomInfo) -> None:
        self._sender, self._tracker = screen.sender, tracker
        self._game = screen.client.games[room.game]
        self._scroll = Scroll.around((room.seat or 0) // 2, _ONE_COLUMN)

    def draw(self, ui: Ui, box: Box, room: RoomInfo, starts_in: float | None) -> None:
        inside, game = ui.panel(box, "Players"), self._game
        taken = [index for index, seat in enumerate(room.seats) if not seat.left]
        watching = f", {room.spectators} watching" if room.spectators else ""
        count = f"{len(taken)} of {game.max_seats}{watching}"
        ui.text(count, (inside.right, box.y + 28), 13, theme.DIM, align="right")
        table = inside._replace(h=inside.h - 26)
        if game.teams:
            taken.sort(key=lambda index: _side(room.seats[index]))
            self._draw_teams(ui, table._replace(h=38), room, game.teams)
            table = table._replace(y=table.y + 48, h=table.h - 48)
        free = has_a_seat_free(room, game)
        if free and room.seat is not None:
            table, levels = table._replace(h=table.h - 48), game.levels[:4]
            buttons = Box(inside.x, inside.bottom - 68, inside.w, 38).columns(len(levels), 8)
            for button, level in zip(buttons, levels, strict=True):
                ui.button(button, f"Add {level} bot", self._sender(AddBot(level)))
        empty = [None] * max(game.min_seats - len(taken), 1) if free else []
        self._draw_list(ui, table, room, [*taken, *empty, *(m for m in room.members if m.queue)])
        status, colour = _status(room, game, starts_in), theme.GOLD if starts_in else theme.DIM
        ui.text(status, (inside.cx, inside.bottom - 6), 16, colour, align="centre", width=inside.w)

    def _draw_teams(self, ui: Ui, box: Box, room: RoomInfo, teams: int) -> None:
        own = None if room.seat is None else room.seats[room.seat].team
        for team, place in enumerate(box.columns(teams, 8)):
            colour, name = theme.seat_colour(team), team_name(team)
            fill = colour if team == own else theme.mix(theme.PANEL, colour, 0.2)
            if room.seat is None:
                ui.rect(place, fill, 10)
            else:
                ui.tile(place, name, self._sender(ChooseTeam(team)), fill)
            size = sum(seat.team == team for seat in room.seats)
            verb = "" if room.seat is None or team == own or teams > 2 else "Join "
            ink, words = theme.NIGHT if team == own else colour, f"{verb}{name} ({size})"
            ui.text(words, place.centre, 15, ink, bold=True, align="centre", width=place.w - 8)

    def _draw_list(
        self, ui: Ui, box: Box, room: RoomInfo, places: list[int | MemberInfo | None]
    ) -> None:
        across = 1 if len(places) <= _ONE_COLUMN else 2
        height = min(56, (box.h + 4) // len(places or [0]) - 4) if across == 1 else 26
        for row, place in ui.grid(box, self._scroll, places, across, height, 4):
            if isinstance(place, int):
                self._draw_seat(ui, row, room, place, brief=across > 1)
            elif place is None:
                ui.rect(row, theme.RAISED, 10, line=1.5)
                faint = theme.mix(theme.PANEL, theme.DIM, 0.6)
                ui.text("Free seat", (row.x + 18, row.cy), 16, faint)
            else:
                turn = f"{ordinal(place.queue or 0)} in line"
                right = ui.text(turn, (row.right - 12, row.cy), 13, theme.VIOLET, align="right")
                ui.text(place.name, (row.x + 18, row.cy), 16, theme.DIM, width=row.w - right - 40)

    def _draw_seat(self, ui: Ui, row: Box, room: RoomInfo, index: int, *, brief: bool) -> None:
        seat, right, radius = room.seats[index], row.right - (6 if brief else 12), row.h * 0.32
        ui.rect(row, theme.RAISED if index == room.seat else theme.COURT, 10)
        colour = self._tracker.colour(index)
        if self._game.teams:
            colour = theme.DIM if seat.team is None else theme.seat_colour(seat.team)
        ui.avatar(seat.name, (row.x + 10 + radius, row.cy), colour, radius)
        label, ink = _readiness(seat)
        width: float
        if seat.level and room.seat is not None:
            width, label = (26, "\N{MULTIPLICATION SIGN}") if brief else (80, "Remove")
            button = Box(right - width, row.cy - 12, width, 24)
            remove = self._sender(RemoveBot(index))
            ui.button(button, label, remove, "quiet", name=f"Remove {index}")
        elif brief:
            width = 26
            ui.circle((right - 13, row.cy), 6, ink, line=0 if seat.ready else 1.5)
        else:
            width = ui.pill(label, (right, row.cy), ink, "right")
        tags = ("you", index == room.seat), ("host", index == room.host), ("bot", seat.bot)
        roles = [tag for tag, shown in tags if shown and not brief]
        if self._game.teams and not brief:
            roles.append("any team" if seat.team is None else team_name(seat.team))
        x, words = row.x + 18 + 2 * radius, ", ".join(roles)
        room_left = right - width - x - 14 - ui.measure(words, 13)
        x += ui.text(seat.name, (x, row.cy), 14 if brief else 17, bold=True, width=room_left) + 8
        ui.text(words, (x, row.cy + 1), 13, theme.DIM)


def draw_way_in(ui: Ui, box: Box, client: Client, name: str) -> None:
    """A spectator's button: for a seat, or for a turn at one."""
    room = client.room
    assert room is not None
    if room.tournament:
        return
    if place := client.place_in_queue:
        label = f"{ordinal(place)} in line: step out"
        ui.button(box, label, lambda: client.send(Watch(room.room)), name=name)
    else:
        label = (
            "Take a seat" if has_a_seat_free(room, client.games[room.game]) else "Wait for a turn"
        )
        join = Join(room.room, queue=True)
        ui.button(box, label, lambda: client.send(join), "primary", name=name)


def _side(seat: SeatInfo) -> float:
    return math.inf if seat.team is None else seat.team


def _readiness(seat: SeatInfo) -> tuple[str, theme.Colour]:
    if not seat.connected:
        return "Away", theme.GOLD
    return ("Ready", theme.GREEN) if seat.ready else ("Not ready", theme.DIM)


def _status(room: RoomInfo, game: GameInfo, starts_in: float | None) -> str:
    if starts_in is not None and room.tournament:
        return f"Whoever is not ready in {math.ceil(starts_in)} s loses"
    if starts_in is not None:
        return f"Starting in {math.ceil(starts_in)}"
    seats = [seat for seat in room.seats if not seat.left]
    if (missing := game.min_seats - len(seats)) > 0:
        return f"Waiting for {counted(missing, 'more player')}"
    late = [seat.name for seat in seats if not (seat.ready and seat.connected)]
    if room.seat is not None and not room.seats[room.seat].ready:
        return "The match starts when everyone is ready"
    return f"Waiting for {listed(late)}" if late else "Starting"
