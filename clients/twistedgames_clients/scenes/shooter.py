"""The shooter."""

import math
from random import Random

from twistedgames.games.shooter.sky import PLANE_Y, SIZE, WAVE_STEPS, ShooterView
from twistedgames_clients.scene import STAGE, Box, Canvas, Colour, Point, Tone, theme
from twistedgames_clients.scenes.effects import hearts
from twistedgames_clients.scenes.steering import SteeringScene

HIT = Tone(420, 110, 120, volume=0.7)
LANDING = Tone(150, 300, 70)
WAVE = Tone(520, 260, 1040, volume=0.6)

GROUND = 584
_PLANE_COLOURS = (theme.BLUE, theme.ORANGE, theme.VIOLET, theme.GOLD)
_chance = Random(1).random
_STARS = [(_chance() * STAGE.w, _chance() * GROUND, 0.25 + _chance() * 0.75) for _ in range(56)]
_HILLS = [(x, -8 - 26 * _chance()) for x in range(0, 801, 50)] + [(800, 20), (0, 20)]
# One side of a plane. The third number is height, which shows when it banks.
_WING = ((3, -10, 0), (31, 10, 2), (31, 16, 2), (3, 10, 0))
_TAIL = ((2, 14, 0), (13, 24, 0), (13, 27, 0), (2, 24, 0))
_BODY = ((0, -30, 0), (4, -20, 2), (6, 4, 2), (3, 25, 0))
_CANOPY = ((0, -17, 7), (2.6, -10, 7), (2.6, -3, 7), (0, 0, 7))
_ENEMY = ((0, 17), (7, 5), (17, 9), (19, -11), (8, -5), (0, -12))


class ShooterScene(SteeringScene[ShooterView]):
    help = "Fly with Left and Right, A and D, or the mouse. Your plane fires by itself."
    span = SIZE
    margin = 34

    def setup(self) -> None:
        super().setup()
        self._landed = -9.0

    def changed(self, before: ShooterView, view: ShooterView) -> None:
        for was, (count, x, y) in zip(before.blasts, view.blasts, strict=True):
            if count > was[0]:
                colour, reach = (theme.ORANGE, 56) if y else (theme.RED, 130)
                self.sparks.burst(self.now, self._place((x, y)), colour, reach)
                self.play(HIT if y else LANDING)
                self._landed = self._landed if y else self.now
        if view.wave > before.wave:
            self.play(WAVE)

    def draw(self, canvas: Canvas, view: ShooterView) -> None:
        self.steer(view.planes)
        self._draw_sky(canvas)
        for bullet in (at for slots in view.bullets for at in slots if at):
            _bullet(canvas, self._place(bullet))
        for enemy in filter(None, view.enemies):
            _enemy(canvas, self._place(enemy))
        # The player's own plane is drawn last, so that no other hides it.
        for seat in sorted(range(len(view.planes)), key=lambda seat: seat == self.match.seat):
            x, y = self._place((view.planes[seat], PLANE_Y))
            _plane(canvas, (x, y), view.banks[seat], self.colour(seat), self.now)
            if len(view.planes) > 1:
                name = "You" if seat == self.match.seat else self.match.names[seat]
                canvas.text(name, (x, y + 58), 12, self.colour(seat), align="centre", width=90)
        self.sparks.draw(canvas, self.now)
        self._draw_figures(canvas, view)

    def colour(self, seat: int) -> Colour:
        return _PLANE_COLOURS[seat % len(_PLANE_COLOURS)]

    def tally(self, seat: int, view: ShooterView) -> str:
        return str(view.kills[seat])

    def _place(self, at: Point) -> Point:
        x = self.margin + at[0] / SIZE * (STAGE.w - 2 * self.margin)
        return x, GROUND - at[1] / SIZE * (GROUND + 16)

    def _draw_sky(self, canvas: Canvas) -> None:
        canvas.gradient(STAGE, (10, 10, 28), (44, 32, 78))
        for x, y, near in _STARS:
            at = x, (y + self.now * 46 * near) % GROUND
            canvas.circle(at, 1.3 * near, theme.mix(theme.RAISED, theme.TEXT, 0.7 * near))
        if (alarm := 1 - (self.now - self._landed) / 0.7) > 0:
            canvas.faded(0.5 * alarm).glow(Box.around((STAGE.cx, GROUND), 1400, 260), theme.RED)
        canvas.shape((0, GROUND), _HILLS, (18, 16, 40))

    def _draw_figures(self, canvas: Canvas, view: ShooterView) -> None:
        width = canvas.text(f"{view.score:,}", (24, 28), 26, bold=True)
        canvas.text("POINTS", (32 + width, 32), 12, theme.DIM, bold=True)
        canvas.text(f"WAVE {view.wave}", (STAGE.cx, 22), 13, theme.DIM, bold=True, align="centre")
        into = view.clock % WAVE_STEPS
        canvas.rect(Box(340, 36, 120, 4), theme.EDGE, 2)
        canvas.rect(Box(340, 36, 120 * into / WAVE_STEPS, 4), theme.GOLD, 2)
        hearts(canvas, (778, 28), view.lives)
        if view.pause:
            self.count_down(canvas, view.pause, 260)
        elif into < 90:
            banner = canvas.faded(min(into, 90 - into) / 20)
            banner.text(f"Wave {view.wave}", (STAGE.cx, 240), 52, bold=True, align="centre")

    @classmethod
    def poster(cls, canvas: Canvas) -> bool:
        for x, y, near in _STARS[:30]:
            canvas.faded(0.6 * near).circle((6 + x * 0.235, 6 + y * 0.185), 1, theme.TEXT)
        small = canvas.at((8, 2), 0.62)
        for at in ((56, 50), (156, 24), (246, 70)):
            _enemy(small, at)
        for at in ((154, 56), (150, 80)):
            _bullet(small, at)
        _plane(small, (144, 126), 25, theme.BLUE, 0)
        return True


