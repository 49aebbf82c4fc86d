"""Text from strangers, made safe for a font, a terminal or a log."""

import unicodedata

MAX_NAME = 32
MAX_CHAT = 500

# Persian, the Indic scripts and emoji need these two invisible characters.
_JOINERS = "\u200c\u200d"
# Hangul's fillers and the empty Braille cell count as letters or symbols, and draw nothing.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800"
_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs"}


def clean(text: str) -> str:
    """One line with single spaces and no control characters; empty if nothing would show."""
    kept = "".join(
        char
        for char in unicodedata.normalize("NFC", text)
        if char.isspace()
        or char in _JOINERS
        or unicodedata.category(char) not in _UNSAFE_CATEGORIES
    )
    line = " ".join(kept.split())
    visible = any(unicodedata.category(char)[0] in "LNPS" and char not in _BLANKS for char in line)
    return line if visible else ""
