"""The marks by which a story names seats, and telling them from the same text typed by a player.

Games' tests and stored stories know a mark as "{1}". So it takes another form only inside a hook,
and only in a match where somebody has typed one.
"""

import re
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from msgspec import json

_INVISIBLE = "\u2063"
_EITHER = re.compile(rf"(\{{\d+)({_INVISIBLE}?)\}}")
_suffix = ContextVar("suffix", default="")


def mark(seat: int) -> str:
    return f"{{{seat}{_suffix.get()}}}"


def holds_mark(value: object) -> bool:
    return bool(re.search(rb"\{\d+\}", json.encode(value, enc_hook=repr)))


def with_quoted_marks(hook: Callable[..., Any], *arguments: object) -> Any:
    """The hook's story, in which whatever `mark` did not make is quoted, and names nobody."""
    token = _suffix.set(_INVISIBLE)
    try:
        story = hook(*arguments)
    finally:
        _suffix.reset(token)
    if not isinstance(story, list | tuple):
        return story
    return [_EITHER.sub(_swapped, line) if isinstance(line, str) else line for line in story]


def unquote(text: str) -> str:
    return _EITHER.sub(r"\1}", text)


def _swapped(found: re.Match[str]) -> str:
    return found[1] + ("" if found[2] else _INVISIBLE) + "}"
