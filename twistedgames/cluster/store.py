"""The store as one node's server sees it."""

from functools import partial
from typing import Any

from twistedgames.cluster.directory import Directory
from twistedgames.cluster.lease import Lease
from twistedgames.server.ports.store import (
    NewMatch,
    Outcome,
    SavedPage,
    SavedRoom,
    Store,
    StoredRoom,
)
from twistedgames.wire.replies import Result


class FencedStore:
    """Writes to rooms go through the directory, in this node's name. The rest is passed on."""

    def __init__(self, store: Store, directory: Directory, lease: Lease) -> None:
        self._store = store
        self._directory = directory
        self._fenced = lease.fenced

    def __getattr__(self, name: str) -> Any:
        return getattr(self._store, name)

    async def claim_room(self, room: SavedRoom) -> bool:
        return await self._fenced(partial(self._directory.claim_room, room))

    async def save_room(self, room: SavedRoom) -> None:
        await self._fenced(partial(self._directory.save_room, room))

    async def drop_room(self, code: str) -> None:
        await self._fenced(partial(self._directory.drop_room, code))

    async def open_match(self, room: SavedRoom, match: NewMatch) -> int:
        return await self._fenced(partial(self._directory.open_match, room, match))

    async def append(self, number: int, page: SavedPage) -> None:
        await self._fenced(partial(self._directory.append, number, page))

    async def close_match(
        self, room: SavedRoom, number: int, page: SavedPage, outcome: Outcome
    ) -> list[Result]:
        return await self._fenced(partial(self._directory.close_match, room, number, page, outcome))

    async def load_rooms(self) -> list[StoredRoom]:
        """A node starts with none, and adopts those that have no other."""
        return []
