"""How the bots of pong and bricks judge a ball."""

from twistedgames.games.court import FACES, LEFT, PADDLE_WIDTH, RIGHT, SUB, CourtView


def distance(view: CourtView, seat: int) -> int | None:
    """Pixels that the ball has to go to reach a seat's end; None unless it is on its way."""
    vy = view.velocity[1]
    if view.pause or (vy >= 0 if seat else vy <= 0):
        return None
    ahead = FACES[seat] // SUB - view.ball[1]
    return -ahead if seat else ahead


def landing(view: CourtView, seat: int) -> int:
    """The x at which a ball that is on its way will reach a seat's end."""
    vx, vy = view.velocity
    x, y = view.ball[0] * SUB + view.sub_x, view.ball[1] * SUB + view.sub_y
    # Fly straight through mirror images of the court, then fold them back.
    span = RIGHT - LEFT
    unfolded = (x + vx * (FACES[seat] - y) // vy - LEFT) % (2 * span)
    return (RIGHT - abs(unfolded - span)) // SUB


def guess(view: CourtView, seat: int, worst: int, salt: int) -> int:
    """The landing, misjudged by up to `worst` pixels either way.

    A bot has no memory, and a fresh random error at each call would shake its paddle. So the error
    is a hash of what stays the same for the whole of the ball's flight.
    """
    vx, vy = view.velocity
    x = landing(view, seat)
    flight = hash((abs(vx), vy, x // PADDLE_WIDTH, view.hits, salt))
    return x + (flight >> 16) % (2 * worst + 1) - worst
