"""Shows each player to the right node.

An identity has one seat in the whole cluster. A node may seat a player only while it holds them
in the directory and has seen that they sit nowhere else, and it lets go only once the new seat
is on record.
"""

from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any, TypeVar

from twisted.internet.defer import Deferred, DeferredLock

from twistedgames.cluster.directory import BEAT_SECONDS, Peer, RoomLocation
from twistedgames.cluster.locator import RoomLocator
from twistedgames.cluster.member import Member
from twistedgames.cluster.migration import Migration
from twistedgames.cluster.peers import redirect_to
from twistedgames.server.access.addresses import address_block
from twistedgames.server.lobby.lobby import IN_MATCH, as_code
from twistedgames.server.ports.patience import from_store
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.sessions.session import Session
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Redirect

T = TypeVar("T")


class Router:
    def __init__(self, member: Member, migration: Migration) -> None:
        self.entering: dict[Connection, None] = {}
        self._member = member
        self._locator = RoomLocator(member, migration)
        self._turns: dict[int, DeferredLock] = {}

    async def greet(self, connection: Connection, player: int) -> Redirect | None:
        member = self._member
        member.lease.poll()
        if (session := member.server.roster.find(player)) and session.seat is not None:
            return None
        found = await self._locator.reach(connection, partial(member.directory.find_seat, player))
        return redirect_to(found) if isinstance(found, Peer) else None

    async def enter(
        self, session: Session, request: r.Entry, admit: Callable[[], Awaitable[None]]
    ) -> None:
        member, connection, player = self._member, session.connection, session.player
        if session.playing or connection is None:
            await self._stay(request, admit)
            return
        await self._locator.require_lease()
        await self._ask(self._take_turn(player))
        node, peer = member.lease.node, None
        self.entering[connection] = None
        try:
            peer = await self._route(connection, session, request)
            if connection.closed:
                return
            if peer is None:
                await admit()
            elif session.playing:
                raise Refusal(Code.IN_MATCH, IN_MATCH)
            else:
                await self._leave(session)
        finally:
            del self.entering[connection]
            ended = Deferred.fromCoroutine(self._end_turn(session, node))
        if peer is not None:
            # Or that node would send them straight back.
            await self._ask(_after(ended))
            member.resources.log.info("player.redirected", **session.log_fields, to=peer.node)
            connection.send(redirect_to(peer))

    async def _stay(self, request: r.Entry, admit: Callable[[], Awaitable[None]]) -> None:
        """The lobby would say that another node's room does not exist."""
        rooms = self._member.server.lobby.rooms
        if isinstance(request, r.Join | r.Watch) and as_code(request.room) not in rooms:
            raise Refusal(Code.IN_MATCH, IN_MATCH)
        await admit()

    async def _route(
        self, connection: Connection, session: Session, request: r.Entry
    ) -> Peer | None:
        """None for this node."""
        if (peer := await self._hold(connection, session.player)) is not None:
            if session.local:
                raise Refusal(Code.IN_MATCH, "You have a seat on another node of this server.")
            return peer
        if session.local:
            return None
        if isinstance(request, r.Join | r.Watch):
            return await self._route_to_room(connection, session, as_code(request.room))
        return await self._route_to_game(session, request)

    async def _hold(self, connection: Connection, player: int) -> Peer | None:
        """None once we hold the player, and they have no seat elsewhere."""
        member, directory = self._member, self._member.directory

        async def obstacle() -> RoomLocation | None:
            holder = await member.lease.fenced(partial(directory.hold, player))
            if holder != member.lease.node:
                return RoomLocation("", holder, "", None)
            return await directory.find_seat(player)

        while isinstance(found := await self._locator.reach(connection, obstacle), RoomLocation):
            # No node can run their room, so they may give it up for another.
            if await self._ask(member.lease.fenced(partial(directory.forsake, player))):
                return None
            await member.sleep(BEAT_SECONDS)
        return found

    async def _route_to_room(
        self, connection: Connection, session: Session, code: str
    ) -> Peer | None:
        lobby = self._member.server.lobby
        if code in lobby.rooms or not (code.isascii() and code.isalnum()):
            return None
        lobby.guesses.require_some_left(address_block(session.address or ""))
        found = await self._locator.reach(
            connection, partial(self._member.directory.find_room, code)
        )
        if isinstance(found, RoomLocation):
            raise Refusal(Code.UNAVAILABLE, f"No node can run room {code} at the moment.")
        return found

    async def _route_to_game(self, session: Session, request: r.Quick | r.Create) -> Peer | None:
        member, peers = self._member, self._member.peers
        game, me = request.game.strip().lower(), member.lease.node
        roomy = peers.for_game(game)
        if not roomy:
            return None
        if isinstance(request, r.Quick):
            here = session.room
            if here and session.seat is not None and here in member.server.lobby.waiting(game):
                return None
            alive = [peer.node for peer in peers.alive() if not peer.card.draining]
            seek = partial(
                member.directory.seek, session.player, game, alive, [peer.node for peer in roomy]
            )
            if (node := await self._ask(member.lease.fenced(seek))) is not None:
                return None if node == me else peers.find(node)
        return None if any(peer.node == me for peer in roomy) else peers.pick(roomy)

    async def _leave(self, session: Session) -> None:
        if (room := session.room) is not None:
            with room.scope:
                room.leave(session, "went to another node")
            await self._ask(_after(room.outbox.flushed()))

    async def _take_turn(self, player: int) -> None:
        await self._turns.setdefault(player, DeferredLock()).acquire()

    async def _end_turn(self, session: Session, node: int) -> None:
        member, turn = self._member, self._turns[session.player]
        if session.room is not None:
            await session.room.outbox.flushed()
        await member.insist(partial(member.directory.let_go, session.player), node)
        if not turn.waiting:
            del self._turns[session.player]
        turn.release()

    async def _ask(self, call: Coroutine[Any, Any, T]) -> T:
        return await from_store(self._member.resources, call)


async def _after(work: Deferred[None]) -> None:
    """Wait in such a way that losing patience does not cancel the work."""
    done: Deferred[None] = Deferred()
    work.chainDeferred(done)
    await done
