"""The operator's log: one event a line, as a dotted name and `key=value` pairs."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from twisted.logger import ILogObserver, Logger, LogLevel
from twisted.python.failure import Failure

NAMESPACE = "twistedgames"

# Our own identifiers stand bare. All other text is quoted, so no name can pass for a field.
_BARE_KEYS = frozenset(
    {"address", "code", "door", "format", "game", "level", "of", "phase", "room", "tournament"}
    | {"transport", "version"}
)
_WORD = re.compile(r"[\w.:%-]+", re.ASCII)


class EventLog:
    """Observers get the line, and also `event_name` and `fields` as they were given."""

    def __init__(self, observer: ILogObserver | None = None) -> None:
        self._logger = Logger(NAMESPACE, observer=observer)
        self.counts: Counter[tuple[str, str, object]] = Counter()
        """By event, level and game."""

    def debug(self, event: str, /, **fields: object) -> None:
        self._emit(LogLevel.debug, event, fields)

    def info(self, event: str, /, **fields: object) -> None:
        self._emit(LogLevel.info, event, fields)

    def warn(self, event: str, /, **fields: object) -> None:
        self._emit(LogLevel.warn, event, fields)

    def error(self, event: str, /, **fields: object) -> None:
        self._emit(LogLevel.error, event, fields)

    def failure(self, event: str, failure: Failure, /, **fields: object) -> None:
        """An error that is followed by its traceback."""
        self._emit(LogLevel.error, event, fields, log_failure=failure)

    def _emit(self, level: Any, event: str, fields: Mapping[str, object], **extra: object) -> None:
        given = {key: value for key, value in fields.items() if value is not None}
        self.counts[event, level.name, given.get("game")] += 1
        line = format_event(event, given)
        self._logger.emit(level, "{line}", line=line, event_name=event, fields=given, **extra)


def format_event(event: str, fields: Mapping[str, object]) -> str:
    return " ".join([event, *(f"{key}={_format(key, value)}" for key, value in fields.items())])


def _format(key: str, value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return str(round(value, 3))
    text = str(value)
    if key in _BARE_KEYS and _WORD.fullmatch(text):
        return text
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{printable(text)}"'


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
