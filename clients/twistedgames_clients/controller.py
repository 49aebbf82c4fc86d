"""Game controllers. They press keys and move the pointer, so every screen and scene takes them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import pygame
from pygame._sdl2 import controller
from pygame.event import Event

from twistedgames_clients.ui.keyboard import ARROWS

_KEYS = {
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: pygame.K_LEFT,
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: pygame.K_RIGHT,
    pygame.CONTROLLER_BUTTON_DPAD_UP: pygame.K_UP,
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: pygame.K_DOWN,
    pygame.CONTROLLER_BUTTON_A: pygame.K_RETURN,
    pygame.CONTROLLER_BUTTON_B: pygame.K_ESCAPE,
    pygame.CONTROLLER_BUTTON_X: pygame.K_SPACE,
    pygame.CONTROLLER_BUTTON_Y: pygame.K_TAB,
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: pygame.K_PAGEUP,
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: pygame.K_PAGEDOWN,
    pygame.CONTROLLER_BUTTON_START: pygame.K_PAUSE,
    pygame.CONTROLLER_BUTTON_BACK: pygame.K_F2,
}
_CLICK = -1
# What each axis presses when it is pushed below zero, and above.
_AXES = {
    pygame.CONTROLLER_AXIS_LEFTX: (pygame.K_LEFT, pygame.K_RIGHT),
    pygame.CONTROLLER_AXIS_LEFTY: (pygame.K_UP, pygame.K_DOWN),
    pygame.CONTROLLER_AXIS_TRIGGERRIGHT: (_CLICK, _CLICK),
}
_POINTING = pygame.CONTROLLER_AXIS_RIGHTX, pygame.CONTROLLER_AXIS_RIGHTY
_FULL_TILT = 32768
# A stick lets go nearer the middle than it presses, so that it does not chatter.
_PRESS, _RELEASE, _AT_REST = 0.5, 0.35, 0.2
_FIRST_REPEAT, _REPEAT = 0.35, 0.09
_WINDOWS_A_SECOND = 1.2


class Controllers:
    def __init__(self) -> None:
        with suppress(pygame.error):
            controller.init()
        self._open: list[controller.Controller] = []
        self._pressing: dict[tuple[str, int], int] = {}
        """The key that each button or axis holds down."""
        self._tilt = dict.fromkeys(_POINTING, 0.0)
        self._last_frame = self._repeat_at = 0.0

    def translate(self, events: Iterable[Event], now: float) -> Iterator[Event]:
        """A frame's events, with keys and clicks in place of the controllers' own."""
        for event in events:
            before = list(self._pressing.values())
            if not self._note(event):
                yield event
                continue
            after = list(self._pressing.values())
            yield from (_event(key, down=False) for key in before if key not in after)
            for key in (key for key in after if key not in before):
                self._repeat_at = now + _FIRST_REPEAT
                yield _event(key, down=True)
        if (arrows := [key for key in self._pressing.values() if key in ARROWS]) and (
            now >= self._repeat_at
        ):
            self._repeat_at = now + _REPEAT
            yield _event(arrows[-1], down=True)
        self._point(min(0.1, now - self._last_frame))
        self._last_frame = now

    def _note(self, event: Event) -> bool:
        match event.type:
            case pygame.CONTROLLERDEVICEADDED:
                with suppress(pygame.error, IndexError):
                    self._open.append(controller.Controller(event.device_index))
            case pygame.CONTROLLERDEVICEREMOVED:
                self._open = [each for each in self._open if each.attached()]
                self._pressing, self._tilt = {}, dict.fromkeys(_POINTING, 0.0)
            case pygame.CONTROLLERBUTTONDOWN if event.button in _KEYS:
                self._pressing["button", event.button] = _KEYS[event.button]
            case pygame.CONTROLLERBUTTONUP:
                self._pressing.pop(("button", event.button), None)
            case pygame.CONTROLLERAXISMOTION:
                self._tilted(event.axis, event.value / _FULL_TILT)
            case _:
                return False
        return True

    def _tilted(self, axis: int, tilt: float) -> None:
        if axis in _POINTING:
            self._tilt[axis] = tilt * abs(tilt) * (abs(tilt) > _AT_REST)
        elif axis in _AXES and abs(tilt) > _PRESS:
            self._pressing["axis", axis] = _AXES[axis][tilt > 0]
        elif abs(tilt) < _RELEASE:
            self._pressing.pop(("axis", axis), None)

    def _point(self, seconds: float) -> None:
        if any(self._tilt.values()):
            size = pygame.display.get_window_size()
            stride = size[0] * _WINDOWS_A_SECOND * seconds
            axes = zip(pygame.mouse.get_pos(), self._tilt.values(), size, strict=True)
            x, y = (max(0, min(end - 1, round(at + tilt * stride))) for at, tilt, end in axes)
            pygame.mouse.set_pos((x, y))


def _event(key: int, *, down: bool) -> Event:
    if key == _CLICK:
        kind = pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP
        return Event(kind, pos=pygame.mouse.get_pos(), button=pygame.BUTTON_LEFT)
    return Event(pygame.KEYDOWN if down else pygame.KEYUP, key=key, mod=0)
