"""Joins the fast lane, which comes and goes with each stream, to the match that uses it."""

from collections.abc import Callable
from contextlib import suppress

from twisted.internet.error import CannotListenError

from twistedgames.client.lane_reporter import LaneReporter
from twistedgames.client.network import Network
from twistedgames.client.playing import Playing
from twistedgames.client.quality import Quality
from twistedgames.wire.address import Address
from twistedgames.wire.datagrams import LaneState
from twistedgames.wire.replies import State


class FastLane:
    """While it has no lane it does nothing, and the stream does everything."""

    def __init__(
        self,
        network: Network,
        quality: Quality,
        match: Callable[[], Playing | None],
        publish: Callable[[State], None],
    ) -> None:
        self._network = network
        self._quality = quality
        self._match = match
        self._publish = publish
        self._reporter: LaneReporter | None = None

    def open(self, daemon: Address, token: str) -> None:
        # There may be no UDP socket to be had, or the token may be none.
        with suppress(CannotListenError, ValueError):
            self._reporter = LaneReporter(
                self._network,
                daemon,
                bytes.fromhex(token),
                self._quality,
                self._readable_match,
                self._received,
            )

    def close(self) -> None:
        if self._reporter is not None:
            self._reporter.close()
            self._reporter = None

    def wake(self) -> None:
        if self._reporter is not None and self._readable_match():
            self._reporter.wake()

    def carry(self, encoded: bytes) -> bool:
        return self._reporter is not None and self._reporter.carry(encoded)

    def _readable_match(self) -> Playing | None:
        """Without the game's types, its datagrams could not be read."""
        match = self._match()
        return match if match and match.game else None

    def _received(self, datagram: LaneState) -> None:
        if (match := self._match()) and (state := match.unpack(datagram)):
            match.update(state, "udp")
            self._publish(state)
