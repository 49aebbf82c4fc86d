"""The classic cards protocol, which has no framing: whatever one read brings is a message.

The classic client sends bare words, `nc` sends lines, and telnet adds commands of its own.
"""

import re
from collections.abc import Iterable

from twistedgames.games.nimmt.table import Cards
from twistedgames.wire.text import MAX_NAME, clean

# The classic client's longest word.
MAX_READ = 511
ROW_PROMPT = b"1234\0"

_BOT_NAME = re.compile(r"1048575(?!\d)")
_NUMBER = re.compile(r"[0-9]+")
_TELNET_COMMAND = re.compile(rb"\xff(?:\xfa.*?(?:\xff\xf0|$)|[\xfb-\xfe].|.)", re.DOTALL)
_TELNET_INTERRUPT = b"\xff\xf4"


def read_lines(data: bytes) -> list[str]:
    """The lines that have something to show. Control-C in telnet reads as `quit`."""
    data = data[:MAX_READ].replace(_TELNET_INTERRUPT, b"\nquit\n")
    text = _TELNET_COMMAND.sub(b"", data).decode(errors="ignore")
    return [line for line in map(clean, text.splitlines()) if line]


def is_bot(name: str) -> bool:
    return _BOT_NAME.match(name) is not None


def shorten(name: str) -> str:
    return name[:MAX_NAME].rstrip()


def leading_number(word: str) -> int | None:
    digits = _NUMBER.match(word)
    return int(digits[0]) if digits else None


def card_prompt(slots: Iterable[int]) -> bytes:
    """For the bot, which answers with any one byte of it. Its slots count from 0."""
    return "".join(map(str, slots)).encode()


def unplayed(dealt: Cards, hand: Cards) -> dict[int, int]:
    """Cards by slot, from 0. A slot keeps its number for the whole deal."""
    return {slot: card for slot, card in enumerate(dealt) if card in hand}