def _plane(canvas: Canvas, at: Point, bank: int, colour: Colour, now: float) -> None:
    exhaust = at[0] - bank / 5, at[1] + 32
    canvas.faded(0.85 + 0.15 * math.sin(now * 40)).glow(Box.around(exhaust, 26, 54), theme.ORANGE)
    canvas.stamp(Box.around(at, 70, 70), _airframe, bank // 2 * 2, colour)


def _airframe(canvas: Canvas, bank: int, colour: Colour) -> None:
    at, roll, yaw = (0, 0), math.radians(bank * 1.4), math.radians(bank * 0.35)

    def seen(side: int, outline: tuple[tuple[float, float, float], ...]) -> list[Point]:
        rolled = ((side * x * math.cos(roll) + z * math.sin(roll), y) for x, y, z in outline)
        cos, sin = math.cos(yaw), math.sin(yaw)
        return [(x * cos - y * sin, x * sin + y * cos) for x, y in rolled]

    for side in (-1, 1):
        # The wing that dips is in shadow.
        shade = theme.mix(colour, theme.NIGHT, 0.25 + side * bank / 160)
        canvas.shape(at, seen(side, _WING), shade)
        canvas.shape(at, seen(side, _TAIL), shade)
    canvas.shape(at, seen(1, _BODY) + seen(-1, _BODY)[::-1], theme.mix(colour, theme.WHITE, 0.35))
    canvas.shape(at, seen(1, _CANOPY) + seen(-1, _CANOPY)[::-1], theme.PANEL)


def _enemy(canvas: Canvas, at: Point) -> None:
    canvas.glow(Box.around(at, 84, 84), (76, 30, 38))
    canvas.shape(at, [*_ENEMY, *((-x, y) for x, y in reversed(_ENEMY))], (240, 66, 88))
    canvas.circle((at[0], at[1] + 1), 3.5, theme.GOLD)


def _bullet(canvas: Canvas, at: Point) -> None:
    canvas.glow(Box.around(at, 26, 42), (50, 102, 72))
    canvas.rect(Box.around(at, 4, 14), (150, 255, 180), 2)
