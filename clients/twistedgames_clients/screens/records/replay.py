"""Watching a recorded match."""

import math

import pygame

from twistedgames.replay_file import Recording
from twistedgames.wire.options import describe_game
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.playback import Playback
from twistedgames_clients.scene_runner import SceneCatalog, SceneRunner
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.screens.match.players import STAGE_BOX, PlayersPanel
from twistedgames_clients.screens.match.results import verdict
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Control, Controls, Scroll
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import duration

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)
SKIP_SECONDS = 5
# After a stall, go on from where it was.
_LONGEST_FRAME = 0.25


class ReplayScreen(Screen):
    focus = "position"

    def __init__(self, recording: Recording, scenes: SceneCatalog, feedback: Feedback) -> None:
        self._scenes, self._feedback = scenes, feedback
        self.playback = Playback(recording)
        self.paused = False
        self.speed: float = 1
        self._recording = recording
        self._game = describe_game(recording.game)
        self._players = PlayersPanel(self._game.title, None)
        self._story = Scroll(sign=-1)
        self._last_frame = math.inf
        self._scene_time = 0.0
        self._scene = self._new_scene()

    def draw(self, ui: Ui) -> None:
        self._run(ui.now)
        self._scene.draw(Ui.over(ui, ui.controls, self._scene_time), STAGE_BOX, ())
        record = self._recording.record
        subtitle = f"Replay of match {record.match}"
        rest = self._players.draw(ui, subtitle, self._scene, self.playback.teams, {})
        self._draw_story(ui, rest._replace(h=rest.h - 212))
        self._draw_controls(ui, Box(rest.x, rest.bottom - 200, rest.w, 200))
        self.toast_area = rest
        ui.button(Box(1128, 24, 80, 40), "Close", self.escape, "quiet")
        if self.playback.ended and not self._scene.busy:
            together = self._recording.game.cooperative
            words, _ = verdict(record.results, self._scene, together=together)
            box = Box.around((STAGE_BOX.cx, STAGE_BOX.bottom - 70), 460, 60)
            ui.rect(box, theme.RAISED, 30)
            ui.text(words, box.centre, 24, theme.GOLD, bold=True, align="centre", width=420)

    def handle(self, event: pygame.event.Event, controls: Controls) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if key in (pygame.K_UP, pygame.K_DOWN):
            self._change_speed(1 if key == pygame.K_UP else -1)
        elif key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._skip(1 if key == pygame.K_RIGHT else -1)
        elif key in (pygame.K_HOME, pygame.K_END):
            self._drag(key == pygame.K_END)
        elif key == pygame.K_s:
            self._change_seat(1)

    def _run(self, now: float) -> None:
        passed, self._last_frame = theme.clamp(now - self._last_frame, 0, _LONGEST_FRAME), now
        if self.paused:
            return
        self._scene_time += passed * self.speed
        waits = self._scene.busy and not self.playback.realtime
        for _ in self.playback.run(0 if waits else passed * self.speed):
            self._scene.observe(self._scene_time)

    def _draw_story(self, ui: Ui, box: Box) -> None:
        inside = ui.panel(box).inset(0, -8)
        lines = [line for told in self.playback.told for line in ui.wrap(told, inside.w, 14)]
        for row, line in ui.rows(inside, self._story, lines, 21, 0):
            ui.text(line, (row.x, row.cy), 14, theme.DIM)

    def _draw_controls(self, ui: Ui, box: Box) -> None:
        inside, playback = ui.panel(box), self.playback
        bar = Box(inside.x, inside.y - 4, inside.w, 26)
        rect = ui.pixels(bar)
        ui.offer(bar, Control("position", rect, self._toggle, self._skip, self._drag, repeats=True))
        played = bar.w * playback.step / max(1, playback.steps)
        ui.rect(bar.inset(0, 10), theme.RAISED, 3)
        ui.rect(bar.inset(0, 10)._replace(w=played), theme.BLUE, 3)
        ui.circle((bar.x + played, bar.cy), 8, theme.WHITE)
        here, end = (
            duration(step / playback.rate) if playback.rate else f"Step {step}"
            for step in (playback.step, playback.steps)
        )
        ui.text(here, (bar.x, bar.bottom + 10), 13, theme.DIM)
        ui.text(end, (bar.right, bar.bottom + 10), 13, theme.DIM, align="right")
        play, speed = Box(inside.x, inside.y + 50, inside.w, 38).columns(2, 8)
        label = "Again" if playback.ended else "Play" if self.paused else "Pause"
        ui.button(play, label, self._toggle, "primary", name="pause")
        ui.stepper(speed, "speed", f"{self.speed:g}×", self._change_speed)
        seat = "Spectator" if playback.seat is None else f"As {playback.names[playback.seat]}"
        ui.stepper(Box(inside.x, inside.y + 96, inside.w, 38), "seat", seat, self._change_seat)
        keys = "Space pauses, arrows seek and set the speed"
        ui.text(keys, (inside.cx, inside.bottom - 4), 12, theme.DIM, align="centre", width=inside.w)

    def _toggle(self) -> None:
        if self.playback.ended:
            self._seek(0)
            self.paused = False
        else:
            self.paused = not self.paused

    def _skip(self, steps: int) -> None:
        stride = SKIP_SECONDS * self.playback.rate if self.playback.rate else 1
        self._seek(self.playback.step + steps * stride)

    def _drag(self, share: float) -> None:
        self._seek(round(share * self.playback.steps))

    def _seek(self, step: int) -> None:
        self.playback.seek(step)
        self._scene = self._new_scene()

    def _change_speed(self, step: int) -> None:
        self.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + step))]

    def _change_seat(self, step: int) -> None:
        seats = [None, *(seat for seat, name in enumerate(self.playback.names) if name)]
        self.playback.chosen_seat = seats[(seats.index(self.playback.seat) + step) % len(seats)]
        self._scene = self._new_scene()

    def _new_scene(self) -> SceneRunner:
        """After a jump a scene starts afresh, or it would animate all that lay between."""
        scene = self._scenes.find(self._game.name)
        return SceneRunner(self.playback, self._game, scene, self._feedback)
