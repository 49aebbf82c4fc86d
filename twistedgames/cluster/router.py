"""Sends each player to the right node.

An identity has one seat in the whole cluster. A node may seat a player only while it holds them
in the directory and has seen that they sit nowhere else, and it lets go only once the new seat
is on record.
"""

from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any, TypeVar

from attrs import Factory, define
from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from twistedgames.cluster.directory import BEAT_SECONDS, Directory, Peer, RoomLocation
from twistedgames.cluster.lease import Lease
from twistedgames.cluster.locator import RoomLocator
from twistedgames.cluster.peers import Peers, redirect_to
from twistedgames.server.access.addresses import address_block
from twistedgames.server.access.guesses import Guesses
from twistedgames.server.codes import as_code
from twistedgames.server.event_log import EventLog
from twistedgames.server.lobby.open_rooms import OpenRooms
from twistedgames.server.ports.patience import from_store
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.sessions.session import IN_MATCH, Session
from twistedgames.server.tournament.tournaments import Tournaments
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Redirect

T = TypeVar("T")


@define(eq=False)
class Router:
    _clock: IReactorTime
    _log: EventLog
    _directory: Directory
    _lease: Lease
    _peers: Peers
    _locator: RoomLocator
    _roster: Roster
    _rooms: OpenRooms
    _tournaments: Tournaments
    _code_guesses: Guesses
    entering: dict[Connection, None] = Factory(dict)
    _turns: dict[int, DeferredLock] = Factory(dict)

    async def greet(self, connection: Connection, player: int) -> Redirect | None:
        self._lease.poll()
        if (session := self._roster.find(player)) and session.seat is not None:
            return None
        found = await self._locator.reach(connection, partial(self._directory.find_seat, player))
        return redirect_to(found) if isinstance(found, Peer) else None

    async def enter(
        self, session: Session, request: r.Entry, admit: Callable[[], Awaitable[None]]
    ) -> None:
        connection, player = session.connection, session.player
        if session.playing or connection is None:
            await self._stay(request, admit)
            return
        await self._locator.require_lease()
        await self._ask(self._take_turn(player))
        node, peer = self._lease.node, None
        self.entering[connection] = None
        try:
            peer = await self._route(connection, session, request)
            if connection.closed:
                return
            if peer is None:
                await admit()
            else:
                session.require_no_match()
                self._require_no_tournament(session)
                await self._leave(session)
        finally:
            del self.entering[connection]
            ended = Deferred.fromCoroutine(self._end_turn(session, node))
        if peer is not None:
            # Or that node would send them straight back.
            await self._ask(_after(ended))
            self._log.info("player.redirected", **session.log_fields, to=peer.node)
            connection.send(redirect_to(peer))

    async def _stay(self, request: r.Entry, admit: Callable[[], Awaitable[None]]) -> None:
        """The lobby would say that another node's room does not exist."""
        if isinstance(request, r.Join | r.Watch) and not self._is_here(as_code(request.room)):
            raise Refusal(Code.IN_MATCH, IN_MATCH)
        await admit()

    def _is_here(self, code: str) -> bool:
        return code in self._rooms or code in self._tournaments

    def _require_no_tournament(self, session: Session) -> None:
        if (tournament := self._tournaments.entered_in(session.player)) is not None:
            message = (
                f"That is on another node, and tournament {tournament.code} needs you on this one."
            )
            raise Refusal(Code.IN_MATCH, message)

    async def _route(
        self, connection: Connection, session: Session, request: r.Entry
    ) -> Peer | None:
        """None for this node."""
        # A screen's number is only this node's, and it never has a seat.
        if not session.screen and (peer := await self._hold(connection, session.player)):
            if session.local:
                raise Refusal(Code.IN_MATCH, "You have a seat on another node of this server.")
            return peer
        if session.local:
            return None
        self._tournaments.require_free(session, request)
        if isinstance(request, r.Join | r.Watch):
            return await self._route_to_room(connection, session, as_code(request.room))
        return await self._route_to_game(session, request)

    async def _hold(self, connection: Connection, player: int) -> Peer | None:
        """None once we hold the player, and they have no seat elsewhere."""
        directory = self._directory

        async def obstacle() -> RoomLocation | None:
            holder = await self._lease.fenced(partial(directory.hold, player))
            if holder != self._lease.node:
                return RoomLocation("", holder, "", None)
            return await directory.find_seat(player)

        while isinstance(found := await self._locator.reach(connection, obstacle), RoomLocation):
            # No node can run their room, so they may give it up for another.
            if await self._ask(self._lease.fenced(partial(directory.give_up_seat, player))):
                return None
            await deferLater(self._clock, BEAT_SECONDS)
        return found

    async def _route_to_room(
        self, connection: Connection, session: Session, code: str
    ) -> Peer | None:
        if self._is_here(code) or not (code.isascii() and code.isalnum()):
            return None
        self._code_guesses.require_some_left(address_block(session.address or ""))
        found = await self._locator.reach(connection, partial(self._directory.find_room, code))
        if isinstance(found, RoomLocation):
            raise Refusal(Code.UNAVAILABLE, f"No node can run room {code} at the moment.")
        return found

    async def _route_to_game(self, session: Session, request: r.Quick | r.Create) -> Peer | None:
        peers = self._peers
        game, me = request.game.strip().lower(), self._lease.node
        roomy = peers.for_game(game)
        if not roomy:
            return None
        if isinstance(request, r.Quick):
            here = session.room
            if here and session.seat is not None and here in self._rooms.waiting(game):
                return None
            alive = [peer.node for peer in peers.alive() if not peer.info.draining]
            seek = partial(
                self._directory.seek, session.player, game, alive, [peer.node for peer in roomy]
            )
            if (node := await self._ask(self._lease.fenced(seek))) is not None:
                return None if node == me else peers.find(node)
        return None if any(peer.node == me for peer in roomy) else peers.pick(roomy)

    async def _leave(self, session: Session) -> None:
        if (room := session.room) is not None:
            room.leave(session, "went to another node")
            await self._ask(_after(room.flushed()))

    async def _take_turn(self, player: int) -> None:
        await self._turns.setdefault(player, DeferredLock()).acquire()

    async def _end_turn(self, session: Session, node: int) -> None:
        turn = self._turns[session.player]
        if session.room is not None:
            await session.room.flushed()
        await self._lease.insist(partial(self._directory.let_go, session.player), node)
        if not turn.waiting:
            del self._turns[session.player]
        turn.release()

    async def _ask(self, call: Coroutine[Any, Any, T]) -> T:
        return await from_store(call, self._clock, self._log)


async def _after(work: Deferred[None]) -> None:
    """Wait in such a way that losing patience does not cancel the work."""
    done: Deferred[None] = Deferred()
    work.chainDeferred(done)
    await done
