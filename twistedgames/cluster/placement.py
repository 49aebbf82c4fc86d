"""The cluster's side of `server.placement`."""

from collections.abc import Awaitable, Callable

from twistedgames.cluster.listings import Listings
from twistedgames.cluster.member import Member
from twistedgames.cluster.migration import heirs
from twistedgames.cluster.router import Router
from twistedgames.server.lobby.placement import Placement
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.sessions.session import Session
from twistedgames.wire.replies import NodeAddress, Redirect
from twistedgames.wire.requests import Entry


class ClusterPlacement(Placement):
    def __init__(self, member: Member, router: Router, listings: Listings) -> None:
        self._member = member
        self._router = router
        self._listings = listings

    def addresses(self) -> list[NodeAddress]:
        return self._member.peers.addresses()

    async def greet(self, connection: Connection, player: int) -> Redirect | None:
        return await self._router.greet(connection, player)

    async def enter(
        self, session: Session, request: Entry, admit: Callable[[], Awaitable[None]]
    ) -> None:
        await self._router.enter(session, request, admit)

    async def refresh_list(self) -> None:
        if self._member.lease.held:
            await self._listings.refresh()

    def will_move(self, room: Room) -> bool:
        return bool(heirs(self._member, room))

    def room_changed(self, room: Room, *, waiting: bool) -> None:
        self._listings.post(room, waiting=waiting)
