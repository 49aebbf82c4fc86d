"""The observer that takes the place of twistd's or twist's own."""

import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from twisted.logger import ILogObserver, LogEvent
from zope.interface import implementer

from twistedgames import internals
from twistedgames.daemon.config.settings import Settings
from twistedgames.daemon.log.entries import LEVELS, LogEntry
from twistedgames.daemon.log.folding import LineFolder
from twistedgames.daemon.log.sinks import FileSink, Sink, stream_sink, syslog_sink
from twistedgames.daemon.parent import CannotStart


@implementer(ILogObserver)
class LogWriter:
    def __init__(
        self, reactor: Any, settings: Settings, sink: Sink, runner: Mapping[str, Any] = {}
    ) -> None:
        self.sink = sink
        self.folder = LineFolder(reactor, self._write, settings.limits.log_lines_per_second)
        self._reactor = reactor
        self._usual_format = runner.get("logFormat", "text")
        self._as_text = LogEntry.as_message if runner.get("syslog") else LogEntry.as_text
        self._reported_lost = 0
        self.configure(settings)

    @classmethod
    def for_runner(cls, reactor: Any, settings: Settings, runner: dict[str, Any]) -> Self:
        """Write where the options of twistd or twist say. twistd finds us on its application."""
        try:
            writer = cls(reactor, settings, _sink(runner), runner)
        except OSError as error:
            raise CannotStart(f"cannot open the log {error.filename}: {error.strerror}") from None
        internals.replace_twists_observer(runner, writer)
        return writer

    def start(self) -> None:
        """twistd has forked."""
        self.sink.start()
        self._reactor.addSystemEventTrigger("after", "shutdown", self.flush)

    def configure(self, settings: Settings) -> None:
        self._levels = LEVELS[LEVELS.index(settings.log_level) :]
        as_json = (settings.log_format or self._usual_format) == "json"
        self._format = LogEntry.as_json if as_json else self._as_text
        self.folder.lines_per_second = settings.limits.log_lines_per_second

    def reopen(self) -> None:
        try:
            self.sink.reopen()
        except OSError as error:
            self.tell("error", "log.reopen_failed", file=error.filename, cause=error.strerror)

    def flush(self) -> None:
        self.folder.summarise()
        self.sink.flush()

    def tell(self, level: str, event: str, **fields: object) -> None:
        """Write an event of our own. It needs no reactor, so any thread may."""
        self.sink.write(level, self._format(LogEntry(time.time(), level, event, fields)))

    def __call__(self, event: LogEvent) -> None:
        if threading.current_thread() is not threading.main_thread():
            self._reactor.callFromThread(self, event)
        elif (entry := LogEntry.of(event)).level in self._levels:
            self.folder.offer(entry)

    def _write(self, entry: LogEntry) -> None:
        lost = self.sink.lost
        self.sink.write(entry.level, self._format(entry))
        if self._reported_lost < lost == self.sink.lost:
            count, self._reported_lost = lost - self._reported_lost, lost
            self.tell("error", "log.lost", count=count)


def _sink(runner: Mapping[str, Any]) -> Sink:
    if runner.get("syslog"):
        return syslog_sink("twistedgames" if runner["prefix"] == "twisted" else runner["prefix"])
    if (opened := runner.get("logFile")) is not None:
        standard = opened in (sys.stdout, sys.stderr)
        return stream_sink(opened) if standard else FileSink(Path(opened.name))
    detached = not (runner.get("nodaemon") or runner.get("debug") or sys.platform == "win32")
    name = runner.get("logfile") or ("twistd.log" if detached else "-")
    if name != "-":
        return FileSink(Path(name), runner.get("uid"))
    if detached:
        raise CannotStart("--logfile - needs --nodaemon")
    return stream_sink(sys.stdout)
