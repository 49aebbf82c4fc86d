"""The arena from above."""

import math

from lasertag.arena import BODY, PILLAR, PILLARS, Spot, beam
from lasertag.rules import BATTERY, SHIELDS, SHOT, Fire, Run, Runner, View, Way, rivals
from twistedgames.api import STEPS_PER_SECOND
from twistedgames_clients.scene import (
    STAGE,
    Box,
    Canvas,
    Colour,
    Point,
    Scene,
    Stick,
    Tone,
    keys,
    theme,
)

TEAMS = theme.BLUE, theme.ORANGE
LEFT, RIGHT = {keys.A, keys.LEFT}, {keys.D, keys.RIGHT}
UP, DOWN = {keys.W, keys.UP}, {keys.S, keys.DOWN}
FADE_SECONDS = 0.25


class LaserTagScene(Scene[View]):
    help = "Run with W, A, S and D, or the arrows. Click or tap where you want to fire."
    touch_controls = (Stick(),)

    def setup(self) -> None:
        self.aim: Spot = 400, 300
        self.beams: dict[int, tuple[float, Spot, Spot]] = {}
        self.struck: dict[int, tuple[float, Spot]] = {}

    def point(self, at: Point, view: View) -> None:
        self.aim = round(theme.clamp(at[0], 0, STAGE.w)), round(theme.clamp(at[1], 0, STAGE.h))

    def click(self, at: Point, view: View) -> None:
        self.point(at, view)
        if (seat := self.match.seat) is None:
            return
        self.match.command(Fire(*self.aim))
        if not (me := view.runners[seat]).out and me.battery >= SHOT:
            self.beams[seat] = self.now, me.at, beam(me.at, self.aim, rivals(view, me.team))[0]
            self.play(Tone(1200, 90, 500, volume=0.5))

    def changed(self, before: View, view: View) -> None:
        for seat, (was, runner) in enumerate(zip(before.runners, view.runners, strict=True)):
            # The player's own beam was drawn as they clicked.
            if runner.tally.shots > was.tally.shots and seat != self.match.seat:
                self.beams[seat] = self.now, runner.at, runner.beam
                self.play(Tone(800, 70, 400, volume=0.25))
            if runner.shields != was.shields:
                self.struck[seat] = self.now, was.at
                self.play(Tone(180, 300 if runner.out else 80, 90))

    def colour(self, seat: int) -> Colour:
        return TEAMS[self.match.view.runners[seat].team]

    def tally(self, seat: int, view: View) -> str:
        return str(view.runners[seat].tags)

    def draw(self, canvas: Canvas, view: View) -> None:
        self.match.steer(Run(self.axis(LEFT, RIGHT), self.axis(UP, DOWN)))
        for team, colour in enumerate(TEAMS):
            canvas.faded(0.25).glow(Box.around((team * STAGE.w, STAGE.cy), 300, 420), colour)
            at = STAGE.cx + (90 if team else -90), 34
            canvas.text(str(view.points[team]), at, 40, colour, bold=True, align="centre")
        minutes, seconds = divmod(view.seconds_left, 60)
        canvas.text(f"{minutes}:{seconds:02}", (STAGE.cx, 34), 22, theme.DIM, align="centre")
        for pillar in PILLARS:
            canvas.circle(pillar, PILLAR, theme.RAISED)
            canvas.circle(pillar, PILLAR, theme.EDGE, line=3)
        self.draw_shots(canvas)
        for seat, runner in enumerate(view.runners):
            self.draw_runner(canvas.faded(0.35 if runner.out else 1), seat, runner)
        if self.match.seat is not None:
            self.draw_own(canvas, view.runners[self.match.seat])

    def axis(self, less: set[int], more: set[int]) -> Way:
        """Of two opposite keys, the later wins."""
        key = next((key for key in reversed(self.held) if key in less | more), None)
        return 0 if key is None else 1 if key in more else -1

    def draw_shots(self, canvas: Canvas) -> None:
        for seat, (fired, start, end) in self.beams.items():
            if (left := 1 - (self.now - fired) / FADE_SECONDS) > 0:
                canvas.faded(left).line(start, end, self.colour(seat), 5)
        for hit, at in self.struck.values():
            if (left := 1 - (self.now - hit) / FADE_SECONDS) > 0:
                canvas.faded(left).glow(Box.around(at, 110, 110), theme.WHITE)

    def draw_runner(self, canvas: Canvas, seat: int, runner: Runner) -> None:
        (x, y), mine = runner.at, seat == self.match.seat
        aim = self.aim if mine else runner.beam
        angle = math.atan2(aim[1] - y, aim[0] - x)
        for reach in (BODY, BODY + 4):
            canvas.circle((x + reach * math.cos(angle), y + reach * math.sin(angle)), 4, theme.TEXT)
        canvas.circle((x, y), BODY, TEAMS[runner.team])
        if mine:
            canvas.circle((x, y), BODY, theme.WHITE, line=3)
        for index, box in enumerate(Box.around((x, y - 25), 32, 4).columns(SHIELDS, 2)):
            canvas.rect(box, theme.GREEN if index < runner.shields else theme.EDGE)
        canvas.text(self.match.names[seat], (x, y + 28), 12, align="centre", width=90)

    def draw_own(self, canvas: Canvas, me: Runner) -> None:
        canvas.circle(self.aim, 9, theme.WHITE, line=2)
        for index, box in enumerate(Box(16, 574, 120, 10).columns(BATTERY // SHOT, 4)):
            canvas.rect(box, theme.GOLD if index < me.battery // SHOT else theme.EDGE, 3)
        tally = me.tally
        record = f"{tally.wins} of {tally.matches} won, {tally.tags} tagged"
        record += f", {tally.hits / tally.shots:.0%} on target" if tally.shots else ""
        canvas.text(f"Your record: {record}", (784, 579), 14, theme.DIM, align="right")
        if me.out:
            count = str(math.ceil(me.out / STEPS_PER_SECOND))
            canvas.text(count, STAGE.centre, 90, bold=True, align="centre")

    @classmethod
    def poster(cls, canvas: Canvas) -> bool:
        canvas.circle((96, 30), 20, theme.RAISED)
        canvas.shape((40, 88), ((0, 0), (120, -36)), TEAMS[0], line=3)
        for at, colour in zip(((40, 88), (160, 52)), TEAMS, strict=True):
            canvas.circle(at, 13, colour)
        return True
