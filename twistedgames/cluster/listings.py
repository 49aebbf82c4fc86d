"""The shared room list: posting this node's rooms, and fetching the others'."""

from contextlib import suppress
from functools import partial
from math import inf
from weakref import WeakKeyDictionary

from twisted.internet.defer import Deferred

from twistedgames.cluster.directory import Listing
from twistedgames.cluster.member import Member
from twistedgames.server.room.room import Room

# However many players ask, a node reads the list no more often than this, and only its first
# `listed_rooms`. While players merely look at it, it is read once in `WATCH_SECONDS`.
FETCH_SECONDS = 0.2
WATCH_SECONDS = 1.0
PATIENCE_SECONDS = 1.0


class Listings:
    def __init__(self, member: Member) -> None:
        self._member = member
        self._posted: WeakKeyDictionary[Room, Listing] = WeakKeyDictionary()
        self._fetched_at = -inf
        self._fetching = False
        self._askers: list[Deferred[None]] = []

    def post(self, room: Room, *, waiting: bool) -> None:
        """In the room's own order of writes, so a seat is on record before its player is told."""
        member = self._member
        players = frozenset(session.player for session in room.seating.players)
        listing = Listing(member.server.lobby.list.find(room.code), waiting, players)
        if listing != self._posted.get(room):
            self._posted[room] = listing
            post = partial(member.directory.post, room.code, listing)
            room.outbox.save(partial(member.lease.fenced, post))

    def keep_current(self) -> None:
        member = self._member
        if member.server.lobby.list.watched and member.now() >= self._fetched_at + WATCH_SECONDS:
            self.refresh()

    def refresh(self) -> Deferred[None]:
        """Fires after a fetch that began later than this call, whether or not it worked."""
        asker: Deferred[None] = Deferred()
        self._askers.append(asker)
        if not self._fetching:
            Deferred.fromCoroutine(self._serve())
        return asker

    async def _serve(self) -> None:
        member = self._member
        self._fetching = True
        while self._askers:
            await member.sleep(max(0, self._fetched_at + FETCH_SECONDS - member.now()))
            askers, self._askers, self._fetched_at = self._askers, [], member.now()
            # The old list is better than none, and the beat reports what is wrong.
            with suppress(Exception):
                fetch = Deferred.fromCoroutine(self._fetch())
                await fetch.addTimeout(PATIENCE_SECONDS, member.resources.clock)
            for asker in askers:
                asker.callback(None)
        self._fetching = False

    async def _fetch(self) -> None:
        member = self._member
        node, limit = member.lease.node, member.resources.limits.listed_rooms
        rooms = await member.directory.list_rooms(node, limit)
        total = sum(peer.card.listed for peer in member.peers if peer.node != node)
        member.server.lobby.list.set_remote(
            rooms, len(rooms) if len(rooms) < limit else max(total, limit)
        )
