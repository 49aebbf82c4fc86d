"""One daemon's membership of a cluster: joining, beating, being evicted, and departing."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import cast

from msgspec.structs import replace
from twisted.internet.defer import Deferred, TimeoutError

from twistedgames import __version__
from twistedgames.cluster.directory import (
    BEAT_SECONDS,
    LEASE_SECONDS,
    BeatReply,
    Directory,
    NodeInfo,
    Order,
    Peer,
)
from twistedgames.cluster.lease import Lease
from twistedgames.cluster.listings import Listings
from twistedgames.cluster.member import Member
from twistedgames.cluster.migration import POLL_SECONDS, Migration, send_on
from twistedgames.cluster.peers import Peers
from twistedgames.cluster.placement import ClusterPlacement
from twistedgames.cluster.router import Router
from twistedgames.cluster.store import FencedStore
from twistedgames.server.ports.store import Store
from twistedgames.server.server import Server
from twistedgames.wire.replies import NodeAddress, Nodes, Notice

BANS_SECONDS = 10
# A node cannot tell whether the database is down, or only cut off from it. So once others could
# have adopted its rooms, it tells its players to look there, and again now and then.
STRANDED_SECONDS = 1.5
STRANDED_AGAIN_SECONDS = 10
HANDOVER_SECONDS = 3
DEPART_SECONDS = 1

_STRANDED = Notice("This server is cut off from its database.", stranded=True)


class Node:
    """Make it before the server starts, and start it after."""

    def __init__(self, server: Server, directory: Directory) -> None:
        resources = server.resources
        lease = Lease(resources.clock, self._lapsed)
        self.member = member = Member(server, resources, directory, lease, Peers(resources.whim))
        self.on_order: Callable[[Order], object] = lambda order: None
        self.on_pulse: Callable[[], object] = lambda: None
        self._log = resources.log
        self._migration = Migration(member)
        self._listings = Listings(member)
        self._router = Router(member, self._migration)
        self._addresses: set[NodeAddress] = set()
        self._stopped = self._unreachable = False
        self._chores: set[object] = set()
        self._bans_at = 0.0
        self._card = NodeInfo(address=NodeAddress("", 0))
        resources.store = cast(Store, FencedStore(resources.store, directory, lease))
        resources.placement = ClusterPlacement(member, self._router, self._listings)
        resources.ticker.attach(lease)

    async def start(self, card: NodeInfo) -> None:
        """`card` has the address and the pages. The first beat's failure is the caller's."""
        self._card = card
        await self._beat()
        Deferred.fromCoroutine(self._keep_beating())

    @property
    def heirs(self) -> int:
        """How many other nodes could take rooms from this one."""
        others = (peer for peer in self.member.peers.alive() if peer.node != self.member.lease.node)
        return sum(not peer.card.draining for peer in others)

    def drain(self) -> None:
        """Hand rooms over for as long as the server is draining."""
        self._begin(self._drain)

    async def stop(self) -> None:
        """Hand over what others can take, stop the server, and leave the rest to be adopted."""
        member = self.member
        member.server.draining = True
        deadline = member.now() + HANDOVER_SECONDS
        while member.now() < deadline and self._migration.hand_over():
            await member.sleep(POLL_SECONDS)
        try:
            await member.server.stop()
        finally:
            self._stopped, node = True, member.lease.node
            # Otherwise the lease runs out, which takes a little longer.
            with suppress(Exception):
                departing = Deferred.fromCoroutine(member.directory.depart(node))
                await departing.addTimeout(DEPART_SECONDS, member.resources.clock)
            self._migration.abandon()
            member.lease.end()

    def describe(self) -> NodeInfo:
        server, resources = self.member.server, self.member.resources
        limits, lobby = resources.limits, server.lobby
        load = max(
            resources.ticker.load / limits.tick_load,
            len(lobby.rooms) / limits.rooms,
            len(server.roster) / server.admission.capacity,
        )
        return replace(
            self._card,
            name=server.name,
            version=__version__,
            games={game.name: resources.catalog.versions(game.name) for game in resources.catalog},
            offered=[game.name for game in lobby.games],
            draining=server.draining,
            load=round(load, 3),
            players=len(server.roster),
            rooms=len(lobby.rooms),
            listed=len(lobby.list),
            matches=lobby.matches,
        )

    async def _keep_beating(self) -> None:
        while True:
            await self.member.sleep(BEAT_SECONDS)
            if self._stopped:
                return
            try:
                await self._beat()
            except Exception as error:
                if not self._unreachable and not self._stopped:
                    self._log.error("cluster.unreachable", cause=str(error) or repr(error))
                self._unreachable = True

    async def _beat(self) -> None:
        member = self.member
        lease, directory = member.lease, member.directory
        while not self._stopped:
            if not lease.node:
                lease.node = await directory.join(self.describe())
                self._log.info("cluster.joined", node=lease.node)
            sent = member.now()
            pulse = await directory.beat(lease.node, self.describe(), list(self._migration.unfit))
            if self._stopped:
                return
            if pulse is not None:
                break
            self._evicted()
        else:
            return
        member.peers.update(pulse.peers)
        lease.renew(sent)
        if self._unreachable:
            self._log.info("cluster.reachable", node=lease.node)
        self._unreachable = False
        self._act_on(pulse)
        for peer in pulse.peers:
            expired = pulse.steady and peer.silence > LEASE_SECONDS
            if expired and await directory.evict(peer.node):
                self._log.warn("node.evicted", node=peer.node, name=peer.card.name)
                member.peers.update([each for each in member.peers if each is not peer])

    def _act_on(self, pulse: BeatReply) -> None:
        member, migration = self.member, self._migration
        self._announce_newcomers(pulse.peers)
        self.on_pulse()
        for order in pulse.orders:
            self.on_order(order)
        migration.forget_old_moves()
        if codes := [place.code for place in pulse.orphans if migration.wants(place)]:
            Deferred.fromCoroutine(migration.adopt(codes))
        if member.server.draining:
            self.drain()
        self._listings.keep_current()
        if member.now() >= self._bans_at:
            self._bans_at = member.now() + BANS_SECONDS
            self._begin(self._load_bans)

    def _announce_newcomers(self, peers: list[Peer]) -> None:
        known, self._addresses = self._addresses, {peer.card.address for peer in peers}
        if known and self._addresses - known:
            for session in self.member.server.roster:
                session.send(Nodes(self.member.peers.addresses()))

    def _lapsed(self) -> None:
        self._log.error("cluster.lease_lapsed", node=self.member.lease.node)
        self._migration.stall()
        self._begin(self._tell_the_stranded)

    def _evicted(self) -> None:
        member = self.member
        self._log.error("cluster.evicted", node=member.lease.node)
        others = [peer for peer in member.peers.alive() if peer.node != member.lease.node]
        member.lease.node = 0
        connections = [*self._migration.abandon(), *self._router.entering]
        member.lease.end()
        for connection in connections:
            # Any node will do, this one too: each knows where the room is, or waits for it.
            send_on([connection], member.peers.pick(others) if others else Peer(0, self._card, 0))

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
        while self.member.server.draining and self._migration.hand_over():
            await self.member.sleep(POLL_SECONDS)

    async def _load_bans(self) -> None:
        # In case an order to do so was missed. The beat reports a failure.
        with suppress(Exception):
            await self.member.server.admission.bans.load()

    async def _tell_the_stranded(self) -> None:
        member, wait = self.member, STRANDED_SECONDS
        while True:
            try:
                regained = Deferred.fromCoroutine(member.lease.regained())
                return await regained.addTimeout(wait, member.resources.clock)
            except TimeoutError:
                wait = STRANDED_AGAIN_SECONDS
            for session in tuple(member.server.roster):
                if session.seat is not None:
                    session.send(_STRANDED)
