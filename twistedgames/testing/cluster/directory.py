"""A cluster's database in memory. The tests hold it and the real one to the same contract."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from attrs import Factory, define

from twistedgames.cluster import directory as d
from twistedgames.cluster.directory import (
    Adopted,
    BeatReply,
    Fenced,
    Listing,
    NodeInfo,
    Order,
    Peer,
    RoomLocation,
)
from twistedgames.cluster.peers import can_run
from twistedgames.server.lobby.room_list import joinable
from twistedgames.server.ports.store import NewMatch, Outcome, SavedPage, SavedRoom
from twistedgames.storage.memory import MemoryStore
from twistedgames.wire.replies import Result, RoomSummary


@define
class _Node:
    info: NodeInfo
    beat: float
    steady: float


@define
class _Room:
    node: int | None
    game: str
    listing: Listing = Factory(Listing)
    handed: bool = False
    version: int | None = None


class MemoryDirectory:
    """It passes the rest of the `Store` on, so one object stands for the whole database."""

    def __init__(self, store: MemoryStore, now: Callable[[], float]) -> None:
        self.nodes: dict[int, _Node] = {}
        self.places: dict[str, _Room] = {}
        self.seats: dict[int, str] = {}
        self.holds: dict[int, int] = {}
        self._store = store
        self._now = now
        self._numbers = count(1)
        self._seeking: dict[int, str] = {}
        self._orders: dict[int, list[Order]] = {}
        self._answers: dict[int, bytes] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._store, name)

    async def join(self, info: NodeInfo) -> int:
        self.nodes[node := next(self._numbers)] = _Node(info, self._now(), self._now())
        return node

    async def beat(self, node: int, info: NodeInfo, unfit: Sequence[str]) -> BeatReply | None:
        if (row := self.nodes.get(node)) is None:
            return None
        now = self._now()
        if now - row.beat > d.GAP_SECONDS:
            row.steady = now
        row.info, row.beat = info, now
        peers = [Peer(number, each.info, now - each.beat) for number, each in self.nodes.items()]
        orphans = [
            self._place(code)
            for code, room in self.places.items()
            if room.node is None and code not in unfit and can_run(info, room.game, room.version)
        ]
        steady = now - row.steady >= d.LEASE_SECONDS
        return BeatReply(peers, steady, orphans[: d.ORPHANS_PER_BEAT], self._orders.pop(node, []))

    async def evict(self, other: int) -> bool:
        row = self.nodes.get(other)
        if expired := row is not None and self._now() - row.beat > d.LEASE_SECONDS:
            self._remove(other, handed=False)
        return expired

    async def depart(self, node: int) -> None:
        self._remove(node, handed=True)

    async def adopt(self, codes: Sequence[str], node: int) -> list[Adopted]:
        self._fence(node)
        adopted = []
        for stored in await self._store.load_rooms():
            room = self.places[code := stored.room.code]
            if code in codes and room.node in (None, node):
                room.node = node
                players = frozenset(each for each, at in self.seats.items() if at == code)
                adopted.append(Adopted(stored, players, room.handed))
        return adopted

    async def release(self, code: str, node: int) -> None:
        self._fence(node)
        if (room := self.places.get(code)) and room.node == node:
            room.node, room.handed = None, True

    async def post(self, code: str, listing: Listing, node: int) -> None:
        room = self._ours(code, node)
        room.listing, room.game = listing, listing.game or room.game
        self._seat(code, listing.players)

    async def find_room(self, code: str) -> RoomLocation | None:
        return self._place(code) if code in self.places else None

    async def find_seat(self, player: int) -> RoomLocation | None:
        return await self.find_room(self.seats.get(player, ""))

    async def list_rooms(self, but: int, limit: int) -> list[RoomSummary]:
        rooms = (room for room in self.places.values() if room.node not in (None, but))
        listed = (room.listing.summary for room in rooms if room.listing.summary)
        return sorted(listed, key=lambda summary: not joinable(summary))[:limit]

    async def hold(self, player: int, node: int) -> int:
        self._fence(node)
        return self.holds.setdefault(player, node)

    async def let_go(self, player: int, node: int) -> None:
        if self.holds.get(player) == node:
            del self.holds[player]
            self._seeking.pop(player, None)

    async def give_up_seat(self, player: int, node: int) -> bool:
        self._fence(node)
        if (place := await self.find_seat(player)) and place.node is not None:
            return False
        self.seats.pop(player, None)
        return True

    async def seek(
        self, player: int, game: str, alive: Sequence[int], roomy: Sequence[int], node: int
    ) -> int | None:
        self._fence(node)
        rooms = (room for room in self.places.values() if room.game == game)
        waiting = [room.node for room in rooms if room.listing.waiting and room.node in alive]
        seeking = (self.holds[each] for each, sought in self._seeking.items() if sought == game)
        found = next(iter([*waiting, *sorted(each for each in seeking if each in roomy)]), None)
        if found in (None, node) and self.holds.get(player) == node:
            self._seeking[player] = game
        return found

    async def send_order(self, to: int, body: bytes) -> int:
        self._orders.setdefault(to, []).append(Order(number := next(self._numbers), body))
        return number

    async def answer_order(self, number: int, answer: bytes) -> None:
        self._answers[number] = answer

    async def collect_answers(self, numbers: Sequence[int]) -> dict[int, bytes]:
        return {number: self._answers.pop(number) for number in numbers if number in self._answers}

    async def claim_room(self, room: SavedRoom, node: int) -> bool:
        self._fence(node)
        if claimed := room.code not in self.places and await self._store.claim_room(room):
            self.places[room.code] = _Room(node, room.game)
        return claimed

    async def save_room(self, room: SavedRoom, node: int) -> None:
        self._ours(room.code, node)
        await self._store.save_room(room)

    async def drop_room(self, code: str, node: int) -> None:
        self._fence(node)
        if (room := self.places.get(code)) and room.node == node:
            del self.places[code]
            self._seat(code, frozenset())
            await self._store.drop_room(code)

    async def open_match(self, room: SavedRoom, match: NewMatch, node: int) -> int:
        self._ours(room.code, node).version = match.version
        return await self._store.open_match(room, match)

    async def append(self, number: int, page: SavedPage, node: int) -> None:
        self._ours(self._store.matches[number].room.code, node)
        await self._store.append(number, page)

    async def close_match(
        self, room: SavedRoom, number: int, page: SavedPage, outcome: Outcome, node: int
    ) -> list[Result]:
        self._ours(room.code, node).version = None
        return await self._store.close_match(room, number, page, outcome)

    def _fence(self, node: int) -> None:
        if node not in self.nodes:
            raise Fenced

    def _ours(self, code: str, node: int) -> _Room:
        if (room := self.places.get(code)) is None or room.node != node:
            raise Fenced
        return room

    def _place(self, code: str) -> RoomLocation:
        room = self.places[code]
        return RoomLocation(code, room.node, room.game, room.version)

    def _seat(self, code: str, players: frozenset[int]) -> None:
        self.seats = {player: at for player, at in self.seats.items() if at != code}
        self.seats |= dict.fromkeys(sorted(players), code)

    def _remove(self, node: int, *, handed: bool) -> None:
        self.nodes.pop(node, None)
        for room in self.places.values():
            if room.node == node:
                room.node, room.handed = None, handed
        self.holds = {player: by for player, by in self.holds.items() if by != node}
        self._seeking = {each: game for each, game in self._seeking.items() if each in self.holds}
