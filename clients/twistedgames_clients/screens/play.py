"""A match: the game's scene, with the players, the clock and the chat beside it."""

import math
from typing import TYPE_CHECKING

import pygame

from twistedgames.client import Playing
from twistedgames.wire.replies import RoomInfo
from twistedgames.wire.requests import Leave
from twistedgames_clients.screens import chat
from twistedgames_clients.screens.base import SIDEBAR, VisitScreen
from twistedgames_clients.screens.dialogs import Confirm
from twistedgames_clients.screens.players import STAGE_BOX, draw_players
from twistedgames_clients.sound import Tone
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import ARROWS
from twistedgames_clients.ui.widgets import Ui

if TYPE_CHECKING:
    from twistedgames_clients.app import App

HURRY_SECONDS = 5
_TICK = Tone(880, 40, volume=0.4)


class PlayScreen(VisitScreen):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self._longest = 1.0
        self._ticked = 0

    @property
    def typing(self) -> bool:
        return self.app.controls.editor is not None

    def draw(self, ui: Ui) -> None:
        room, match, stage = self.client.room, self.client.match, self.visit.stage
        assert room is not None and match is not None and stage is not None
        listening = self.app.deck.top is self and not ui.controls.was_typing
        if listening and not ui.controls.by_keyboard:
            # A button that was clicked must not take the game's Enter.
            ui.controls.focus = None
        stage.draw(ui, STAGE_BOX, self.app.held if listening else ())
        if room.phase == "paused":
            self._draw_pause(ui, room)
        ui.canvas.text(self.visit.title(room.game), (SIDEBAR.x, 34), 22, bold=True, width=170)
        role = "Watching room" if match.seat is None else "Room"
        ui.canvas.text(f"{role} {room.room}", (SIDEBAR.x, 58), 13, theme.DIM, width=170)
        rest = draw_players(ui, SIDEBAR._replace(y=78, h=618), stage, _notes(room, match))
        if not match.realtime:
            self._draw_deadline(ui, rest._replace(h=54), match)
            rest = rest._replace(y=rest.y + 66, h=rest.h - 66)
        chat.draw_chat(ui, rest._replace(h=rest.h - 46), self.visit, in_match=True)
        advice = stage.help if match.seat is not None else "You are watching. Esc leaves."
        ui.canvas.paragraph(
            advice, Box(rest.x + 4, rest.bottom - 38, rest.w - 8, 40), 13, theme.DIM
        )
        ui.button(Box(1128, 24, 80, 40), "Leave", self._leave, "quiet")

    def handle(self, event: pygame.event.Event) -> None:
        controls, stage = self.app.controls, self.visit.stage
        assert stage is not None
        if event.type != pygame.KEYDOWN:
            stage.handle(event)
            if event.type == pygame.MOUSEBUTTONDOWN:
                controls.focus = None
        elif stage.plain and event.key in ARROWS and (self.typing or not stage.match.realtime):
            super().handle(event)
        elif event.key == pygame.K_t and not self.typing:
            controls.focus = chat.FIELD
        elif not self.typing:
            stage.handle(event)
            if event.key in ARROWS:
                controls.focus = None

    def escape(self) -> None:
        if self.typing:
            self.app.controls.focus = None
        else:
            self._leave()

    def _leave(self) -> None:
        match, leave = self.client.match, self.visit.sender(Leave())
        if match is None or match.over or match.seat is None:
            leave()
        else:
            warning = "You will forfeit and come last. The match goes on while you decide."
            self.app.deck.open(Confirm(self.app, "Leave the match?", warning, "Forfeit", leave))

    def _draw_pause(self, ui: Ui, room: RoomInfo) -> None:
        canvas, (x, y) = ui.canvas, STAGE_BOX.centre
        canvas.faded(0.72).rect(STAGE_BOX, theme.NIGHT, 8)
        if (seconds := self.visit.starts_in) is not None:
            canvas.text(
                str(max(1, math.ceil(seconds))), (x, y - 30), 110, bold=True, align="centre"
            )
            words = "Get ready"
        else:
            canvas.text("Paused", (x, y - 20), 56, bold=True, align="centre")
            ui.spinner((x, y + 96))
            away = [seat.name for seat in room.seats if not (seat.connected or seat.stand_in)]
            words = f"Waiting for {', '.join(away) or 'the server'}"
        canvas.text(words, (x, y + 50), 20, theme.DIM, align="centre", width=STAGE_BOX.w - 80)

    def _draw_deadline(self, ui: Ui, box: Box, match: Playing) -> None:
        ui.panel(box)
        left, mine = match.seconds_left, match.ask is not None
        if left is None or match.over:
            ui.canvas.text(
                "Match over" if match.over else "", box.centre, 15, theme.DIM, align="centre"
            )
            return
        self._longest = max(self._longest, left)
        hurry = mine and left < HURRY_SECONDS
        if hurry and self._ticked != math.ceil(left):
            self._ticked = math.ceil(left)
            self.app.speaker.play(_TICK)
        colour = theme.RED if hurry else theme.GREEN if mine else theme.DIM
        words = "A bot plays for you in" if hurry else "Your turn" if mine else "Waiting"
        ui.canvas.text(words, (box.x + 20, box.y + 20), 15, colour, bold=True)
        ui.canvas.text(
            f"{math.ceil(left)} s",
            (box.right - 20, box.y + 20),
            15,
            colour,
            bold=True,
            align="right",
        )
        bar = Box(box.x + 20, box.y + 36, box.w - 40, 6)
        ui.canvas.rect(bar, theme.RAISED, 3)
        ui.canvas.rect(bar._replace(w=bar.w * left / self._longest), colour, 3)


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
