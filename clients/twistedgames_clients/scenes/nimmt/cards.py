"""Our own cards: the warmer the colour, the more heads."""

from twistedgames.games.nimmt import bull_heads
from twistedgames_clients.scene import Box, Canvas, Colour, Point, theme

WIDTH, HEIGHT = 56, 76

_FACE = Box.around((0, 0), WIDTH, HEIGHT)
_PAPER = {
    1: (232, 234, 246),
    2: (150, 216, 255),
    3: (255, 216, 120),
    5: (255, 132, 140),
    7: (200, 150, 255),
}
_INK = (28, 26, 56)
_HALF_BULL = (
    *((0, -4), (4, -4.4), (7, -6), (8, -10), (10, -5.5), (8.5, -2), (5.2, -0.5)),
    *((4.2, 4), (3.2, 8.5), (0, 9.5)),
)
_BULL = (*_HALF_BULL, *((-x, y) for x, y in reversed(_HALF_BULL)))


def bull(canvas: Canvas, at: Point, size: float, colour: Colour) -> None:
    canvas.at(at, size / 20).shape((0, 0), _BULL, colour)


def face(canvas: Canvas, centre: Point, card: int, zoom: float = 1) -> None:
    canvas.at(centre, zoom).stamp(_FACE.inset(-3), _draw_face, card)


def _draw_face(here: Canvas, card: int) -> None:
    heads = bull_heads(card)
    paper = _PAPER[heads]
    here.rect(_FACE.moved(0, 2), theme.mix(paper, theme.NIGHT, 0.55), 7)
    here.rect(_FACE, paper, 7)
    here.text(str(card), (0, -11), 27 if card < 100 else 24, _INK, bold=True, align="centre")
    lines = (heads,) if heads < 5 else (heads - heads // 2, heads // 2)
    size, top = (14, 20) if heads < 5 else (11, 14)
    for line, count in enumerate(lines):
        for index in range(count):
            at = (index - (count - 1) / 2) * (size + 1.5), top + 13 * line
            bull(here, at, size, theme.mix(paper, _INK, 0.78))


def back(canvas: Canvas, centre: Point, colour: Colour) -> None:
    here = canvas.at(centre)
    here.rect(_FACE, theme.mix(theme.COURT, colour, 0.35), 7)
    here.rect(_FACE.inset(4), colour, 5, line=1.5)
    bull(here, (0, 0), 30, colour)


def slot(canvas: Canvas, centre: Point, colour: Colour = theme.EDGE) -> None:
    canvas.rect(_FACE.moved(*centre), colour, 7, line=1.5)
