"""Bricks."""

from twistedgames.games.bricks import BRICK_HEIGHT, BRICK_WIDTH, LIVES, BricksView, corner
from twistedgames_clients.scene import STAGE, Box, Canvas, Colour, Tone, theme
from twistedgames_clients.scenes.court import POINT, CourtScene, ball, paddle
from twistedgames_clients.scenes.effects import hearts

RAINBOW = (theme.RED, theme.ORANGE, theme.GOLD, theme.GREEN, theme.BLUE, theme.VIOLET)


class BricksScene(CourtScene[BricksView]):
    def changed(self, before: BricksView, view: BricksView) -> None:
        super().changed(before, view)
        if view.bricks != before.bricks:
            for row, column in set(before.standing()) - set(view.standing()):
                self.sparks.burst(self.now, _box(row, column).centre, RAINBOW[row], 56)
                self.play(Tone(1000 - 70 * row, 60))
        if view.lives < before.lives:
            self.sparks.burst(self.now, (before.ball[0], STAGE.h), theme.RED, 130)
            self.play(POINT)

    def draw(self, canvas: Canvas, view: BricksView) -> None:
        width = canvas.text(str(view.score), (30, 26), 26, bold=True)
        canvas.text("POINTS", (38 + width, 30), 12, theme.DIM, bold=True)
        hearts(canvas, (775, 26), view.lives)
        for row, column in view.standing():
            _brick(canvas, _box(row, column), RAINBOW[row])
        self.draw_play(canvas, view)
        if view.pause and view.lives == LIVES:
            self.count_down(canvas, view.pause, 400)

    def won(self, view: BricksView) -> bool:
        return not any(view.bricks)

    def tally(self, seat: int, view: BricksView) -> str:
        return str(view.score)

    @classmethod
    def poster(cls, canvas: Canvas) -> bool:
        small = canvas.at((0, 0), 0.5)
        for row, bricks in enumerate(("#####", "#####", "###.#", "#...#")):
            for column, brick in enumerate(bricks):
                if brick == "#":
                    _brick(small, Box(15 + 75 * column, 18 + 25 * row, 70, 20), RAINBOW[row])
        paddle(small, (160, 214), theme.BLUE)
        ball(small, [(170 + 7 * step, 196 - 9 * step) for step in range(9)], theme.BLUE)
        return True


def _box(row: int, column: int) -> Box:
    return Box(*corner(row, column), BRICK_WIDTH, BRICK_HEIGHT)


def _brick(canvas: Canvas, box: Box, colour: Colour) -> None:
    canvas.stamp(box, _draw_brick, colour)


def _draw_brick(canvas: Canvas, colour: Colour) -> None:
    box = Box.around((0, 0), BRICK_WIDTH, BRICK_HEIGHT)
    canvas.rect(box, theme.mix(colour, theme.NIGHT, 0.3), 6)
    canvas.rect(box._replace(h=box.h - 4), colour, 6)
