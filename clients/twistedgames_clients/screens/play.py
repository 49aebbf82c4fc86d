"""A match: the game's scene, with the players, the clock and the chat beside it."""

import math

import pygame

from twistedgames.client import Client, Playing
from twistedgames.wire.replies import RoomInfo
from twistedgames.wire.requests import Leave
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.room_tracker import RoomTracker
from twistedgames_clients.screens import chat
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import Confirm
from twistedgames_clients.screens.players import STAGE_BOX, draw_players
from twistedgames_clients.sound import Tone
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import ARROWS, Controls
from twistedgames_clients.ui.widgets import Ui

HURRY_SECONDS = 5
_TICK = Tone(880, 40, volume=0.4)


class PlayScreen(OnlineScreen):
    has_chat = True

    def __init__(
        self, client: Client, tracker: RoomTracker, controls: Controls, feedback: Feedback
    ) -> None:
        super().__init__(client)
        self._tracker, self._controls, self._feedback = tracker, controls, feedback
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
        scene.draw(ui, STAGE_BOX, ui.controls.held if listening else ())
        if room.phase == "paused":
            self._draw_pause(ui, room)
        role = "Watching room" if match.seat is None else "Room"
        title, where = self.title(room.game), f"{role} {room.room}"
        rest = draw_players(ui, title, where, scene, _notes(room, match))
        if not match.realtime:
            self._draw_deadline(ui, rest._replace(h=54), match)
            rest = rest._replace(y=rest.y + 66, h=rest.h - 66)
        chat.draw_chat(ui, rest._replace(h=rest.h - 46), self.client, self._tracker, in_match=True)
        advice = scene.help if match.seat is not None else "You are watching. Esc leaves."
        ui.paragraph(advice, Box(rest.x + 4, rest.bottom - 38, rest.w - 8, 40), 13, theme.DIM)
        ui.button(Box(1128, 24, 80, 40), "Leave", self._leave, "quiet")

    def handle(self, event: pygame.event.Event, controls: Controls) -> None:
        scene = self._tracker.scene
        assert scene is not None
        if event.type != pygame.KEYDOWN:
            scene.handle(event)
            if event.type == pygame.MOUSEBUTTONDOWN:
                controls.focus = None
        elif scene.plain and event.key in ARROWS and (self.typing or not scene.match.realtime):
            controls.move(*ARROWS[event.key])
        elif event.key == pygame.K_t and not self.typing:
            controls.focus = chat.FIELD
        elif not self.typing:
            scene.handle(event)
            if event.key in ARROWS:
                controls.focus = None

    def escape(self) -> None:
        if self.typing:
            self._controls.focus = None
        else:
            self._leave()

    def _leave(self) -> None:
        match, leave = self.client.match, self.sender(Leave())
        if match is None or match.over or match.seat is None:
            leave()
        else:
            warning = "You will forfeit and come last. The match goes on while you decide."
            self.open(Confirm("Leave the match?", warning, "Forfeit", leave))

    def _draw_pause(self, ui: Ui, room: RoomInfo) -> None:
        x, y = STAGE_BOX.centre
        ui.faded(0.72).rect(STAGE_BOX, theme.NIGHT, 8)
        if (seconds := self._tracker.starts_in) is not None:
            count = max(1, math.ceil(seconds))
            ui.text(str(count), (x, y - 30), 110, bold=True, align="centre")
            words = "Get ready"
        else:
            ui.text("Paused", (x, y - 20), 56, bold=True, align="centre")
            ui.spinner((x, y + 96))
            away = [seat.name for seat in room.seats if not (seat.connected or seat.stand_in)]
            words = f"Waiting for {', '.join(away) or 'the server'}"
        ui.text(words, (x, y + 50), 20, theme.DIM, align="centre", width=STAGE_BOX.w - 80)

    def _draw_deadline(self, ui: Ui, box: Box, match: Playing) -> None:
        ui.panel(box)
        left, mine = match.seconds_left, match.ask is not None
        if left is None or match.over:
            ui.text("Match over" if match.over else "", box.centre, 15, theme.DIM, align="centre")
            return
        self._longest = max(self._longest, left)
        hurry = mine and left < HURRY_SECONDS
        if hurry and self._ticked != math.ceil(left):
            self._ticked = math.ceil(left)
            self._feedback.play(_TICK)
        colour = theme.RED if hurry else theme.GREEN if mine else theme.DIM
        words = "A bot plays for you in" if hurry else "Your turn" if mine else "Waiting"
        ui.text(words, (box.x + 20, box.y + 20), 15, colour, bold=True)
        at = box.right - 20, box.y + 20
        ui.text(f"{math.ceil(left)} s", at, 15, colour, bold=True, align="right")
        bar = Box(box.x + 20, box.y + 36, box.w - 40, 6)
        ui.rect(bar, theme.RAISED, 3)
        ui.rect(bar._replace(w=bar.w * left / self._longest), colour, 3)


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
    return notes
