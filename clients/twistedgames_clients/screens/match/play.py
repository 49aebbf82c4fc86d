"""A match: the game's scene, with the players, the clock and the chat beside it."""

import math
from collections.abc import Sequence

import pygame

from twistedgames.client import Playing
from twistedgames.wire.replies import RoomInfo
from twistedgames.wire.requests import Leave, Pause, Ready
from twistedgames_clients.connection import Connection
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.scene import Tone
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import Confirm, confirm_leave_room, how_to_play
from twistedgames_clients.screens.match.players import STAGE_BOX, PlayersPanel
from twistedgames_clients.screens.room import chat
from twistedgames_clients.screens.room.seats import draw_way_in
from twistedgames_clients.screens.tournament.next_match import draw_next_match
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Controls
from twistedgames_clients.ui.keyboard import ARROWS, ENTER
from twistedgames_clients.ui.page import watching_badge
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import duration, listed

HURRY_SECONDS = 5
_TICK = Tone(880, 40, volume=0.4)


class PlayScreen(OnlineScreen):
    def __init__(
        self,
        connection: Connection,
        controls: Controls,
        held: Sequence[int],
        feedback: Feedback,
    ) -> None:
        super().__init__(connection.client)
        self._tracker, self._following = connection.tracker, connection.following
        self._controls, self._feedback = controls, feedback
        room = self.client.room
        assert room is not None
        self._game = self.client.games[room.game]
        self._players = PlayersPanel(self._game.title, room.seat)
        self._held = held
        self._longest = 1.0
        self._ticked = 0

    @property
    def typing(self) -> bool:
        return self._controls.editor is not None

    def draw(self, ui: Ui) -> None:
        room, match, scene = self.client.room, self.client.match, self._tracker.scene
        assert room is not None and match is not None and scene is not None
        listening = self.on_top and not ui.controls.was_typing
        if listening and not ui.controls.by_keyboard:
            # A button that was clicked must not take the game's Enter.
            ui.controls.focus = None
        scene.draw(ui, STAGE_BOX, self._held if listening else ())
        scene.draw_text_field(ui, STAGE_BOX)
        if room.phase == "paused":
            self._draw_pause(ui, room)
        rest = self._players.draw(ui, f"Room {room.room}", scene, match.teams, _notes(room, match))
        if not match.realtime:
            self._draw_deadline(ui, rest._replace(h=54), match)
            rest = rest._replace(y=rest.y + 66, h=rest.h - 66)
        if match.seat is None and self._following.next_match:
            draw_next_match(ui, rest._replace(h=124), self._following)
            rest = rest._replace(y=rest.y + 136, h=rest.h - 136)
        footer = Box(rest.x, rest.bottom - 72, rest.w, 72)
        if rest.h > 194:
            chat.draw_chat(ui, rest._replace(h=rest.h - 78), self, self._tracker, in_match=True)
        self.toast_area, self.takes_every_click = rest._replace(h=rest.h - 136), match.realtime
        self._draw_footer(ui, footer, room, scene.help)
        leave = self._leave if self._playing else self.sender(Leave())
        ui.button(Box(1128, 24, 80, 40), "Leave", leave, "quiet")

    def handle(self, event: pygame.event.Event, controls: Controls) -> None:
        scene = self._tracker.scene
        assert scene is not None
        if event.type != pygame.KEYDOWN:
            scene.handle(event)
            if event.type == pygame.MOUSEBUTTONDOWN:
                controls.focus = None
        elif event.key == pygame.K_PAUSE or (self._on_hold and event.key in ENTER):
            self._toggle_pause()
        elif event.key in ENTER and self._replaced:
            self.client.send(Ready())
        elif scene.plain and event.key in ARROWS and (self.typing or not scene.match.realtime):
            controls.move(*ARROWS[event.key])
        elif event.key == pygame.K_t and not self.typing:
            controls.start_typing(chat.FIELD)
        elif not self.typing:
            scene.handle(event)
            if event.key in ARROWS:
                controls.focus = None

    def escape(self) -> None:
        if self.typing:
            self._controls.focus = None
        elif self.client.room and self.client.room.pausable and self._playing and not self._on_hold:
            self._toggle_pause()
        else:
            self._leave()

    @property
    def _playing(self) -> bool:
        match = self.client.match
        return match is not None and not match.over and match.seat is not None

    @property
    def _on_hold(self) -> bool:
        return self.client.room is not None and self.client.room.on_hold

    @property
    def _replaced(self) -> bool:
        room = self.client.room
        return bool(
            room and room.seat is not None and self._playing and room.seats[room.seat].stand_in
        )

    def _toggle_pause(self) -> None:
        self.client.send(Pause(not self._on_hold))

    def _leave(self) -> None:
        leave = self.sender(Leave())
        if not self._playing:
            self.open(confirm_leave_room(leave))
            return
        verb, warning = "Forfeit", "You will forfeit and come last."
        if self._game.drop_in:
            verb, warning = "Leave", "Your seat is freed, and you will not be in the result."
        warning += " The match goes on while you decide." * (not self._on_hold)
        self.open(Confirm("Leave the match?", warning, verb, leave))

    def _draw_footer(self, ui: Ui, box: Box, room: RoomInfo, keys: str) -> None:
        rules, other = Box(box.x, box.bottom - 30, box.w, 30).columns(2, 8)
        ui.button(rules, "How to play", lambda: self.open(how_to_play(self._game, keys)), "quiet")
        if room.seat is None:
            watching_badge(ui, (box.right, box.y + 18))
            draw_way_in(ui, other, self.client, "sit")
            return
        if self._replaced:
            label, back = "A bot plays. Enter takes over", self.sender(Ready())
            ui.button(box._replace(h=38), label, back, "danger", name="back")
        else:
            ui.paragraph(keys, Box(box.x + 4, box.y, box.w - 8, 38), 13, theme.DIM)
        if room.pausable:
            ui.button(
                other, "Resume" if room.on_hold else "Pause", self._toggle_pause, name="pause"
            )

    def _draw_pause(self, ui: Ui, room: RoomInfo) -> None:
        x, y = STAGE_BOX.centre
        ui.faded(0.72).rect(STAGE_BOX, theme.NIGHT, 8)
        if (seconds := self._tracker.starts_in) is not None:
            count = max(1, math.ceil(seconds))
            ui.text(str(count), (x, y - 30), 110, bold=True, align="centre")
            words = "Get ready"
        elif room.on_hold:
            ui.text("Paused", (x, y - 20), 56, bold=True, align="centre")
            words = "By its player" if room.seat is None else "Enter goes on, and Esc leaves"
        else:
            ui.text("Paused", (x, y - 20), 56, bold=True, align="centre")
            ui.spinner((x, y + 96))
            away = [seat.name for seat in room.seats if not (seat.connected or seat.stand_in)]
            words = f"Waiting for {listed(away) or 'the server'}"
        ui.text(words, (x, y + 50), 20, theme.DIM, align="centre", width=STAGE_BOX.w - 80)

    def _draw_deadline(self, ui: Ui, box: Box, match: Playing) -> None:
        ui.panel(box)
        left, mine = match.seconds_left, match.ask is not None
        if left is None or match.over:
            ui.text("Match over" if match.over else "", box.centre, 15, theme.DIM, align="centre")
            return
        timed, scene = match.seconds is not None, self._tracker.scene
        self._longest = max(self._longest, left)
        # A game that has a clock of its own also has its own ways of urging.
        hurry = mine and left < HURRY_SECONDS and (not timed or bool(scene and scene.plain))
        if hurry and self._ticked != math.ceil(left):
            self._ticked = math.ceil(left)
            self._feedback.play(_TICK)
        colour = theme.RED if hurry else theme.GREEN if mine else theme.DIM
        words = "A bot plays for you in" if hurry else "Your turn" if mine else "Waiting"
        if timed:
            words = "Time left" if match.waiting else "Going on in"
        ui.text(words, (box.x + 20, box.y + 20), 15, colour, bold=True)
        at = box.right - 20, box.y + 20
        figure = f"{math.ceil(left)} s" if left < 100 else duration(left)
        ui.text(figure, at, 15, colour, bold=True, align="right")
        bar = Box(box.x + 20, box.y + 36, box.w - 40, 6)
        ui.rect(bar, theme.RAISED, 3)
        ui.rect(bar._replace(w=bar.w * min(1, left / (match.seconds or self._longest))), colour, 3)


def _notes(room: RoomInfo, match: Playing) -> dict[int, str]:
    """A word on each seat that needs one."""
    if match.over:
        return {}
    notes = dict.fromkeys(match.waiting, "thinking")
    for index, seat in enumerate(room.seats):
        if seat.left or seat.stand_in:
            notes[index] = "left" if seat.left else "bot stands in"
        elif not seat.connected:
            notes[index] = "away"
        elif seat.helped:
            notes[index] = "thinking, bot helped" if index in notes else "bot helped"
    return notes
