"""Where there is no pygame: a module of that name that has its key constants, and says so."""

import sys
from importlib.util import find_spec
from string import ascii_lowercase, digits
from types import ModuleType
from typing import NoReturn

from twistedgames_clients.ui.draw_list import NeedsPygame


def _by_scancode(first: int, names: str) -> dict[str, int]:
    """SDL numbers a key that has no character by its USB code."""
    return {name: 1 << 30 | code for code, name in enumerate(names.split(), first)}


KEYS = {
    **{char: ord(char) for char in ascii_lowercase + digits},
    "BACKSPACE": 8,
    "TAB": 9,
    "RETURN": 13,
    "ESCAPE": 27,
    "SPACE": 32,
    "DELETE": 127,
    "QUOTE": 39,
    "PLUS": 43,
    "COMMA": 44,
    "MINUS": 45,
    "PERIOD": 46,
    "SLASH": 47,
    "SEMICOLON": 59,
    "EQUALS": 61,
    "LEFTBRACKET": 91,
    "BACKSLASH": 92,
    "RIGHTBRACKET": 93,
    "BACKQUOTE": 96,
    "QUESTION": 63,
    "ASTERISK": 42,
    "LESS": 60,
    "GREATER": 62,
    **_by_scancode(57, "CAPSLOCK F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"),
    **_by_scancode(72, "PAUSE INSERT HOME PAGEUP"),
    **_by_scancode(77, "END PAGEDOWN RIGHT LEFT DOWN UP"),
    **_by_scancode(84, "KP_DIVIDE KP_MULTIPLY KP_MINUS KP_PLUS KP_ENTER"),
    **_by_scancode(89, "KP1 KP2 KP3 KP4 KP5 KP6 KP7 KP8 KP9 KP0 KP_PERIOD"),
    **_by_scancode(89, "KP_1 KP_2 KP_3 KP_4 KP_5 KP_6 KP_7 KP_8 KP_9 KP_0"),
    **_by_scancode(224, "LCTRL LSHIFT LALT LGUI RCTRL RSHIFT RALT RGUI"),
}
"""By pygame's name, less its `K_`."""


def allow_key_constants() -> None:
    """Make `import pygame` work, if pygame is not installed."""
    if sys.modules.get("pygame") is None and find_spec("pygame") is None:
        pygame, its_locals = _module("pygame"), _module("pygame.locals")
        vars(pygame).update(locals=its_locals)
        sys.modules.update({"pygame": pygame, "pygame.locals": its_locals})


def _module(name: str) -> ModuleType:
    def missing(attribute: str) -> NoReturn:
        raise NeedsPygame(f"{name}.{attribute}")

    module = ModuleType(name)
    vars(module).update({f"K_{key}": code for key, code in KEYS.items()}, __getattr__=missing)
    return module
