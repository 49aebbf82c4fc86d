"""One client's real-time states, as differences from states that it is known to have.

A datagram is against the newest update that the client has reported, so any may be lost. The
stream loses nothing, so there the last that was written will do as well. A whole view goes on the
stream, which takes any size, and the lane takes over when the client reports that it has it.

Only what was sent to this client is ever a baseline. So a difference tells it nothing that its own
views did not, whatever it claims to have.
"""

from twistedgames.server.limits import Limits
from twistedgames.server.room.member import Channel
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.wire.datagrams import MAX_DATAGRAM
from twistedgames.wire.differences import difference
from twistedgames.wire.updates import MAX_BASELINES, MAX_STEPS_BACK, UPDATE, UPDATE_HEAD

# Large views have fewer baselines. Clients that share a view share its bytes.
MAX_BASELINE_BYTES = 4 * 1024 * 1024

_head = UPDATE_HEAD.pack


class Feed:
    __slots__ = ("_connection", "_limits", "_streamed", "_wholes", "sent")

    def __init__(self, connection: Channel, limits: Limits) -> None:
        self._connection, self._limits = connection, limits
        self.sent: dict[int, tuple[int, bytes]] = {}
        """By stamp, oldest first: the step and the packed view."""
        self._streamed = -1
        self._wholes = RateLimit()

    def send(
        self, stamp: int, step: int, ack: int, view: bytes, edits: dict[int, bytes], now: float
    ) -> None:
        """`edits` holds the differences that lead to this view, by step, for all who share it."""
        connection, sent, lane = self._connection, self.sent, self._connection.lane
        if connection.wants_whole:
            connection.wants_whole = False
            sent.clear()
        reported = -1 if lane is None else lane.has
        if lane is not None and now < lane.open_until and reported in sent:
            update = self._against(reported, stamp, step, ack, view, edits)
            if len(update) <= MAX_DATAGRAM:
                lane.send(update)
                self._keep(reported, stamp, step, view)
                return
        base = self._streamed
        if reported in sent and (base not in sent or sent[base][0] < sent[reported][0]):
            base = reported
        if base in sent:
            update = self._against(base, stamp, step, ack, view, edits)
        elif self._may_send_whole(now):
            update = _head(UPDATE, stamp, ack, 0) + view
        else:
            return
        if connection.offer_update(update):
            self._streamed = stamp
            # Reports lag behind the stream, and must still find what they name.
            self._keep(base if lane is None else reported, stamp, step, view)

    def _against(
        self, base: int, stamp: int, step: int, ack: int, view: bytes, edits: dict[int, bytes]
    ) -> bytes:
        then, old = self.sent[base]
        if step - then <= MAX_STEPS_BACK:
            if (body := edits.get(then)) is None:
                body = edits[then] = difference(old, view)
            if len(body) < len(view):
                return _head(UPDATE, stamp, ack, step - then) + body
        return _head(UPDATE, stamp, ack, 0) + view

    def _keep(self, oldest_needed: int, stamp: int, step: int, view: bytes) -> None:
        sent = self.sent
        if oldest_needed in sent:
            for older in [*sent]:
                if older == oldest_needed:
                    break
                del sent[older]
        while (kept := len(sent)) >= MAX_BASELINES or kept * len(view) > MAX_BASELINE_BYTES:
            del sent[next(iter(sent))]
        sent[stamp] = step, view

    def _may_send_whole(self, now: float) -> bool:
        limits = self._limits
        return not self._wholes.take(now, limits.whole_states_per_second, limits.whole_state_burst)
