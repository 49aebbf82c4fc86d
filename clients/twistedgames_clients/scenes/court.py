"""The ball and paddles of pong and bricks."""

from collections import deque
from typing import TypeVar

from twistedgames.games import court
from twistedgames.games.court import CourtView
from twistedgames_clients.scene import Box, Canvas, Colour, Point, Tone, theme
from twistedgames_clients.scenes.steering import SteeringScene

View = TypeVar("View", bound=CourtView)

PADDLE = Tone(500, 60)
WALL = Tone(300, 50)
POINT = Tone(150, 300)
TRAIL = 8


class CourtScene(SteeringScene[View]):
    span = court.WIDTH

    def setup(self) -> None:
        super().setup()
        self._trail: deque[Point] = deque(maxlen=TRAIL + 1)
        self._struck: dict[int, float] = {}
        self._tint = theme.WHITE

    def place(self, at: Point) -> Point:
        """Each player sees their own end at the bottom."""
        return (at[0], court.HEIGHT - at[1]) if self.match.seat == 1 else at

    def changed(self, before: View, view: View) -> None:
        if view.hits != before.hits:
            seat = int(view.ball[1] < court.CENTRE[1]) % len(view.paddles)
            self._struck[seat], self._tint = self.now, self.colour(seat)
            self.sparks.burst(self.now, self.place(view.ball), self._tint, 36)
            self.play(PADDLE)
        elif view.walls != before.walls:
            self.play(WALL)
        if view.pause:
            self._trail.clear()
            self._tint = theme.WHITE
        elif view.ball != before.ball:
            self._trail.append(self.place(view.ball))

    def draw_play(self, canvas: Canvas, view: View) -> None:
        self.steer(view.paddles)
        for seat, x in enumerate(view.paddles):
            centre = self.place((x, court.PADDLE_TOPS[seat] + court.PADDLE_HEIGHT / 2))
            struck = self.now - self._struck.get(seat, -1) < 0.1
            paddle(canvas, centre, theme.mix(self.colour(seat), theme.WHITE, 0.6 * struck))
        ball(canvas, [*self._trail] or [self.place(view.ball)], self._tint)
        self.sparks.draw(canvas, self.now)


def paddle(canvas: Canvas, centre: Point, colour: Colour) -> None:
    box = Box.around(centre, court.PADDLE_WIDTH, court.PADDLE_HEIGHT)
    canvas.faded(0.4).glow(box.inset(-70, -36), colour)
    canvas.rect(box, colour, 7)
    canvas.rect(Box(box.x + 8, box.y + 3, box.w - 16, 3), theme.mix(colour, theme.WHITE, 0.5), 1.5)


def ball(canvas: Canvas, path: list[Point], tint: Colour) -> None:
    """The ball at the end of its path, with the rest as its trail."""
    *trail, here = path
    for age, at in enumerate(reversed(trail), 1):
        left = 1 - age / (TRAIL + 1)
        canvas.faded(0.45 * left).circle(at, court.RADIUS * (0.35 + 0.6 * left), tint)
    canvas.faded(0.6).glow(Box.around(here, 84, 84), tint)
    canvas.circle(here, court.RADIUS, theme.WHITE)
