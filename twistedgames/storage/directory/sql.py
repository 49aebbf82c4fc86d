"""The `Directory`, on three threads with a connection each.

Writes to rooms share the store's batches. Beats have a thread to themselves, so that no backlog
costs the lease, and so have players' look-ups, so that no lock of theirs holds up a match.
"""

import time
from collections.abc import Callable, Sequence
from typing import Any

from twisted.internet.defer import gatherResults

from twistedgames.cluster.directory import Adopted, BeatReply, Listing, NodeInfo, RoomLocation
from twistedgames.server.ports.store import NewMatch, Outcome, SavedPage, SavedRoom
from twistedgames.storage.directory import lookups, members, ownership
from twistedgames.storage.sql import SqlStore
from twistedgames.storage.worker import Worker
from twistedgames.wire.replies import Result, RoomSummary


class SqlDirectory:
    """It works while the store is open."""

    def __init__(self, reactor: Any, store: SqlStore, now: Callable[[], float] = time.time) -> None:
        self._rooms = store.worker
        self._beats = Worker(reactor, store.database)
        self._lookups = Worker(reactor, store.database)
        self._now = now

    async def close(self) -> None:
        await gatherResults([self._beats.stop(), self._lookups.stop()])

    async def join(self, info: NodeInfo) -> int:
        return await self._beats.write(members.join, info)

    async def beat(self, node: int, info: NodeInfo, unfit: Sequence[str]) -> BeatReply | None:
        return await self._beats.write(members.beat, node, info, unfit)

    async def evict(self, other: int) -> bool:
        return await self._beats.write(members.evict, other)

    async def depart(self, node: int) -> None:
        await self._beats.write(members.depart, node)

    async def adopt(self, codes: Sequence[str], node: int) -> list[Adopted]:
        return await self._lookups.write(ownership.adopt, codes, node)

    async def release(self, code: str, node: int) -> None:
        await self._rooms.write(ownership.release, code, node)

    async def post(self, code: str, listing: Listing, node: int) -> None:
        await self._rooms.write(ownership.post, code, listing, node)

    async def find_room(self, code: str) -> RoomLocation | None:
        return await self._lookups.read(lookups.find_room, code)

    async def find_seat(self, player: int) -> RoomLocation | None:
        return await self._lookups.read(lookups.find_seat, player)

    async def list_rooms(self, but: int, limit: int) -> list[RoomSummary]:
        return await self._lookups.read(lookups.list_rooms, but, limit)

    async def hold(self, player: int, node: int) -> int:
        return await self._lookups.write(lookups.hold, player, node)

    async def let_go(self, player: int, node: int) -> None:
        await self._lookups.write(lookups.let_go, player, node)

    async def give_up_seat(self, player: int, node: int) -> bool:
        return await self._lookups.write(lookups.give_up_seat, player, node)

    async def seek(
        self, player: int, game: str, alive: Sequence[int], roomy: Sequence[int], node: int
    ) -> int | None:
        return await self._lookups.write(lookups.seek, player, game, alive, roomy, node)

    async def send_order(self, to: int, body: bytes) -> int:
        return await self._lookups.write(members.send_order, to, body)

    async def answer_order(self, number: int, answer: bytes) -> None:
        await self._lookups.write(members.answer_order, number, answer)

    async def collect_answers(self, numbers: Sequence[int]) -> dict[int, bytes]:
        return await self._lookups.write(members.collect_answers, numbers)

    async def claim_room(self, room: SavedRoom, node: int) -> bool:
        return await self._rooms.write(ownership.claim_room, room, node)

    async def save_room(self, room: SavedRoom, node: int) -> None:
        await self._rooms.write(ownership.save_room, room, node)

    async def drop_room(self, code: str, node: int) -> None:
        await self._rooms.write(ownership.drop_room, code, node, self._now())

    async def open_match(self, room: SavedRoom, match: NewMatch, node: int) -> int:
        return await self._rooms.write(ownership.open_match, room, match, node, self._now())

    async def append(self, number: int, page: SavedPage, node: int) -> None:
        await self._rooms.write_row(ownership.add_pages, (number, page, node), urgent=page.urgent)

    async def close_match(
        self, room: SavedRoom, number: int, page: SavedPage, outcome: Outcome, node: int
    ) -> list[Result]:
        now = self._now()
        return await self._rooms.write(
            ownership.close_match, room, number, page, outcome, node, now
        )
