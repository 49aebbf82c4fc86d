"""The shared room list: posting this node's rooms, and fetching the others'."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from math import inf
from weakref import WeakKeyDictionary

from attrs import Factory, define, evolve
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from twistedgames.cluster.directory import Directory, Listing
from twistedgames.cluster.lease import Lease
from twistedgames.cluster.peers import Peers
from twistedgames.server.limits import Limits
from twistedgames.server.lobby.room_list import RoomList
from twistedgames.server.room.room import Room
from twistedgames.server.timing.waiters import Waiters
from twistedgames.server.tournament.tournament import Tournament
from twistedgames.server.tournament.tournaments import Tournaments

# However many players ask, a node reads the list no more often than this, and only its first
# `listed_rooms`. While players merely look at it, it is read once in `WATCH_SECONDS`.
FETCH_SECONDS = 0.2
WATCH_SECONDS = 1.0
PATIENCE_SECONDS = 1.0


@define(eq=False)
class Listings:
    _clock: IReactorTime
    _limits: Limits
    _directory: Directory
    _lease: Lease
    _peers: Peers
    _room_list: RoomList
    _tournaments: Tournaments
    _posted: WeakKeyDictionary[Room | Tournament, Listing] = Factory(WeakKeyDictionary)
    _stale: set[Room] = Factory(set)
    _fetched_at: float = -inf
    _fetching: bool = False
    _askers: Waiters = Factory(Waiters)

    def post(self, room: Room, *, waiting: bool) -> None:
        """In the room's own order of writes, so a seat is on record before its player is told."""
        # Spectators too, since the room may seat them. Entrants are found through their tournament.
        players = frozenset(
            each.player
            for each in (() if room.saved.invited else room.members)
            if not each.screen and not self._tournaments.entered_in(each.player)
        )
        listing = Listing(room.summary, waiting, players, room.game.name)
        before, self._posted[room] = self._posted.get(room), listing
        if before is None or evolve(before, summary=listing.summary) != listing:
            room.save(self._posting(room.code, listing))
        elif listing != before and room not in self._stale:
            # Only the summary has changed. Nobody waits for that, and one write does for a crowd.
            self._stale.add(room)
            self._clock.callLater(FETCH_SECONDS, self._post_summary, room)

    def post_tournament(self, tournament: Tournament) -> None:
        seated = {each.player for room in tournament.rooms for each in room.players}
        listing = Listing(players=frozenset(tournament.still_in | seated))
        if listing != self._posted.get(tournament):
            self._posted[tournament] = listing
            tournament.save(self._posting(tournament.code, listing))

    def _post_summary(self, room: Room) -> None:
        self._stale.remove(room)
        if not room.closed:
            room.save(self._posting(room.code, self._posted[room]), holds=False)

    def _posting(self, code: str, listing: Listing) -> Callable[[], Awaitable[None]]:
        return partial(self._lease.fenced, partial(self._directory.post, code, listing))

    def keep_current(self) -> None:
        if self._room_list.watched and self._clock.seconds() >= self._fetched_at + WATCH_SECONDS:
            self.refresh()

    def refresh(self) -> Deferred[None]:
        """Fires after a fetch that began later than this call, whether or not it worked."""
        fetched = self._askers.wait()
        if not self._fetching:
            Deferred.fromCoroutine(self._serve())
        return fetched

    async def _serve(self) -> None:
        self._fetching = True
        while self._askers:
            await deferLater(
                self._clock, max(0, self._fetched_at + FETCH_SECONDS - self._clock.seconds())
            )
            askers, self._askers = self._askers, Waiters()
            self._fetched_at = self._clock.seconds()
            # The old list is better than none, and the beat reports what is wrong.
            with suppress(Exception):
                fetch = Deferred.fromCoroutine(self._fetch())
                await fetch.addTimeout(PATIENCE_SECONDS, self._clock)
            askers.wake()
        self._fetching = False

    async def _fetch(self) -> None:
        node, limit = self._lease.node, self._limits.listed_rooms
        rooms = await self._directory.list_rooms(node, limit)
        total = sum(peer.info.listed for peer in self._peers if peer.node != node)
        self._room_list.set_remote(rooms, len(rooms) if len(rooms) < limit else max(total, limit))
