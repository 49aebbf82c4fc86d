"""A message that is the same for all in the lobby, and is sent again when it changes."""

from collections.abc import Callable
from itertools import islice

from attrs import Factory, define
from twisted.internet.interfaces import IDelayedCall, IReactorTime

from twistedgames.server.sessions.session import Session
from twistedgames.wire import codec
from twistedgames.wire.replies import AnyReply

# Changes are gathered, and then sent to a few readers at a time. So it costs the same however
# busy the server is: a bigger crowd just hears of changes later.
READERS_PER_BATCH = 50
BATCH_SECONDS = 0.1


@define(eq=False)
class Bulletin:
    _clock: IReactorTime
    _compose: Callable[[], AnyReply]
    _gather_seconds: float
    _readers: dict[Session, int] = Factory(dict)
    """The version that each has seen, with the stalest first."""
    _version: int = 0
    _encoded: bytes = b""
    _stale: bool = True
    _call: IDelayedCall | None = None

    @property
    def watched(self) -> bool:
        return bool(self._readers)

    def subscribe(self, session: Session) -> None:
        """Send it now, too."""
        self._refresh()
        self._send(session)

    def unsubscribe(self, session: Session) -> None:
        self._readers.pop(session, None)

    def changed(self) -> None:
        self._stale = True
        if self._call is None and self._readers:
            self._call = self._clock.callLater(self._gather_seconds, self._push)

    def stop(self) -> None:
        self._readers.clear()
        if self._call is not None:
            self._call.cancel()
            self._call = None

    def _refresh(self) -> None:
        if self._stale and (encoded := codec.encode(self._compose())) != self._encoded:
            self._encoded, self._version = encoded, self._version + 1
        self._stale = False

    def _send(self, session: Session) -> None:
        self.unsubscribe(session)
        if session.connection is not None:
            self._readers[session] = self._version
            session.connection.deliver(self._encoded)

    def _push(self) -> None:
        self._call = None
        self._refresh()
        for session, seen in list(islice(self._readers.items(), READERS_PER_BATCH)):
            if seen != self._version:
                self._send(session)
        behind = next(iter(self._readers.values()), self._version) != self._version
        if behind and self._call is None:
            self._call = self._clock.callLater(BATCH_SECONDS, self._push)
