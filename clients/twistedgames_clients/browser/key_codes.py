"""A browser's names for keys, which go by position as ours do."""

from string import ascii_lowercase, digits

from twistedgames_clients.runners.pygame_constants import KEYS

_SAME_NAME = "Backspace Space Delete Quote Comma Minus Period Slash Semicolon Backslash Backquote"
_SAME_NAME += " CapsLock Pause Insert Home PageUp End PageDown"
_NAMES = {
    **{name: name.upper() for name in _SAME_NAME.split()},
    **{f"Key{char.upper()}": char for char in ascii_lowercase if char != "t"},
    **{f"Digit{digit}": digit for digit in digits},
    **{f"Numpad{digit}": f"KP{digit}" for digit in digits},
    **{f"Arrow{way}": way.upper() for way in ("Left", "Right", "Up", "Down")},
    "Enter": "RETURN",
    "Equal": "EQUALS",
    "ShiftLeft": "LSHIFT",
    "ShiftRight": "RSHIFT",
    "BracketLeft": "LEFTBRACKET",
    "BracketRight": "RIGHTBRACKET",
    "NumpadEnter": "KP_ENTER",
    "NumpadAdd": "KP_PLUS",
    "NumpadSubtract": "KP_MINUS",
    "NumpadDecimal": "KP_PERIOD",
    "NumpadMultiply": "KP_MULTIPLY",
    "NumpadDivide": "KP_DIVIDE",
}

BY_CODE = {code: KEYS[name] for code, name in _NAMES.items()}
"""The keys that a scene gets, by `KeyboardEvent.code`. The rest are the page's."""
