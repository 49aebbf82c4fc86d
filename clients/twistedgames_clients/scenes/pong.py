"""Pong."""

from twistedgames.games.pong import PongView
from twistedgames_clients.scene import STAGE, Box, Canvas, theme
from twistedgames_clients.scenes.court import POINT, CourtScene, ball, paddle


class PongScene(CourtScene[PongView]):
    def setup(self) -> None:
        super().setup()
        self._scored: dict[int, float] = {}

    def changed(self, before: PongView, view: PongView) -> None:
        super().changed(before, view)
        for seat in (0, 1):
            if view.score[seat] > before.score[seat]:
                self._scored[seat] = self.now
                goal = self.place((before.ball[0], STAGE.h * seat))
                self.sparks.burst(self.now, goal, self.colour(seat), 130)
                self.play(POINT)

    def draw(self, canvas: Canvas, view: PongView) -> None:
        for x in range(10, 800, 40):
            canvas.rect(Box(x, 298, 20, 4), theme.EDGE, 2)
        opening = view.pause and not any(view.score)
        for seat in (0, 1):
            self._draw_score(canvas, seat, view.score[seat])
        self.draw_play(canvas, view)
        if opening:
            self.count_down(canvas, view.pause, 400)

    def tally(self, seat: int, view: PongView) -> str:
        return str(view.score[seat])

    def _draw_score(self, canvas: Canvas, seat: int, score: int) -> None:
        x, y = self.place((90, 225 if seat else 375))
        fresh = 1 - theme.ease((self.now - self._scored.get(seat, -9)) / 1.2)
        colour = self.colour(seat)
        if fresh:
            canvas.faded(0.35 * fresh).glow(Box.around((x, y), 300, 300), colour)
        canvas.faded(0.55 + fresh).text(str(score), (x, y), 104, colour, bold=True, align="centre")
        caption, name = (x, y + (62 if y > STAGE.cy else -62)), self.match.names[seat]
        canvas.faded(0.7).text(name, caption, 17, colour, align="centre", width=170)

    @classmethod
    def poster(cls, canvas: Canvas) -> bool:
        for x in range(8, 200, 16):
            canvas.rect(Box(x, 59, 8, 2), theme.EDGE, 1)
        small = canvas.at((0, 0), 0.5)
        paddle(small, (150, 40), theme.ORANGE)
        paddle(small, (250, 200), theme.BLUE)
        ball(small, [(250 - 7 * step, 180 - 10 * step) for step in range(9)], theme.BLUE)
        return True
