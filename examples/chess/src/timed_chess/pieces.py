"""The pieces as outlines, since not every font has them. Each fits a square of 64."""

from twistedgames_clients.scene import Canvas, Colour, Point

IVORY: Colour = (250, 246, 235)
EBONY: Colour = (38, 36, 52)


def _mirrored(*half: Point) -> tuple[Point, ...]:
    right = (*half, (17, 20), (17, 25))
    return (*right, *((-x, y) for x, y in reversed(right)))


# fmt: off
OUTLINES = {
    "p": _mirrored((3, -17), (7, -14), (8, -9), (5, -4), (10, 0), (4, 2), (6, 12), (12, 18)),
    "r": _mirrored((3, -21), (3, -16), (8, -16), (8, -21), (15, -21), (15, -11), (10, -7),
                   (10, 12), (14, 17)),
    "b": _mirrored((2, -27), (4, -24), (2, -20), (9, -12), (11, -5), (7, 3), (11, 6), (5, 8),
                   (8, 16)),
    "q": _mirrored((0, -26), (5, -6), (12, -23), (13, -4), (23, -16), (15, 9), (12, 15)),
    "k": _mirrored((2, -28), (2, -24), (7, -24), (7, -19), (2, -19), (3, -10), (12, -14),
                   (19, -11), (21, -4), (13, 9), (12, 15)),
    "n": ((-15, 25), (-15, 20), (-10, 12), (-1, 3), (-1, -3), (-9, 0), (-15, 5), (-21, 0),
          (-13, -15), (-8, -19), (-7, -26), (-1, -20), (9, -17), (16, -7), (18, 8), (18, 25)),
}
# fmt: on


def draw_piece(canvas: Canvas, at: Point, letter: str) -> None:
    """`letter` is as in FEN: upper case for White."""
    outline = OUTLINES[letter.lower()]
    canvas.shape(at, outline, IVORY if letter.isupper() else EBONY)
    canvas.shape(at, (*outline, outline[0]), (12, 12, 20), line=2)
