"""Real time's steady flow of states, to each member in the form that its client asked for."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from msgspec import Raw

from twistedgames.engine.match import AnyMatch
from twistedgames.server.limits import Limits
from twistedgames.server.room.match.feed import Feed
from twistedgames.server.room.match.sizes import encode_view, require_within
from twistedgames.server.room.member import Channel
from twistedgames.wire import codec, updates
from twistedgames.wire.datagrams import MAX_DATAGRAM, encode_counted_state, encode_state
from twistedgames.wire.packing import UNPACKABLE, Packer, packer
from twistedgames.wire.replies import Layout, State
from twistedgames.wire.updates import UPDATE, UPDATE_HEAD

# A packed view that is no larger goes whole. Its difference would save less than it costs to make.
SMALL_VIEW = 48

_head = UPDATE_HEAD.pack


class _Viewers(NamedTuple):
    """All who get the same view."""

    viewpoint: int | None
    pack: Callable[[Any], bytes]
    fed: list[tuple[Channel, int | None, Feed]]
    """Those that asked for differences, with their seats."""
    others: list[Channel]


class Audience:
    """A view is built once for all who share it, and each form of it only if someone needs that."""

    def __init__(self, match: AnyMatch, epoch: int, acks: list[int], limits: Limits) -> None:
        self._match, self._epoch, self._acks, self._limits = match, epoch, acks, limits
        self._packers: dict[int | None, Packer[Any]] = {}
        self._encode_state = encode_counted_state if match.game.drop_in else encode_state
        self._seats: Mapping[Channel, int | None] = {}
        self._feeds: dict[tuple[Channel, int | None], Feed] = {}
        self._groups: list[_Viewers] | None = None

    def connect(self, seats: Mapping[Channel, int | None]) -> None:
        self._seats, self._groups = seats, None
        self._feeds = {key: self._feeds[key] for key in seats.items() if key in self._feeds}

    def state(self, view: Raw) -> State:
        return State(self._match.step, view, None, acks=self._acks, epoch=self._epoch)

    def send(self, now: float) -> None:
        match, acks = self._match, self._acks
        step = match.step
        stamp = updates.stamp(self._epoch, step)
        for viewpoint, pack, fed, others in self._groups or self._group():
            view = match.rules.view(viewpoint)
            try:
                packed = pack(view)
            except UNPACKABLE:
                self._send_whole(view, None, others + [each[0] for each in fed], now)
                continue
            if others:
                self._send_whole(view, packed, others, now)
            small = len(packed) <= SMALL_VIEW
            if not small:
                require_within(len(packed), self._limits.view_bytes, "a view")
            edits: dict[int, bytes] = {}
            for connection, seat, feed in fed:
                ack = 0 if seat is None else acks[seat] & 0xFF
                if feed.sent or not small:
                    feed.send(stamp, step, ack, packed, edits, now)
                elif (lane := connection.lane) is not None and now < lane.open_until:
                    lane.send(_head(UPDATE, stamp, ack, 0) + packed)
                else:
                    connection.offer_update(_head(UPDATE, stamp, ack, 0) + packed)

    def _send_whole(
        self, view: object, packed: bytes | None, connections: list[Channel], now: float
    ) -> None:
        datagram = line = None
        for connection in connections:
            if packed and (lane := connection.lane) is not None and now < lane.open_until:
                step = self._match.step
                datagram = datagram or self._encode_state(self._epoch, step, self._acks, packed)
                if len(datagram) <= MAX_DATAGRAM:
                    lane.send(datagram)
                    continue
            line = line or codec.encode(self.state(encode_view(view, self._limits)))
            connection.offer(line)

    def _group(self) -> list[_Viewers]:
        game, groups = self._match.game, dict[int | None, _Viewers]()
        for connection, seat in self._seats.items():
            viewpoint = None if game.shared_view else seat
            pack = self._packer(viewpoint).pack
            group = groups.setdefault(viewpoint, _Viewers(viewpoint, pack, [], []))
            if not connection.differences:
                group.others.append(connection)
                continue
            if (connection, seat) not in self._feeds:
                self._feeds[connection, seat] = Feed(connection, self._limits)
                connection.deliver(codec.encode(Layout(self._epoch, packer(game.view).layout)))
            group.fed.append((connection, seat, self._feeds[connection, seat]))
        self._groups = list(groups.values())
        return self._groups

    def _packer(self, viewpoint: int | None) -> Packer[Any]:
        if viewpoint not in self._packers:
            self._packers[viewpoint] = packer(self._match.game.view).for_one_viewer()
        return self._packers[viewpoint]
