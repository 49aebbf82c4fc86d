"""Any `twisted.logger` event as a name and fields, and those as text or JSON."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, Self

from attrs import frozen
from twisted.logger import LogEvent, formatEvent, formatTime

from twistedgames.server.event_log import NAMESPACE, format_event, printable

LEVELS = ("debug", "info", "warn", "error")
MAX_FOREIGN_TEXT = 2000
MAX_TRACEBACK = 8000

# Twisted says these at the same level as "failed to set uid", so only their words tell them apart.
_CHATTER = re.compile(
    r"twistd .* starting up|reactor class:|Starting reactor|set e?uid/|Received SIG"
    r"|Main loop terminated|Server Shut Down|Unable to write to plugin cache"
    r"|(Starting|Stopping) (factory|protocol)|.* starting on |\(\w+ Port .* Closed\)"
)


@frozen
class LogEntry:
    time: float
    level: str
    event: str
    fields: Mapping[str, Any]
    traceback: str | None = None

    @classmethod
    def of(cls, event: LogEvent) -> Self:
        level = event["log_level"].name.replace("critical", "error")
        failure = event.get("log_failure")
        traceback = None if failure is None else failure.getTraceback()[-MAX_TRACEBACK:]
        if "event_name" in event:
            return cls(event["log_time"], level, event["event_name"], event["fields"], traceback)
        text = formatEvent(event)[:MAX_FOREIGN_TEXT]
        if traceback is None and _CHATTER.match(text):
            level = "debug"
        fields = {"source": event.get("log_namespace", "-"), "text": text}
        return cls(event["log_time"], level, "python.message", fields, traceback)

    def as_message(self) -> str:
        """For syslog, which adds the time and the level itself."""
        lines = [format_event(self.event, self.fields)]
        lines += [f"\t{printable(line)}" for line in (self.traceback or "").splitlines()]
        return "\n".join(lines)

    def as_text(self) -> str:
        return f"{formatTime(self.time)} [{NAMESPACE}#{self.level}] {self.as_message()}"

    def as_json(self) -> str:
        time = datetime.fromtimestamp(self.time, UTC).isoformat(timespec="milliseconds")
        head = {"time": time, "level": self.level, "event": self.event}
        rest = {f"{key}_" if key in head else key: value for key, value in self.fields.items()}
        tail = {"traceback": self.traceback} if self.traceback else {}
        return json.dumps({**head, **rest, **tail}, default=str, separators=(",", ":"))
