"""The quiz. Whoever is not answering gets a screen for a projector, with how to join."""

import math

from twistedgames.games.quiz import Control, Pick, QuizView, Standing
from twistedgames.games.quiz.questions import LETTERS
from twistedgames.games.quiz.view import TOP
from twistedgames_clients.scene import STAGE, Box, Canvas, Colour, Point, Scene, Tone, keys, theme
from twistedgames_clients.ui.canvas import LINE_HEIGHT

_COLOURS = (theme.RED, theme.BLUE, theme.GOLD, theme.GREEN, *map(theme.seat_colour, (3, 1, 6, 5)))
_KEYS = {first + index: index for first in (keys.DIGITS[1], keys.A) for index in range(8)}
_QUESTION, _CHOICES = Box(24, 64, 752, 170), Box(24, 246, 752, 280)
_FOOTER = Box(24, 538, 752, 50)
_BUTTONS = Box(668, 544, 108, 38), Box(550, 544, 108, 38)
_MEDALS = theme.GOLD, (205, 212, 235), theme.ORANGE
_HURRY_SECONDS = 5


class QuizScene(Scene[QuizView]):
    help = "Click an answer, or press its letter or number. A quick one scores more."

    def setup(self) -> None:
        self._since = -math.inf
        self._pointer: Point = (0, 0)

    def changed(self, before: QuizView, view: QuizView) -> None:
        if view.phase == before.phase:
            return
        self._since = self.now
        if view.phase == "asking":
            self.play(Tone(590, 120, 790, volume=0.6))
        elif view.phase == "answer":
            good = view.presenting or view.pick == view.right
            self.play(Tone(660, 260, 990) if good else Tone(260, 260, 180))

    def key(self, key: int, view: QuizView) -> None:
        if _KEYS.get(key, len(LETTERS)) < len(view.choices):
            self.match.act(Pick(_KEYS[key]))
        elif key == keys.SPACE and view.may_advance:
            self.match.command("next", this_ask=True)

    def point(self, at: Point, view: QuizView) -> None:
        self._pointer = at

    def click(self, at: Point, view: QuizView) -> None:
        for box, control, _ in self._buttons(view):
            if box.holds(at):
                self.match.command(control, this_ask=control == "next")
        for index, box in enumerate(_tiles(len(view.choices))):
            if box.holds(at):
                self.match.act(Pick(index))

    def tally(self, seat: int, view: QuizView) -> str:
        return f"{view.scores.get(seat, 0):,}"

    def draw(self, canvas: Canvas, view: QuizView) -> None:
        self._draw_header(canvas, view)
        shown = canvas.faded(theme.ease((self.now - self._since) / 0.25))
        if view.phase == "standings" and view.number == view.total:
            self._draw_podium(shown, view)
        elif view.phase == "standings":
            self._draw_standings(shown, view)
        elif view.phase == "reading":
            _fitted(shown, view.question, Box(40, 80, 720, 430), 52, theme.TEXT)
        else:
            _fitted(canvas, view.question, _QUESTION, 40, theme.TEXT)
            for index, box in enumerate(_tiles(len(view.choices))):
                self._draw_choice(canvas, view, index, box)
        self._draw_footer(canvas, view)

    def _draw_header(self, canvas: Canvas, view: QuizView) -> None:
        canvas.text(f"Question {view.number} of {view.total}", (24, 28), 20, theme.DIM, bold=True)
        left, whole = self.match.seconds_left, self.match.seconds
        if left is None or not whole or view.held:
            return
        colour = theme.EDGE
        if view.phase == "asking":
            colour = theme.RED if left <= _HURRY_SECONDS else theme.GREEN
            canvas.text(str(math.ceil(left)), (STAGE.cx, 28), 32, colour, bold=True, align="centre")
            answered = f"{view.playing - len(self.match.waiting)} of {view.playing} answered"
            canvas.text(answered, (776, 28), 20, theme.DIM, bold=True, align="right")
        canvas.rect(Box(24, 52, 752 * left / whole, 6), colour)

    def _draw_choice(self, canvas: Canvas, view: QuizView, index: int, box: Box) -> None:
        pick = self._pick(view)
        lit = view.right if view.phase == "answer" else pick
        colour, ink = _COLOURS[index], theme.NIGHT
        if lit not in (None, index):
            colour, ink = theme.mix(theme.COURT, colour, 0.2), theme.DIM
        elif self.match.ask is not None and box.holds(self._pointer):
            colour = theme.mix(colour, theme.WHITE, 0.25)
        canvas.rect(box, colour, 14)
        if index == pick:
            canvas.rect(box.inset(-4), theme.WHITE, 18, line=3)
        badge = box.x + 32, box.cy
        canvas.circle(badge, 20, theme.NIGHT)
        if index == view.right:
            canvas.shape(badge, ((-9, 1), (-3, 7), (9, -7)), theme.GREEN, line=5)
        else:
            canvas.text(LETTERS[index], badge, 22, _COLOURS[index], bold=True, align="centre")
        words = Box(box.x + 60, box.y + 4, box.w - 112, box.h - 8)
        _fitted(canvas, view.choices[index], words, 30, ink)
        if view.picked:
            count = str(view.picked[index])
            canvas.text(count, (box.right - 28, box.cy), 26, ink, bold=True, align="centre")

    def _draw_standings(self, canvas: Canvas, view: QuizView) -> None:
        rows, own = list(view.top), view.own
        if own and own not in rows:
            rows[TOP - 1] = own
        width = 752
        if view.presenting and self.match.link:
            width = 520
            canvas.text("Scan to join", (668, 150), 24, bold=True, align="centre")
            canvas.qr_code(Box(560, 176, 216, 216), self.match.link)
        for index, each in enumerate(rows):
            box = Box(24, 76 + 65 * index, width, 57)
            canvas.rect(box, theme.EDGE if each == own else theme.RAISED, 12)
            colour, y = theme.GOLD if each.rank == 1 and each.score else theme.TEXT, box.cy
            canvas.text(str(each.rank), (box.x + 30, y), 26, colour, bold=True, align="centre")
            counted = theme.ease((self.now - self._since - 0.3) / 0.8)
            score = f"{each.score - round(each.gained * (1 - counted)):,}"
            canvas.text(score, (box.right - 18, y), 26, colour, bold=True, align="right", width=96)
            if each.gained:
                at = box.right - 122, y
                canvas.text(f"+{each.gained:,}", at, 18, theme.GREEN, bold=True, align="right")
            name = self.match.names[each.seat]
            canvas.text(name, (box.x + 62, y), 26, colour, bold=True, width=box.w - 256)

    def _draw_podium(self, canvas: Canvas, view: QuizView) -> None:
        """Third place rises first, and the winner last."""
        for index, each in enumerate(view.top[:3]):
            risen = theme.ease((self.now - self._since - 0.7 * (2 - index)) / 0.7)
            x, height = (400, 150, 650)[index], (340 - 70 * each.rank) * risen + 40
            step, shown = Box(x - 118, 520 - height, 236, height), canvas.faded(risen)
            colour = _MEDALS[each.rank - 1]
            shown.rect(step, theme.RAISED, 14)
            shown.text(str(each.rank), (x, step.y + 56), 72, colour, bold=True, align="centre")
            shown.text(f"{each.score:,}", (x, step.y + 124), 28, bold=True, align="centre")
            name = self.match.names[each.seat]
            shown.text(name, (x, step.y - 32), 36, colour, bold=True, align="centre", width=236)

    def _buttons(self, view: QuizView) -> list[tuple[Box, Control, str]]:
        if self.match.seat is None:
            return []
        labels: dict[Control, str] = {"next": "Next"} if view.may_advance else {}
        labels |= {"play": "Play along"} if view.presenting else {"present": "Just present"}
        return [(_BUTTONS[each == "next"], each, label) for each, label in labels.items()]

    def _draw_footer(self, canvas: Canvas, view: QuizView) -> None:
        room, at = _FOOTER.w, (_FOOTER.x, _FOOTER.cy)
        for box, control, label in self._buttons(view):
            room -= box.w + 10
            due = control == "next" and view.held
            canvas.rect(box, theme.BLUE if due else theme.RAISED, 10)
            ink = theme.NIGHT if due else theme.DIM
            canvas.text(label, box.centre, 18 if due else 14, ink, bold=due, align="centre")
        if own := view.own:
            words, colour = self._verdict(view, own)
            canvas.text(words, at, 24, colour, bold=True, width=room)
        elif self.match.code:
            link = self.match.link.removeprefix("http://")
            words = f"Join at {link}" if link else f"Join room {self.match.code}"
            canvas.text(words, at, 30, theme.GOLD, bold=True, width=room)

    def _verdict(self, view: QuizView, own: Standing) -> tuple[str, Colour]:
        if view.phase == "answer" and own.gained:
            streak = f"   {own.streak} in a row" if own.streak > 1 else ""
            return f"Right!   +{own.gained:,}{streak}", theme.GREEN
        if view.phase == "answer":
            return "No answer" if view.pick is None else "Not this time", theme.RED
        if self._pick(view) is not None and view.phase == "asking":
            return "Your answer is in", theme.TEXT
        if not own.score:
            return "No points yet", theme.DIM
        return f"Place {own.rank} of {view.playing}, with {own.score:,} points", theme.DIM

    def _pick(self, view: QuizView) -> int | None:
        return view.pick if self.match.answer is None else int(self.match.answer["choice"])

    @classmethod
    def poster(cls, canvas: Canvas) -> bool:
        canvas.text("?", (100, 28), 40, bold=True, align="centre")
        for index, colour in enumerate(_COLOURS[:4]):
            row, column = divmod(index, 2)
            canvas.rect(Box(34 + 69 * column, 54 + 29 * row, 63, 23), colour, 6)
        return True


def _tiles(count: int) -> list[Box]:
    """Two to a row."""
    rows = math.ceil(count / 2)
    pitch = (_CHOICES.h + 12) / max(rows, 1)
    strips = (_CHOICES._replace(y=_CHOICES.y + pitch * row, h=pitch - 12) for row in range(rows))
    return [box for strip in strips for box in strip.columns(2, 12)][:count]


def _fitted(canvas: Canvas, text: str, box: Box, size: int, colour: Colour) -> None:
    """As large as it can be, up to `size`, in the middle of the box."""
    while (height := len(canvas.wrap(text, box.w, size)) * size * LINE_HEIGHT) > box.h and size > 8:
        size -= 2
    middle = Box.around(box.centre, box.w, min(height + 1, box.h))
    canvas.paragraph(text, middle, size, colour, align="centre")
