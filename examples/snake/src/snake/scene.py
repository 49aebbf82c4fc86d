"""Snake, in a browser and in the pygame client."""

from snake.rules import WIDTH, Cell, Turn, View, Way
from twistedgames.api import STEPS_PER_SECOND
from twistedgames_clients.scene import STAGE, Box, Canvas, Scene, Stick, Tone, keys, theme

PITCH = STAGE.w / WIDTH
KEYS: dict[int, Way] = {
    keys.LEFT: "left",
    keys.UP: "up",
    keys.DOWN: "down",
    keys.RIGHT: "right",
}


def square(cell: Cell) -> Box:
    return Box(cell[0] * PITCH, cell[1] * PITCH, PITCH, PITCH).inset(1)


class SnakeScene(Scene[View]):
    help = "Steer with the arrows. The edges wrap round."
    touch_controls = (Stick(diagonals=False),)

    def draw(self, canvas: Canvas, view: View) -> None:
        steps = -view.clock if view.clock < 0 else view.length - view.clock
        seconds = str(-(-steps // STEPS_PER_SECOND))
        canvas.text(seconds, STAGE.centre, 160, theme.PANEL, bold=True, align="centre")
        for apple in view.apples:
            canvas.circle(square(apple).centre, PITCH * 0.4, theme.RED)
        for seat, snake in enumerate(view.snakes):
            for cell in snake.body:
                canvas.rect(square(cell), self.colour(seat), radius=6)
            if snake.body and seat == self.match.seat:
                canvas.rect(square(snake.body[0]), theme.WHITE, radius=6, line=3)

    def key(self, key: int, view: View) -> None:
        if key in KEYS:
            self.match.steer(Turn(KEYS[key]))

    def tally(self, seat: int, view: View) -> str:
        return str(view.snakes[seat].score)

    def changed(self, before: View, view: View) -> None:
        seat = self.match.seat
        if seat is not None and view.snakes[seat].score > before.snakes[seat].score:
            self.play(Tone(660, 60))
