"""Tells a tournament's followers how it stands, at a pace that a hall's Wi-Fi can bear."""

from collections.abc import Callable, Iterable

from attrs import Factory, define

from twistedgames.server.sessions.session import Session
from twistedgames.server.timing.timers import Timers

# Each message holds the whole bracket, which for 128 entrants is about 55 KB.
BATCH_BYTES = 500_000
BATCH_SECONDS = 0.5


@define(eq=False)
class Announcer:
    _timers: Timers
    _followers: Callable[[], list[Session]]
    _latest: bytes = b""
    _behind: dict[Session, None] = Factory(dict)
    """Those who lack the latest message, the longest waiting first."""

    def publish(self, message: bytes, askers: Iterable[Session], organiser: int) -> None:
        """Those who asked get it at once, and so does the organiser if it is news."""
        if message != self._latest:
            self._latest = message
            self._behind |= dict.fromkeys(self._followers())
        self._send([*askers, *(each for each in self._behind if each.player == organiser)])
        if self._timers.remaining(self) is None:
            self._send_batch()

    def _send_batch(self) -> None:
        self._send(list(self._behind)[: 1 + BATCH_BYTES // len(self._latest)])
        if self._behind:
            self._timers.start(self, BATCH_SECONDS, self._send_batch)

    def _send(self, sessions: Iterable[Session]) -> None:
        following = set(self._followers())
        for session in dict.fromkeys(sessions):
            self._behind.pop(session, None)
            if session in following and session.connection is not None:
                session.connection.deliver(self._latest)
