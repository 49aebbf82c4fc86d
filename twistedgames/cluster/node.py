"""One daemon's membership of a cluster: joining, beating, being evicted, and departing."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from msgspec.structs import replace
from twisted.internet.defer import Deferred, TimeoutError
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from twistedgames import __version__
from twistedgames.cluster.directory import (
    BEAT_SECONDS,
    LEASE_SECONDS,
    BeatReply,
    Directory,
    NodeInfo,
    Peer,
)
from twistedgames.cluster.lease import Lease
from twistedgames.cluster.listings import Listings
from twistedgames.cluster.locator import RoomLocator
from twistedgames.cluster.migration import POLL_SECONDS, Migration, send_on
from twistedgames.cluster.peers import Peers
from twistedgames.cluster.relay import Relay
from twistedgames.cluster.router import Router
from twistedgames.cluster.store import FencedStore
from twistedgames.server.event_log import EventLog
from twistedgames.server.lobby.placement import Placement
from twistedgames.server.ports.store import Store
from twistedgames.server.room.room import Room
from twistedgames.server.server import Server
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.sessions.session import Session
from twistedgames.wire.replies import NodeAddress, Nodes, Notice, Redirect
from twistedgames.wire.requests import Entry

BANS_SECONDS = 10
# A node cannot tell whether the database is down, or only cut off from it. So once others could
# have adopted its rooms, it tells its players to look there, and again now and then.
STRANDED_SECONDS = 1.5
STRANDED_AGAIN_SECONDS = 10
HANDOVER_SECONDS = 3
DEPART_SECONDS = 1

_STRANDED = Notice("This server is cut off from its database.", stranded=True)


class Node(Placement):
    """It has its server made around it. Start the server, and then the node."""

    def __init__(
        self,
        clock: IReactorTime,
        log: EventLog,
        store: Store,
        directory: Directory,
        new_server: Callable[..., Server],
    ) -> None:
        self.lease = lease = Lease(clock, log, self._lapsed)
        self.server = server = new_server(
            store=FencedStore(store, directory, lease), placement=self
        )
        self.peers = peers = Peers(server.random)
        self.relay = Relay(clock, directory)
        self.on_beat: Callable[[], object] = lambda: None
        self._clock, self._log, self._directory = clock, log, directory
        self._roster, self._rooms = roster, rooms = server.roster, server.rooms
        self._migration = Migration(
            clock,
            log,
            directory,
            lease,
            peers,
            server.catalog,
            roster,
            rooms,
            server.tournaments,
            server.room_list,
            server.recovery,
        )
        self._listings = Listings(
            clock, server.limits, directory, lease, peers, server.room_list, server.tournaments
        )
        server.tournaments.on_change = self._listings.post_tournament
        locator = RoomLocator(clock, log, lease, peers, self._migration)
        self._router = Router(
            clock,
            log,
            directory,
            lease,
            peers,
            locator,
            roster,
            rooms,
            server.tournaments,
            server.code_guesses,
        )
        self._addresses: set[NodeAddress] = set()
        self._stopped = self._unreachable = False
        self._chores: set[object] = set()
        self._bans_at = 0.0
        self._info = NodeInfo(address=NodeAddress("", 0))
        server.ticker.attach(lease)

    async def start(self, info: NodeInfo) -> None:
        """`info` has the address and the pages. The first beat's failure is the caller's."""
        self._info = info
        await self._beat()
        Deferred.fromCoroutine(self._keep_beating())

    @property
    def successors(self) -> int:
        """How many other nodes could take rooms from this one."""
        return sum(not peer.info.draining for peer in self._others())

    def drain(self) -> None:
        """Hand rooms over for as long as the server is draining."""
        self._begin(self._drain)

    async def stop(self) -> None:
        """Hand over what others can take, stop the server, and leave the rest to be adopted."""
        self._rooms.draining = True
        deadline = self._clock.seconds() + HANDOVER_SECONDS
        while self._clock.seconds() < deadline and self._migration.hand_over():
            await deferLater(self._clock, POLL_SECONDS)
        try:
            await self.server.stop()
        except Exception:
            # Not `finally`, which would also run when an unfinished stop is collected.
            await self._depart()
            raise
        await self._depart()

    async def _depart(self) -> None:
        self._stopped, node = True, self.lease.node
        self._migration.abandon()
        self.lease.end()
        # Otherwise the lease runs out, which takes a little longer.
        with suppress(Exception):
            departing = Deferred.fromCoroutine(self._directory.depart(node))
            await departing.addTimeout(DEPART_SECONDS, self._clock)

    def describe(self) -> NodeInfo:
        server = self.server
        limits, catalog = server.limits, server.catalog
        load = max(
            server.ticker.load / limits.tick_load,
            len(self._rooms) / limits.rooms,
            len(server.roster) / server.admission.capacity,
        )
        return replace(
            self._info,
            name=server.name,
            version=__version__,
            games={game.name: catalog.versions(game.name) for game in catalog},
            offered=[game.name for game in server.games],
            draining=self._rooms.draining,
            load=round(load, 3),
            players=len(server.roster),
            rooms=len(self._rooms),
            listed=len(server.room_list),
            matches=self._rooms.matches,
            people=server.presence.local,
        )

    def addresses(self) -> list[NodeAddress]:
        return self.peers.addresses()

    async def greet(self, connection: Connection, player: int) -> Redirect | None:
        return await self._router.greet(connection, player)

    async def enter(
        self, session: Session, request: Entry, admit: Callable[[], Awaitable[None]]
    ) -> None:
        await self._router.enter(session, request, admit)

    async def refresh_list(self) -> None:
        if self.lease.held:
            await self._listings.refresh()

    def may_move(self, session: Session) -> bool:
        return self.lease.held and session.connection not in self._router.entering

    def will_move(self, room: Room) -> bool:
        return bool(self._migration.successors(room))

    def room_changed(self, room: Room, *, waiting: bool) -> None:
        self._listings.post(room, waiting=waiting)

    async def _keep_beating(self) -> None:
        while True:
            await deferLater(self._clock, BEAT_SECONDS)
            if self._stopped:
                return
            try:
                await self._beat()
            except Exception as error:
                if not self._unreachable and not self._stopped:
                    self._log.error("cluster.unreachable", cause=str(error) or repr(error))
                self._unreachable = True

    async def _beat(self) -> None:
        lease, directory = self.lease, self._directory
        while not self._stopped:
            if not lease.node:
                lease.node = await directory.join(self.describe())
                self._log.info("cluster.joined", node=lease.node)
            sent = self._clock.seconds()
            reply = await directory.beat(lease.node, self.describe(), list(self._migration.unfit))
            if self._stopped:
                return
            if reply is not None:
                break
            self._evicted()
        else:
            return
        self.peers.update(reply.peers)
        lease.renew(sent)
        if self._unreachable:
            self._log.info("cluster.reachable", node=lease.node)
        self._unreachable = False
        self._act_on(reply)
        for peer in reply.peers:
            expired = reply.steady and peer.silence > LEASE_SECONDS
            if expired and await directory.evict(peer.node):
                self._log.warn("node.evicted", node=peer.node, name=peer.info.name)
                self.peers.update([each for each in self.peers if each is not peer])

    def _act_on(self, reply: BeatReply) -> None:
        migration = self._migration
        self._announce_newcomers(reply.peers)
        self.on_beat()
        for order in reply.orders:
            Deferred.fromCoroutine(self.relay.answer(order))
        migration.forget_old_moves()
        if codes := [place.code for place in reply.orphans if migration.wants(place)]:
            Deferred.fromCoroutine(migration.adopt(codes))
        if self._rooms.draining:
            self.drain()
        self._listings.keep_current()
        self.server.presence.set_remote([peer.info.people for peer in self._others()])
        if self._clock.seconds() >= self._bans_at:
            self._bans_at = self._clock.seconds() + BANS_SECONDS
            self._begin(self._load_bans)

    def _others(self) -> list[Peer]:
        return [peer for peer in self.peers.alive() if peer.node != self.lease.node]

    def _announce_newcomers(self, peers: list[Peer]) -> None:
        known, self._addresses = self._addresses, {peer.info.address for peer in peers}
        if known and self._addresses - known:
            for session in self._roster:
                session.send(Nodes(self.peers.addresses()))

    def _lapsed(self) -> None:
        self._log.error("cluster.lease_lapsed", node=self.lease.node)
        self._migration.stall()
        self._begin(self._tell_the_stranded)

    def _evicted(self) -> None:
        self._log.error("cluster.evicted", node=self.lease.node)
        others = self._others()
        self.lease.node = 0
        connections = [*self._migration.abandon(), *self._router.entering]
        self.lease.end()
        for connection in connections:
            # Any node will do, this one too: each knows where the room is, or waits for it.
            send_on([connection], self.peers.pick(others) if others else Peer(0, self._info, 0))

    def _begin(self, chore: Callable[[], Awaitable[None]]) -> None:
        """Unless it is under way."""

        async def run() -> None:
            try:
                await chore()
            finally:
                self._chores.remove(chore)

        if chore not in self._chores:
            self._chores.add(chore)
            Deferred.fromCoroutine(run())

    async def _drain(self) -> None:
        while self._rooms.draining and self._migration.hand_over():
            await deferLater(self._clock, POLL_SECONDS)

    async def _load_bans(self) -> None:
        # In case an order to do so was missed. The beat reports a failure.
        with suppress(Exception):
            await self.server.bans.load()

    async def _tell_the_stranded(self) -> None:
        wait = STRANDED_SECONDS
        while True:
            try:
                regained = Deferred.fromCoroutine(self.lease.regained())
                return await regained.addTimeout(wait, self._clock)
            except TimeoutError:
                wait = STRANDED_AGAIN_SECONDS
            for session in tuple(self._roster):
                if session.seat is not None or (session.room and session in session.room.queue):
                    session.send(_STRANDED)
