"""How a match ended, and the offer of another."""

import math
from random import Random

import pygame

from twistedgames.wire.replies import Result, RoomInfo
from twistedgames.wire.requests import Leave, Ready
from twistedgames_clients import sound
from twistedgames_clients.connection import Connection
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.membership import is_host
from twistedgames_clients.scene_runner import SceneCatalog, SceneRunner
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.room.chat import draw_chat
from twistedgames_clients.screens.room.games import GamesDialog
from twistedgames_clients.screens.room.seats import draw_way_in
from twistedgames_clients.screens.room.statistics import draw_statistics
from twistedgames_clients.screens.tournament.next_match import draw_next_match
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Controls, Scroll
from twistedgames_clients.ui.page import MEDALS, SIDEBAR, header, watching_badge
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import listed, team_name

_CONFETTI_SECONDS = 4
_chance = Random(2).random
_CONFETTI = [(_chance(), _chance(), _chance()) for _ in range(70)]


class ResultsScreen(OnlineScreen):
    """Nothing has the focus until Tab: this appears while keys are being pressed for the game."""

    toast_area = Box(SIDEBAR.x, SIDEBAR.y + 48, SIDEBAR.w, 400)

    def __init__(self, connection: Connection, scenes: SceneCatalog, feedback: Feedback) -> None:
        super().__init__(client := connection.client)
        self._tracker, self._following = connection.tracker, connection.following
        self._scenes = scenes
        match, scene = client.match, self._tracker.scene
        assert match is not None and match.over is not None and scene is not None
        self._over = over = match.over
        assert client.room is not None
        together = client.games[client.room.game].cooperative
        self._headline, self._cheerful = verdict(over.results, scene, together=together)
        self._scene = scene
        self._ranked = sorted(over.results, key=lambda each: (each.rank, each.team or 0))
        place = next((n for n, result in enumerate(self._ranked) if result.seat == over.seat), 0)
        self._results, self._statistics = Scroll.around(place, 12), Scroll()
        feedback.play(sound.WIN if self._cheerful else sound.LOSE)

    def draw(self, ui: Ui) -> None:
        room = self.client.room
        assert room is not None
        header(ui, self.title(room.game), f"Room {room.room}, match {self._over.match}")
        if room.seat is None:
            watching_badge(ui, (1204, 44))
        self._draw_buttons(ui, Box(24, 644, 904, 52), room)
        colour, centre = theme.GOLD if self._cheerful else theme.TEXT, (476, 112)
        ui.faded(0.22).glow(Box.around(centre, 900, 170), colour)
        ui.text(self._headline, centre, 46, colour, bold=True, align="centre", width=880)
        results, beside = Box(24, 160, 456, 468), Box(496, 402, 432, 226)
        picture: Box | None = Box(564, 164, 296, 222)
        if len(room.scores) > 3 and not room.tournament:
            # A group's running score needs the whole column.
            beside, picture = Box(496, 160, 432, 468), None
            if len(self._ranked) <= 3:
                results, picture = results._replace(h=250), Box(118, 424, 268, 201)
        self._draw_results(ui, results, room)
        if picture:
            self._scene.draw_picture(ui, picture)
        if room.tournament and self.client.tournament:
            draw_next_match(ui, beside, self._following)
        else:
            draw_statistics(ui, beside, room, self._statistics)
        draw_chat(ui, SIDEBAR, self, self._tracker)
        if self._cheerful:
            self._draw_confetti(ui)

    def handle(self, event: pygame.event.Event, controls: Controls) -> None:
        if controls.focused:
            super().handle(event, controls)

    def close(self) -> None:
        self._tracker.results_seen = True

    def _draw_results(self, ui: Ui, box: Box, room: RoomInfo) -> None:
        inside = ui.panel(box, "Result")
        height, gap = (56, 6) if len(self._ranked) <= 6 else (33, 0)
        rows = ui.rows(inside, self._results, self._ranked, height, gap)
        for place, (row, result) in enumerate(rows):
            shown = theme.ease((ui.now - self.opened - 0.08 * place) / 0.35)
            self._draw_result(ui.on(ui.faded(shown)), row.moved(20 * (shown - 1), 0), result, room)

    def _draw_result(self, ui: Ui, row: Box, result: Result, room: RoomInfo) -> None:
        text, mine = ui.text, result.seat == self._over.seat
        ui.rect(row.inset(0, 1), theme.RAISED if mine else theme.COURT, 10)
        ink, rank = theme.DIM, (row.x + 24, row.cy)
        if result.rank in MEDALS and (result.rank == 1 or len(self._ranked) > 3):
            ink = theme.NIGHT
            ui.rect(Box.around(rank, 28, 26), MEDALS[result.rank], 7)
        text(str(result.rank), rank, 19, ink, bold=True, align="centre")
        colour = self._tracker.colour(result.seat)
        ui.avatar(result.name, (row.x + 64, row.cy), colour, row.h * 0.32)
        right = row.right - 16
        right -= 12 + text(f"{result.score:,}", (right, row.cy), 20, bold=True, align="right")
        if (change := result.rating_change) is not None:
            ink = theme.GREEN if change > 0 else theme.RED if change < 0 else theme.DIM
            rating = f"{result.rating} ({change:+})"
            right -= 8 + text(rating, (right, row.cy), 13, ink, bold=True, align="right")
        if result.team is not None:
            side = theme.seat_colour(result.team)
            right -= 6 + ui.pill(team_name(result.team), (right, row.cy), side, "right")
        if result.forfeit or result.removed:
            label = "Removed" if result.removed else "Forfeit"
            right -= 6 + ui.pill(label, (right, row.cy), theme.RED, "right")
        elif result.helped:
            right -= 6 + ui.pill("Bot helped", (right, row.cy), theme.GOLD, "right")
        if (
            right > row.x + 250
            and not result.forfeit
            and any(
                seat.name == result.name and seat.ready and not seat.level for seat in room.seats
            )
        ):
            right -= 6 + ui.pill("Rematch", (right, row.cy), theme.GREEN, "right")
        text(result.name, (row.x + 88, row.cy), 17, bold=True, width=right - row.x - 88)

    def _draw_buttons(self, ui: Ui, box: Box, room: RoomInfo) -> None:
        if room.tournament and self.client.tournament:
            ui.button(box, "Back to the tournament", self.close, "primary")
            return
        leave, back, *other_game, again = box.columns(4 if is_host(self.client) else 3, 12)
        if room.seat is not None and room.seats[room.seat].ready:
            ui.button(again, "Waiting for the others", self.sender(Ready(False)), name="rematch")
        elif room.seat is not None:
            label = "Your turn: ready" if self._over.seat is None else "Rematch"
            ui.button(again, label, self._rematch, "primary", name="rematch")
        if other_game:
            games = GamesDialog(self.client, self._scenes)
            ui.button(other_game[0], "Change game", lambda: self.open(games))
        ui.button(back, "Back to the room", self.close)
        ui.button(leave, "Leave", self.sender(Leave()))
        if room.seat is None:
            # Last, so that the usual Tab and Enter do not give up a place in the queue.
            draw_way_in(ui, again, self.client, "rematch")

    def _rematch(self) -> None:
        room = self.client.room
        self.client.send(Ready())
        if room and len(room.seats) < self.client.games[room.game].min_seats:
            self.close()

    def _draw_confetti(self, ui: Ui) -> None:
        if (age := ui.now - self.opened) > _CONFETTI_SECONDS:
            return
        canvas = ui.faded(_CONFETTI_SECONDS - age)
        for index, (across, speed, phase) in enumerate(_CONFETTI):
            sway = math.sin(age * 5 + phase * 9)
            at = 24 + 904 * across + 16 * sway, age * (110 + 130 * speed) - 160 * phase
            canvas.rect(Box.around(at, 3 + 5 * abs(sway), 9), theme.seat_colour(index), 1)


def verdict(results: list[Result], scene: SceneRunner, *, together: bool) -> tuple[str, bool]:
    """The headline for whoever is looking at a scene, and whether it is good news."""
    seat = scene.match.seat
    winners = [result for result in results if result.rank == 1]
    if together or len(results) == 1:
        scores = (each.score if each.own_score is None else each.own_score for each in results)
        points = f"{max(scores):,} points"
        # Only the scene can tell, for a game whose rules do not say.
        said = [result.won for result in results if result.won is not None]
        won = any(said) if said else scene.won
        return (f"Victory! {points}", True) if won else (f"Game over: {points}", False)
    if len(winners) == len(results):
        return "A draw", False
    if len(sides := {winner.team for winner in winners}) == 1 and (side := sides.pop()) is not None:
        ours = any(winner.seat == seat for winner in winners)
        return "Your team wins!" if ours else f"{team_name(side)} wins", ours or seat is None
    if any(winner.seat == seat for winner in winners):
        return "You win!" if len(winners) == 1 else "You share the win!", True
    names = listed([winner.name for winner in winners])
    return f"{names} {'wins' if len(winners) == 1 else 'win'}", seat is None
