"""Choosing cards and rows, and showing what came of it."""

from collections.abc import Mapping
from typing import Any

import pygame

from twistedgames.games.nimmt import Choice, NimmtView
from twistedgames.games.nimmt.table import HAND_SIZE, ROW_LIMIT, ROWS, Cards, row_for, total_heads
from twistedgames_clients.scene import Canvas, Colour, Point, Scene, Tone, theme
from twistedgames_clients.scenes.nimmt import cards, layout
from twistedgames_clients.scenes.nimmt.animation import Moment, TurnAnimation
from twistedgames_clients.wording import counted, listed

PLACE = Tone(500, 50, volume=0.6)
TAKE = Tone(260, 300, 130)

_STEPS = {
    **dict.fromkeys((pygame.K_LEFT, pygame.K_UP, pygame.K_a, pygame.K_w), -1),
    **dict.fromkeys((pygame.K_RIGHT, pygame.K_DOWN, pygame.K_d, pygame.K_s), 1),
}
_AIM = "Bull heads count against you"
_CONFIRM = (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE)


class NimmtScene(Scene[NimmtView]):
    help = "Click a card or a row, or use the arrows and Enter. Either skips a reveal."

    def setup(self) -> None:
        self._animation = TurnAnimation()
        self._sounded: Moment | None = None
        self._cursor = 0
        self._pointer: Point | None = None
        """None once a key has moved the cursor."""

    def changed(self, before: NimmtView, view: NimmtView) -> None:
        self._animation.add(before, view, self.now)
        if view.choosing != before.choosing:
            self._cursor = 0
        self._cursor = min(self._cursor, max(0, len(self._choices(view)) - 1))
        if self._pointer:
            self.point(self._pointer, view)

    def busy(self) -> bool:
        return self._animation.moment is not None

    def tally(self, seat: int, view: NimmtView) -> str:
        return str((self._animation.moment or view).heads[seat])

    def key(self, key: int, view: NimmtView) -> None:
        if key in _STEPS and (choices := self._choices(view)):
            self._cursor, self._pointer = (self._cursor + _STEPS[key]) % len(choices), None
        elif key in _CONFIRM:
            self._confirm(view)
        elif view.choosing == "row" and 0 <= key - pygame.K_1 < ROWS:
            self._cursor = key - pygame.K_1
            self._confirm(view)

    def point(self, at: Point, view: NimmtView) -> None:
        self._pointer = at
        if (index := self._under(at, view)) is not None:
            self._cursor = index

    def click(self, at: Point, view: NimmtView) -> None:
        self.point(at, view)
        if self.busy() or self._under(at, view) is not None:
            self._confirm(view)

    def draw(self, canvas: Canvas, view: NimmtView) -> None:
        progress, moment = self._animation.advance(self.now), self._animation.moment
        when = moment.turn if moment else view
        layout.draw_figure(canvas, 70, "DEAL", str(when.deal))
        layout.draw_figure(canvas, 730, "TURN", f"{when.turn}/{HAND_SIZE}")
        canvas.paragraph(_ending(self.match.options), layout.ENDING, 12, theme.DIM, align="centre")
        canvas.paragraph(_AIM, layout.AIM, 12, theme.DIM, align="centre")
        lit, light = self._lit_row(view, moment)
        for index, row in enumerate((moment or view).rows):
            layout.draw_row(canvas, index, row, light if index == lit else None)
        self._draw_seats(canvas, view, moment)
        if when.deal == view.deal:
            self._draw_hand(canvas, view)
        if moment:
            self._draw_motion(canvas, moment, progress)
        words, colour = self._tell(moment) if moment else self._prompt(view)
        canvas.text(words, layout.PROMPT, 17, colour, bold=True, align="centre", width=760)

    @property
    def _choosing(self) -> bool:
        return self.match.ask is not None and not self.busy()

    @property
    def _sealed(self) -> int | None:
        card: int | None = (self.match.answer or {}).get("card")
        return card

    def _choices(self, view: NimmtView) -> list[Choice]:
        if view.choosing == "row":
            return [Choice(row=row) for row in range(ROWS)]
        return [Choice(card=card) for card in view.hand]

    def _under(self, at: Point, view: NimmtView) -> int | None:
        count = len(self._choices(view))
        for index in range(count):
            box = layout.row_box(index) if view.choosing == "row" else layout.hand_box(index, count)
            if box.holds(at):
                return index
        return None

    def _confirm(self, view: NimmtView) -> None:
        if self.busy():
            self._animation.skip()
        elif self._choosing:
            self.match.act(self._choices(view)[self._cursor])

    def _lit_row(self, view: NimmtView, moment: Moment | None) -> tuple[int | None, Colour]:
        """The row that is being taken, or that the card under the cursor would join."""
        if moment and moment.taking:
            return moment.taking.row, theme.RED
        if not self._choosing:
            return None, theme.BLUE
        if view.choosing == "row":
            return self._cursor, theme.GOLD
        row = row_for(view.hand[self._cursor], view.rows)
        return row, theme.RED if len(view.rows[row or 0]) == ROW_LIMIT else theme.BLUE

    def _draw_seats(self, canvas: Canvas, view: NimmtView, moment: Moment | None) -> None:
        seats = len(view.heads)
        shown = dict(enumerate(view.revealed))
        if moment:
            shown = {play.seat: play.card for play in moment.unplaced}
        elif self._sealed and self.match.seat is not None:
            shown[self.match.seat] = self._sealed
        for seat in range(seats):
            x, y = at = layout.seat_place(seat, seats)
            if seat in shown:
                cards.face(canvas, at, shown[seat])
            elif not moment and self.match.waiting and seat not in self.match.waiting:
                cards.back(canvas, at, self.colour(seat))
            else:
                cards.slot(canvas, at)
            name, room = self.match.names[seat], layout.seat_width(seats) - 6
            canvas.text(name, (x, y + 53), 13, self.colour(seat), align="centre", width=room)

    def _draw_hand(self, canvas: Canvas, view: NimmtView) -> None:
        active = self._choosing and view.choosing == "card"
        for index, card in enumerate(view.hand):
            box = layout.hand_box(index, len(view.hand))
            lift = 10 if active and index == self._cursor else 0
            if lift:
                canvas.faded(0.6).glow(box.inset(-50), theme.BLUE)
            if card != self._sealed:
                cards.face(canvas, (box.cx, box.cy - lift), card, layout.HAND_ZOOM)
                if not active:
                    canvas.faded(0.45).rect(box.inset(3, 5), theme.COURT, 8)

    def _draw_motion(self, canvas: Canvas, moment: Moment, progress: float) -> None:
        if (play := moment.taking or moment.placing) is None:
            return
        if moment is not self._sounded:
            self._sounded = moment
            self.play(TAKE if moment.taking else PLACE)
        owner = layout.seat_place(play.seat, len(moment.heads))
        if moment.placing:
            end = layout.row_place(play.row, len(moment.rows[play.row]))
            cards.face(canvas, layout.between(owner, end, progress * 1.25), play.card)
            return
        for index, card in enumerate(play.took):
            flown = (progress - 0.35 - 0.04 * index) * 2
            at = layout.between(layout.row_place(play.row, index), owner, flown)
            cards.face(canvas.faded(2.2 - 2.4 * flown), at, card)
        badge, at = canvas.faded(4 * progress - 1), (owner[0] + 22, owner[1] + 26)
        badge.circle(at, 18, theme.RED)
        badge.text(f"+{play.heads}", at, 16, theme.NIGHT, bold=True, align="centre")

    def _tell(self, moment: Moment) -> tuple[str, Colour]:
        if play := moment.taking or moment.placing:
            plays, row = f"{self.match.names[play.seat]} plays {play.card}", play.row + 1
            if not play.took:
                return f"{plays}, which follows the {moment.rows[play.row][-1]}", theme.TEXT
            why = "the sixth card" if play.card > play.took[-1] else "below every row"
            return f"{plays}, {why}, and takes row {row}: {counted(play.heads, 'head')}", theme.RED
        if moment.unplaced:
            return "The lowest card goes first", theme.DIM
        turn = moment.turn
        return f"End of deal {turn.deal}" if turn.turn == HAND_SIZE else "", theme.GOLD

    def _prompt(self, view: NimmtView) -> tuple[str, Colour]:
        if view.chooser is not None:
            card = view.revealed[view.chooser]
            if self._choosing:
                return f"Your {card} is below every row: choose a row to take", theme.GOLD
            return f"{self.match.names[view.chooser]} must take a row for the {card}", theme.DIM
        if self._choosing:
            return _advice(view.hand[self._cursor], view.rows)
        thinking = listed([self.match.names[seat] for seat in self.match.waiting])
        return f"Waiting for {thinking}" if thinking else "", theme.DIM

    @classmethod
    def poster(cls, canvas: Canvas) -> bool:
        for x, y, card in ((46, 66, 10), (154, 66, 104), (100, 56, 55)):
            cards.face(canvas, (x, y), card, 1.1 if card == 55 else 0.95)
        return True


def _ending(options: Mapping[str, Any]) -> str:
    heads, deals = counted(options["max_heads"], "head"), options["max_deals"]
    if deals == 1:
        return "Ends after this deal"
    return f"Ends at {heads}" + (f", or after deal {deals}" if deals else "")


def _advice(card: int, rows: tuple[Cards, ...]) -> tuple[str, Colour]:
    if (row := row_for(card, rows)) is None:
        return (
            f"Choose a card: the {card} is below every row, and may cost you one",
            theme.GOLD,
        )
    if len(rows[row]) == ROW_LIMIT:
        heads = counted(total_heads(rows[row]), "head")
        return f"Choose a card: the {card} would be sixth, and take {heads}", theme.RED
    return f"Choose a card: the {card} would follow the {rows[row][-1]}", theme.TEXT
