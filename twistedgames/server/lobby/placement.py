"""Where rooms live. This is all that the server knows of a cluster.

As it stands it is for a daemon on its own, where every room is here. `twistedgames.cluster`
overrides it.
"""

from collections.abc import Awaitable, Callable

from twistedgames.server.room.room import Room
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.sessions.session import Session
from twistedgames.wire.replies import NodeAddress, Redirect
from twistedgames.wire.requests import Entry


class Placement:
    def addresses(self) -> list[NodeAddress]:
        """For a client to try when this node is gone."""
        return []

    async def greet(self, connection: Connection, player: int) -> Redirect | None:
        """Where a returning player's seat is, unless it is here or they have none."""
        return None

    async def enter(
        self, session: Session, request: Entry, admit: Callable[[], Awaitable[None]]
    ) -> None:
        """Let `admit` answer a request for a room, or send the player to another node."""
        await admit()

    async def refresh_list(self) -> None:
        """A player is about to be shown the room list."""

    def may_move(self, session: Session) -> bool:
        """Whether the lobby may now take this player to another of this node's rooms, unasked."""
        return True

    def will_move(self, room: Room) -> bool:
        """Whether draining hands this room to another node, so that its matches may start."""
        return False

    def room_changed(self, room: Room, *, waiting: bool) -> None:
        """Called before the change is saved or told. Quick match may fill a `waiting` room."""
