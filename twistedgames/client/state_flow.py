"""Takes real-time states to the match: updates from the stream, and all that the fast lane brings.

The lane, and what the updates are against, come and go with each connection.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec import Raw
from twisted.internet.error import CannotListenError

from twistedgames.client.lane_reporter import LaneReporter
from twistedgames.client.match.playing import Playing
from twistedgames.client.match.quality import Quality
from twistedgames.client.network import Network
from twistedgames.client.updates import Updates
from twistedgames.wire.address import Address
from twistedgames.wire.codec import Garbled
from twistedgames.wire.datagrams import LaneState
from twistedgames.wire.packing import as_json
from twistedgames.wire.replies import Layout, State, StreamedUpdate
from twistedgames.wire.requests import Resync
from twistedgames.wire.updates import Update, decode_update


class StateFlow:
    """While it has no lane, the stream does everything."""

    def __init__(
        self,
        network: Network,
        quality: Quality,
        match: Callable[[], Playing | None],
        send: Callable[[Resync], object],
        publish: Callable[[State], None],
    ) -> None:
        self._network = network
        self._quality = quality
        self._match = match
        self._send = send
        self._publish = publish
        self._reporter: LaneReporter | None = None
        self._updates: Updates[Raw] | None = None

    def open_lane(self, daemon: Address, token: str) -> None:
        # There may be no UDP socket to be had, or the token may be none.
        with suppress(CannotListenError, ValueError):
            self._reporter = LaneReporter(
                self._network,
                daemon,
                bytes.fromhex(token),
                self._quality,
                self._readable_match,
                self._from_lane,
                self._newest_update,
            )

    def close(self) -> None:
        if self._reporter is not None:
            self._reporter.close()
        self._reporter = self._updates = None

    def wake(self) -> None:
        if self._reporter is not None and self._readable_match():
            self._reporter.wake()

    def carry(self, encoded: bytes) -> bool:
        return self._reporter is not None and self._reporter.carry(encoded)

    def streamed(self, message: Layout | StreamedUpdate, by: str) -> None:
        if isinstance(message, Layout):
            self._updates = Updates(
                message.epoch, partial(as_json, layout=message.view), self._send
            )
            self.wake()
        elif update := decode_update(message.data):
            self._take(update, by)

    def _readable_match(self) -> Playing | None:
        """It takes the game's types, or a layout, to read datagrams."""
        match = self._match()
        return match if match and (match.game or self._updates) else None

    def _newest_update(self) -> int | None:
        match, updates = self._match(), self._updates
        return updates.newest if match and updates and updates.epoch == match.epoch else None

    def _from_lane(self, datagram: LaneState | Update) -> None:
        # Anyone can send a datagram, so one that makes no sense is only dropped.
        with suppress(Garbled):
            self._take(datagram, "udp")

    def _take(self, news: LaneState | Update, by: str) -> None:
        match = self._match()
        if isinstance(news, LaneState):
            state = match.unpack(news) if match else None
        else:
            view = self._updates.read(news) if self._updates else None
            state = match.complete(news, view) if match and view else None
        if match and state:
            match.update(state, by)
            self._publish(state)
