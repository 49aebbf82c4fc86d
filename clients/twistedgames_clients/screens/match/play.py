"""A match: the game's scene, with the players, the clock and the chat beside it."""

import math
from collections.abc import Sequence

import pygame

from twistedgames.client import Client, Playing
from twistedgames.wire.replies import RoomInfo
from twistedgames.wire.requests import Leave
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.room_tracker import RoomTracker
from twistedgames_clients.scene import Tone
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import Confirm, confirm_leave_room
from twistedgames_clients.screens.match.players import STAGE_BOX, PlayersPanel
from twistedgames_clients.screens.room import chat
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Controls
from twistedgames_clients.ui.keyboard import ARROWS
from twistedgames_clients.ui.page import watching_badge
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import listed

HURRY_SECONDS = 5
_TICK = Tone(880, 40, volume=0.4)


class PlayScreen(OnlineScreen):
    def __init__(
        self,
        client: Client,
        tracker: RoomTracker,
        controls: Controls,
        held: Sequence[int],
        feedback: Feedback,
    ) -> None:
        super().__init__(client)
        self._tracker, self._controls, self._feedback = tracker, controls, feedback
        assert client.room is not None
        self._players = PlayersPanel(self.title(client.room.game), client.room.seat)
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
        rest = self._players.draw(ui, f"Room {room.room}", scene, _notes(room, match))
        if not match.realtime:
            self._draw_deadline(ui, rest._replace(h=54), match)
            rest = rest._replace(y=rest.y + 66, h=rest.h - 66)
        chat.draw_chat(ui, rest._replace(h=rest.h - 46), self.client, self._tracker, in_match=True)
        self.toast_area, self.takes_every_click = rest._replace(h=rest.h - 104), match.realtime
        footer = Box(rest.x + 4, rest.bottom - 38, rest.w - 8, 56)
        if match.seat is None:
            watching_badge(ui, (footer.right, footer.y + 20))
        else:
            ui.paragraph(scene.help, footer, 13, theme.DIM)
        ui.button(
            Box(1128, 24, 80, 40),
            "Leave",
            self._leave if self._forfeits else self.sender(Leave()),
            "quiet",
        )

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
            controls.start_typing(chat.FIELD)
        elif not self.typing:
            scene.handle(event)
            if event.key in ARROWS:
                controls.focus = None

    def escape(self) -> None:
        if self.typing:
            self._controls.focus = None
        else:
            self._leave()

    @property
    def _forfeits(self) -> bool:
        match = self.client.match
        return match is not None and not match.over and match.seat is not None

    def _leave(self) -> None:
        leave = self.sender(Leave())
        if self._forfeits:
            warning = "You will forfeit and come last. The match goes on while you decide."
            self.open(Confirm("Leave the match?", warning, "Forfeit", leave))
        else:
            self.open(confirm_leave_room(leave))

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
            words = f"Waiting for {listed(away) or 'the server'}"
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
        elif seat.helped:
            notes[index] = "thinking, bot helped" if index in notes else "bot helped"
    return notes
