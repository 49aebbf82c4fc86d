"""Focus, pointer and keys.

Screens keep no widget objects. Each frame's drawing lists the controls that it shows, and events
go to that list: what can be pressed is always exactly what was last seen.
"""

import math
from collections.abc import Callable
from typing import Self, TypeAlias

import pygame
from attrs import define, frozen
from twisted.internet.interfaces import IReactorTime

from twistedgames_clients.ui.box import Point
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.keyboard import ARROWS, ENTER

Press: TypeAlias = Callable[[], object]
Adjust: TypeAlias = Callable[[int], object]

DOUBLE_CLICK_SECONDS = 0.5
DOUBLE_CLICK_PIXELS = 6
PAUSE_SECONDS = 2
"""After this long, someone who is in an empty field is no longer about to type."""


@frozen
class Control:
    name: str
    rect: pygame.Rect
    press: Press | None = None
    """Enter, Space or a click."""
    adjust: Adjust | None = None
    """Left and Right, or the wheel."""
    drag: Callable[[float], object] | None = None
    """Takes the place of `press` for the mouse, with how far across the control it is."""
    editor: Editor | None = None
    focusable: bool = True
    repeats: bool = False
    """Whether quick clicks all count, as on an arrow. Otherwise a double click is one click."""


@define
class Scroll:
    """How far a list has been scrolled, in rows. `sign` is -1 for one that grows upwards."""

    sign: int = 1
    first: int = 0
    most: int = 0
    page: int = 1

    @classmethod
    def around(cls, row: int, page: int) -> Self:
        """One that begins with this row in sight."""
        return cls(first=0 if row < page else row - page // 2)

    def by(self, rows: int) -> bool:
        before, self.first = self.first, max(0, min(self.most, self.first + rows * self.sign))
        return self.first != before


class Controls:
    def __init__(self, clock: IReactorTime, pressed: Press) -> None:
        self.shown: list[Control] = []
        self.lists: list[tuple[pygame.Rect, Scroll]] = []
        self.focus: str | None = None
        self.pointer: Point = (-1, -1)
        self.by_keyboard = False
        self.was_typing = False
        """While a frame is being drawn: whether a field had the focus in the one before."""
        self._clock, self._pressed = clock, pressed
        self._pointing = False
        self._last_click: tuple[float, Point, str | None] = -math.inf, (0, 0), None
        self._last_typed = -math.inf
        self._dragged: str | None = None
        self._focus_at: Point | None = None

    @property
    def focused(self) -> Control | None:
        return self.find(self.focus)

    @property
    def editor(self) -> Editor | None:
        return control.editor if (control := self.focused) else None

    @property
    def just_typed(self) -> bool:
        """And has pressed nothing since, so more keys are likely to come."""
        return self._clock.seconds() - self._last_typed < PAUSE_SECONDS

    @property
    def mid_sentence(self) -> bool:
        return self.editor is not None and (self.just_typed or bool(self.editor.text))

    @property
    def hovered(self) -> Control | None:
        return next((c for c in reversed(self.shown) if c.rect.collidepoint(self.pointer)), None)

    def points_at(self, rect: pygame.Rect) -> bool:
        """Keys and mouse share one cursor, so the pointer lights nothing after a key."""
        return self._pointing and rect.collidepoint(self.pointer)

    def doubles(self, click: pygame.event.Event) -> bool:
        """Whether a click is the second half of a double click, which must not act again."""
        self.pointer, now = click.pos, self._clock.seconds()
        (when, where, name), control = self._last_click, self.hovered
        soon = now - when < DOUBLE_CLICK_SECONDS
        if soon and math.dist(where, click.pos) <= DOUBLE_CLICK_PIXELS:
            return not (control and control.repeats and control.name == name)
        self._last_click = now, click.pos, control.name if control else None
        return False

    def start_typing(self, name: str) -> None:
        self.focus, self._last_typed = name, self._clock.seconds()

    def find(self, name: str | None) -> Control | None:
        return next((control for control in self.shown if control.name == name), None)

    def clear(self) -> None:
        """Start a new frame, or a dialog that covers what has been drawn so far."""
        self.was_typing = self.editor is not None
        self.shown, self.lists = [], []

    def add(self, control: Control) -> None:
        self.shown.append(control)
        if self._focus_at and control.rect.collidepoint(self._focus_at):
            self.focus, self._focus_at = control.name, None

    def handle(self, event: pygame.event.Event) -> bool:
        """True if the event was for a control."""
        match event.type:
            case pygame.MOUSEMOTION:
                self._point(event.pos)
                return self._drag(self.find(self._dragged))
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                self.pointer, self.by_keyboard = event.pos, False
                return self._click(self.hovered)
            case pygame.MOUSEBUTTONUP:
                self._dragged = None
            case pygame.MOUSEWHEEL:
                return self._wheel(event.y)
            case pygame.TEXTINPUT | pygame.TEXTEDITING if self.editor:
                self._last_typed = self._clock.seconds()
                return self.editor.handle(event)
            case pygame.KEYDOWN:
                self._pointing = False
                return bool(self.editor and self.editor.handle(event)) or self._key(event)
        return False

    def move(self, dx: int, dy: int) -> None:
        """Give the focus to the nearest control in a direction."""
        self.by_keyboard = True
        if (start := self.focused) is None:
            self._cycle(1)
            return
        here = start.rect
        ahead = [(_distance(here, c.rect, dx, dy), c) for c in self.shown if c.focusable]
        reachable = [(distance, control) for distance, control in ahead if distance is not None]
        target = min(reachable, key=lambda pair: pair[0])[1] if reachable else None
        for area, scroll in self.lists:
            leaving = area.contains(here) and not (target and area.contains(target.rect))
            if leaving and scroll.by(dy):
                self._focus_at = here.center
                return
        if target:
            self.focus = target.name

    def _point(self, pixel: Point) -> None:
        self.pointer, self._pointing = pixel, True
        control, ringed = self.hovered, self.by_keyboard and self.focused and not self.editor
        if ringed and control and control.focusable and not control.editor:
            self.focus = control.name

    def _click(self, control: Control | None) -> bool:
        if control is None:
            return False
        if control.focusable:
            self.focus = control.name
        if control.drag:
            self._dragged = control.name
            self._drag(control)
        elif control.editor:
            self.start_typing(control.name)
        else:
            self._press(control)
        return True

    def _drag(self, control: Control | None) -> bool:
        if control is None or control.drag is None:
            return False
        control.drag(max(0, min(1, (self.pointer[0] - control.rect.x) / control.rect.w)))
        return True

    def _wheel(self, notches: int) -> bool:
        for control in self.shown:
            if control.adjust and control.rect.collidepoint(self.pointer):
                control.adjust(notches)
                return True
        return any(s.by(-notches) for area, s in self.lists if area.collidepoint(self.pointer))

    def _key(self, event: pygame.event.Event) -> bool:
        control, key = self.focused, event.key
        shift = event.mod & pygame.KMOD_SHIFT
        if key == pygame.K_TAB:
            self._cycle(-1 if shift else 1)
        elif key in (pygame.K_PAGEUP, pygame.K_PAGEDOWN):
            for _, scroll in self.lists:
                scroll.by(scroll.page * (1 if key == pygame.K_PAGEDOWN else -1))
        elif control and control.adjust and key in (pygame.K_LEFT, pygame.K_RIGHT):
            control.adjust(ARROWS[key][0] * (10 if shift else 1))
        elif control and (key in ENTER or (key == pygame.K_SPACE and control.editor is None)):
            self._press(control)
        else:
            return False
        return True

    def _press(self, control: Control) -> None:
        self._last_typed = -math.inf
        if control.press:
            self._pressed()
            control.press()

    def _cycle(self, step: int) -> None:
        self.by_keyboard = True
        names = [control.name for control in self.shown if control.focusable]
        if self.focus in names:
            self.focus = names[(names.index(self.focus) + step) % len(names)]
        elif names:
            self.focus = names[min(step, 0)]


def _distance(start: pygame.Rect, end: pygame.Rect, dx: int, dy: int) -> float | None:
    """How far `end` lies in a direction, straight ahead being nearer; None if it lies behind."""
    gap_x = max(end.left - start.right, start.left - end.right)
    gap_y = max(end.top - start.bottom, start.top - end.bottom)
    off_x, off_y = end.centerx - start.centerx, end.centery - start.centery
    along, across = (gap_x, gap_y) if dx else (gap_y, gap_x)
    if off_x * dx + off_y * dy <= 0 or along < -2:
        return None
    return along + 3 * max(0, across) + abs(off_y if dx else off_x) / 100
