"""What the nodes of a cluster share besides the store: who is alive, and who has which room.

A node has one lease, for all its rooms. Evicting it frees them, and ends its number for good.
Every call that takes a `node` and changes something is fenced: it fails unless that node is still
a member, and a write to a room fails unless the room is that node's. The check and the change are
one transaction. All times are by the database's clock.
"""

from collections.abc import Sequence
from typing import Protocol

from attrs import frozen
from msgspec import Struct

from twistedgames.server.ports.archive import StoreError
from twistedgames.server.ports.store import NewMatch, Outcome, SavedPage, SavedRoom, StoredRoom
from twistedgames.wire.replies import NodeAddress, People, Result, RoomSummary

BEAT_SECONDS = 0.5
LEASE_SECONDS = 4.0
# A longer gap between a node's beats may have been the database's fault, which would have kept
# the others from beating too. So that node evicts nobody until it has beaten for a whole lease.
GAP_SECONDS = 2.0
ORPHANS_PER_BEAT = 50


class Fenced(StoreError):
    def __init__(self) -> None:
        super().__init__("this node has lost its lease")


class NodeInfo(Struct, frozen=True, kw_only=True):
    """What a node says of itself. Other releases read it, so it only gains fields with defaults."""

    address: NodeAddress
    pages: list[str] = []
    """The origins from which its browser client may have been loaded."""
    name: str = ""
    version: str = ""
    games: dict[str, list[int]] = {}
    """The versions that it has of each."""
    offered: list[str] = []
    draining: bool = False
    load: float = 0
    """The share that is used of its tightest limit."""
    players: int = 0
    rooms: int = 0
    listed: int = 0
    matches: int = 0
    people: People = People([], 0)


@frozen
class Peer:
    node: int
    info: NodeInfo
    silence: float
    """Seconds since its last beat."""


@frozen
class RoomLocation:
    """Where a room is."""

    code: str
    node: int | None
    """None while it waits to be adopted."""
    game: str
    version: int | None
    """That of its running match."""


@frozen
class Order:
    number: int
    body: bytes


@frozen
class BeatReply:
    peers: list[Peer]
    """Every member, by number."""
    steady: bool
    """Whether this node may evict others."""
    orphans: list[RoomLocation]
    """Some rooms that have no node, and whose games this one has."""
    orders: list[Order]
    """Each is given out once."""


@frozen
class Listing:
    """What other nodes need to know of a room."""

    summary: RoomSummary | None = None
    """None keeps it off the room list."""
    waiting: bool = False
    """For a quick match."""
    players: frozenset[int] = frozenset()
    """All whom it has seated, or may seat."""
    game: str | None = None


@frozen
class Adopted:
    stored: StoredRoom
    players: frozenset[int]
    """Those who still have their seat in it."""
    handed: bool
    """Its last node gave it up in good order."""


class Directory(Protocol):
    async def join(self, info: NodeInfo) -> int:
        """A number that no node has had."""

    async def beat(self, node: int, info: NodeInfo, unfit: Sequence[str]) -> BeatReply | None:
        """Renew the lease; None if it is too late. `unfit` rooms are left out of the orphans."""

    async def evict(self, other: int) -> bool:
        """Free a node's rooms, unless it has beaten within `LEASE_SECONDS`."""

    async def depart(self, node: int) -> None: ...

    async def adopt(self, codes: Sequence[str], node: int) -> list[Adopted]:
        """Those of these rooms that had no node, or this one."""

    async def release(self, code: str, node: int) -> None:
        """Give a room up, if it is still this node's."""

    async def post(self, code: str, listing: Listing, node: int) -> None: ...

    async def find_room(self, code: str) -> RoomLocation | None: ...

    async def find_seat(self, player: int) -> RoomLocation | None: ...

    async def list_rooms(self, but: int, limit: int) -> list[RoomSummary]:
        """Other nodes' public rooms: those with a free seat, then the rest, oldest first."""

    async def hold(self, player: int, node: int) -> int:
        """Take the sole right to seat this player, unless it is taken. Returns who has it."""

    async def let_go(self, player: int, node: int) -> None: ...

    async def give_up_seat(self, player: int, node: int) -> bool:
        """Give up the player's seat, if its room has no node."""

    async def seek(
        self, player: int, game: str, alive: Sequence[int], roomy: Sequence[int], node: int
    ) -> int | None:
        """The node at which a held player should ask for a quick match; None if at any.

        That is the `alive` node with the oldest waiting room, or else a `roomy` one that is
        seating another seeker. Calls take turns, so of two who come together one sees the other.
        """

    async def send_order(self, to: int, body: bytes) -> int: ...

    async def answer_order(self, number: int, answer: bytes) -> None: ...

    async def collect_answers(self, numbers: Sequence[int]) -> dict[int, bytes]:
        """Those that have come, which are then forgotten."""

    # The store's writes to a room, fenced.

    async def claim_room(self, room: SavedRoom, node: int) -> bool: ...

    async def save_room(self, room: SavedRoom, node: int) -> None: ...

    async def drop_room(self, code: str, node: int) -> None: ...

    async def open_match(self, room: SavedRoom, match: NewMatch, node: int) -> int: ...

    async def append(self, number: int, page: SavedPage, node: int) -> None: ...

    async def close_match(
        self, room: SavedRoom, number: int, page: SavedPage, outcome: Outcome, node: int
    ) -> list[Result]: ...
