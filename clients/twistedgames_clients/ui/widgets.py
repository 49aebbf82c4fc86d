"""Buttons, fields and lists: each call draws one and offers it to the keyboard and the mouse."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal, Self, TypeAlias, TypeVar

import attrs

from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.canvas import ALIGN, Align, Canvas
from twistedgames_clients.ui.controls import Adjust, Control, Controls, Press, Scroll
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.theme import Colour, mix

T = TypeVar("T")
Style: TypeAlias = Literal["primary", "plain", "quiet", "danger"]

RADIUS = 10
_STYLES = {
    "primary": (theme.BLUE, theme.NIGHT),
    "plain": (theme.RAISED, theme.TEXT),
    "quiet": (theme.PANEL, theme.DIM),
    "danger": (theme.RED, theme.NIGHT),
}


@attrs.frozen
class Ui(Canvas):
    controls: Controls = attrs.field(kw_only=True)
    now: float = attrs.field(kw_only=True)

    @classmethod
    def over(cls, canvas: Canvas, controls: Controls, now: float) -> Self:
        place = canvas.surface, canvas.scale, canvas.origin, canvas.opacity
        return cls(*place, controls=controls, now=now)

    def on(self, canvas: Canvas) -> Self:
        return self.over(canvas, self.controls, self.now)

    def panel(self, box: Box, title: str = "") -> Box:
        """Returns the room that is left inside."""
        self.rect(box, theme.PANEL, 16)
        if not title:
            return box.inset(20)
        self.heading(title, (box.x + 20, box.y + 28), box.w - 40)
        return Box(box.x + 20, box.y + 50, box.w - 40, box.h - 70)

    def heading(self, title: str, at: Point, width: float | None = None) -> None:
        self.text(title.upper(), at, 13, theme.DIM, bold=True, width=width)

    def pill(self, text: str, at: Point, colour: Colour, align: Align = "left") -> float:
        """A small coloured label. Returns its width."""
        width = self.measure(text, 13, bold=True) + 20
        box = Box(at[0] - width * ALIGN[align], at[1] - 12, width, 24)
        self.rect(box, mix(theme.PANEL, colour, 0.2), 12)
        self.text(text, box.centre, 13, colour, bold=True, align="centre")
        return width

    def avatar(self, name: str, centre: Point, colour: Colour, radius: float = 16) -> None:
        self.circle(centre, radius, colour)
        self.text(name[:1].upper(), centre, radius, theme.NIGHT, bold=True, align="centre")

    def tile(self, box: Box, name: str, press: Press, fill: Colour = theme.RAISED) -> None:
        """A button for the caller to draw on."""
        control = Control(name, self.pixels(box), press)
        hovered = self.controls.points_at(control.rect)
        self.rect(box, mix(fill, theme.WHITE, 0.1) if hovered else fill, RADIUS)
        self.offer(box, control)

    def button(
        self, box: Box, label: str, press: Press | None, style: Style = "plain", *, name: str = ""
    ) -> None:
        """Without `press` it is greyed out."""
        fill, ink = _STYLES[style]
        if press is None:
            self.rect(box, mix(theme.PANEL, theme.RAISED, 0.5), RADIUS)
            ink = mix(theme.PANEL, theme.DIM, 0.6)
        else:
            self.tile(box, name or label, press, fill)
        size = 18 if box.h > 42 else 15
        self.text(label, box.centre, size, ink, bold=True, align="centre", width=box.w - 10)

    def field(
        self, box: Box, name: str, editor: Editor, submit: Press, hint: str, *, secret: bool = False
    ) -> None:
        focused = self.controls.focus == name
        self.controls.add(Control(name, self.pixels(box), submit, editor=editor))
        self.rect(box, theme.NIGHT, RADIUS)
        self.rect(box, theme.BLUE if focused else theme.EDGE, RADIUS, line=1 + focused)
        size, room = min(22, box.h * 0.38), box.w - 30
        text = "•" * len(editor.text) if secret else editor.text
        before, after = text[: editor.cursor] + editor.composing, text[editor.cursor :]
        before = before[-int(room / size * 4) :]
        while self.measure(before, size) > room - size:
            before = before[1:]
        at = box.x + 15, box.cy
        ink = theme.TEXT if before + after else mix(theme.NIGHT, theme.DIM, 0.75)
        while after and self.measure(before + after, size) > room:
            after = after[: min(len(after) - 1, int(room / size * 4))]
        self.text(before + after or hint, at, size, ink, width=room)
        if focused and self.now % 1 < 0.6:
            x = at[0] + self.measure(before, size)
            self.rect(Box.around((x, box.cy), 2, size * 1.2), theme.BLUE)

    def stepper(
        self, box: Box, name: str, value: str, adjust: Adjust, press: Press | None = None
    ) -> None:
        """A value between two arrows."""
        self.rect(box, theme.NIGHT, RADIUS)
        self.offer(box, Control(name, self.pixels(box), press, adjust))
        for step, x in ((-1, box.x), (1, box.right - box.h)):
            self.arrow(Box(x, box.y, box.h, box.h), name, step, adjust)
        room = box.w - 2 * box.h
        self.text(value, box.centre, 16, bold=True, align="centre", width=room)

    def rows(
        self, box: Box, scroll: Scroll, items: Sequence[T], height: float, gap: float = 6
    ) -> Iterator[tuple[Box, T]]:
        """The items that are in sight, each with its place."""
        scroll.page = max(1, int((box.h + gap) / (height + gap)))
        scroll.most = max(0, len(items) - scroll.page)
        scroll.by(0)
        self.controls.lists.append((self.pixels(box.inset(-2)), scroll))
        top = scroll.first if scroll.sign > 0 else scroll.most - scroll.first
        if scroll.most:
            length = max(24, box.h * scroll.page / len(items))
            y = box.y + (box.h - length) * top / scroll.most
            self.rect(Box(box.right + 8, y, 4, length), theme.EDGE, 2)
        for index, item in enumerate(items[top : top + scroll.page]):
            yield Box(box.x, box.y + index * (height + gap), box.w, height), item

    def grid(
        self, box: Box, scroll: Scroll, items: Sequence[T], across: int, height: float, gap: float
    ) -> Iterator[tuple[Box, T]]:
        """Like `rows`, with several items in each."""
        lines = [items[first : first + across] for first in range(0, len(items), across)]
        for row, line in self.rows(box, scroll, lines, height, gap):
            yield from zip(row.columns(across, gap), line, strict=False)

    def tabs(
        self, box: Box, labels: Sequence[str], chosen: str, choose: Callable[[str], object]
    ) -> None:
        for place, label in zip(box.columns(len(labels), 6), labels, strict=True):
            self.button(
                place, label, partial(choose, label), "plain" if label == chosen else "quiet"
            )
            if label == chosen:
                self.rect(Box(place.x + 12, place.bottom - 3, place.w - 24, 3), theme.BLUE)

    def empty(self, box: Box, title: str, advice: str = "") -> None:
        """What a list says when it has nothing to show."""
        self.text(title, (box.cx, box.cy - 24), 19, bold=True, align="centre", width=box.w)
        below = Box(box.x + 10, box.cy - 6, box.w - 20, 70)
        self.paragraph(advice, below, 15, theme.DIM, align="centre")

    def spinner(self, centre: Point) -> None:
        for dot in range(3):
            lit = 1 - (self.now * 1.2 - dot / 5) % 1
            at = centre[0] + (dot - 1) * 18, centre[1]
            self.faded(0.2 + lit).circle(at, 5, theme.BLUE)

    def marks(self, name: str) -> bool:
        """Whether to draw the keyboard's ring around a control."""
        return self.controls.focus == name and self.controls.by_keyboard

    def offer(self, box: Box, control: Control) -> None:
        self.controls.add(control)
        if self.marks(control.name):
            self.rect(box.inset(-3), theme.WHITE, RADIUS + 3, line=2)

    def arrow(self, box: Box, name: str, step: int, adjust: Adjust) -> None:
        rect, label = self.pixels(box), f"{name} {'+' if step > 0 else '-'}"
        self.controls.add(Control(label, rect, lambda: adjust(step), focusable=False, repeats=True))
        ink = theme.WHITE if self.controls.points_at(rect) else theme.BLUE
        points = (-3 * step, -6), (3 * step, 0), (-3 * step, 6)
        self.shape(box.centre, points, ink, line=2.5)
