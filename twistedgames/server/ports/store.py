"""What the server needs kept, and the asynchronous store that keeps it.

A write is durable when its call returns. One that raises may or may not have happened, and is
tried again with the same arguments, so every write but `claim_room` is idempotent. A room's writes
come one at a time and in order.
"""

from typing import Any, Protocol

import msgspec
from attrs import field, frozen
from msgspec import Struct
from msgspec.structs import replace

from twistedgames.server.ports.archive import Archive
from twistedgames.server.ports.identities import Identities
from twistedgames.wire.replies import Result

# No player has this number.
NOBODY = 0


class SavedSeat(Struct, frozen=True):
    name: str
    player: int | None
    """None for the daemon's own bots, which have a `level`."""
    level: str | None
    bot: bool
    ready: bool
    arrival: int = 0
    """Seats move round at a rematch, so this says who has sat longest."""
    stand_in: bool = False
    helped: bool = False
    own_score: int | None = None
    team: int | None = None
    removed: bool = False
    paused: bool = False


class SavedMember(Struct, frozen=True):
    player: int
    name: str


class PlayerTotals(Struct, frozen=True):
    """One player's matches in one room."""

    who: str
    name: str
    matches: int = 0
    wins: int = 0
    defeats: int = 0
    last_score: int = 0
    total_score: int = 0
    points: int = 0


class SavedStatistics(Struct, frozen=True):
    matches: int = 0
    records: list[PlayerTotals] = []
    """The players of the last match come first."""
    last_seats: int = 0
    last_seconds: float = 0
    total_seconds: float = 0


class LastMatch(Struct, frozen=True):
    number: int
    step: int
    results: list[Result]
    seats: dict[int, int]
    """By player."""
    public_view: str
    own_views: dict[int, str]
    """By seat, where they differ from the public one. All are JSON."""
    given_over: list[int] = []
    """The seats that a bot played to the end for a person."""


class SavedEntrant(Struct, frozen=True):
    player: int
    name: str
    rating: int
    withdrawn: bool = False


class Pairing(Struct, frozen=True, omit_defaults=True):
    """What has happened to one of a tournament's matches. Entrants are known by their index."""

    entrants: list[int]
    room: str | None = None
    replays: int = 0
    ranks: dict[int, int] | None = None
    scores: dict[int, int] = {}
    note: str = ""
    match: int | None = None


class SavedTournament(Struct, frozen=True):
    token: str
    """Tells it from another that had the same code."""
    organiser: int
    organiser_name: str
    format: str
    table: int
    third_place: bool
    rounds: int | None
    entrants: list[SavedEntrant] = []
    """In order of seeding."""
    started: bool = False
    pairings: dict[int, Pairing] = {}
    """By the match's number in the draw."""
    rooms_opened: int = 0


class SavedRoom(Struct, frozen=True):
    """Stored as a document, so it and its parts only ever gain fields with defaults."""

    code: str
    game: str
    options: dict[str, Any]
    private: bool
    quick: bool
    seats: list[SavedSeat] = []
    over: bool = False
    statistics: SavedStatistics = msgspec.field(default=SavedStatistics(), name="tally")
    last_match: LastMatch | None = None
    secret_owners: dict[str, int] = {}
    """For each secret option that is not the game's own: the player who set it, or `NOBODY`."""
    tournament: SavedTournament | None = None
    """Set if this is no room, but a tournament under a room's code."""
    invited: list[int] | None = None
    """In a tournament's room: its players."""
    queue: list[SavedMember] = []
    group: bool = False
    """It has changed its game, so people without a seat wait for a turn."""
    host: int | None = None
    """Unless it is whoever has sat longest."""
    admitted: list[int] | None = None
    """While it is locked: who may come in."""
    barred: list[int] = []
    muted: list[int] = []
    closed: bool = False
    """Its match was abandoned and the profiles are stored, so it must not be played on."""

    def with_results(self, results: list[Result]) -> "SavedRoom":
        if self.last_match is None:
            return self
        return replace(self, last_match=replace(self.last_match, results=results))


@frozen
class SavedProfile:
    player: int
    game: str
    profile: bytes = field(repr=False)


@frozen
class SavedPage:
    """One page of `twistedgames.engine.journal`. Indexes count from 0."""

    index: int
    data: bytes = field(repr=False)
    checkpoint: bytes | None = field(default=None, repr=False)
    urgent: bool = field(default=True, eq=False)
    """Players are waiting for it. Otherwise the store may gather a larger batch first."""
    room: SavedRoom | None = field(default=None, eq=False, repr=False)
    """If its seats have changed with this page. It is stored in the same transaction."""
    profiles: tuple[SavedProfile, ...] = field(default=(), eq=False)
    """And so are these, once."""


@frozen
class NewMatch:
    """With its room's game, options and seats, all that a match starts from."""

    version: int
    cooperative: bool
    """It keeps best scores, and no ratings."""
    seed: bytes = field(repr=False)
    """Secret until the match ends, and never the same for two matches."""
    first_page: SavedPage | None = None
    """For a game whose journal begins with who plays."""
    replay_for: int | None = None
    """The only player who may have its replay, or `NOBODY`. None means anyone."""


@frozen
class Outcome:
    results: list[Result]
    steps: int
    seconds: float
    seats: list[SavedSeat] | None = None
    """In a drop-in match: whose each result is."""


@frozen
class SavedMatch:
    number: int
    version: int
    seed: bytes = field(repr=False)
    pages: list[SavedPage]
    """In order, from the last that has a checkpoint, or else from the first."""


@frozen
class StoredRoom:
    room: SavedRoom
    match: SavedMatch | None
    damage: str | None = None
    """Why the room cannot be read. Then only its code is true."""


class Store(Identities, Archive, Protocol):
    async def load_profile(self, player: int, game: str) -> bytes | None: ...

    async def claim_room(self, room: SavedRoom) -> bool:
        """Add a room, unless its code is taken. It comes before any other write to the room."""

    async def save_room(self, room: SavedRoom) -> None: ...

    async def drop_room(self, code: str) -> None:
        """Remove a room. A match that was running in it has no result."""

    async def open_match(self, room: SavedRoom, match: NewMatch) -> int:
        """Save the room and its new match together, and return the match's number."""

    async def append(self, number: int, page: SavedPage) -> None: ...

    async def close_match(
        self, room: SavedRoom, number: int, page: SavedPage, outcome: Outcome
    ) -> list[Result]:
        """Save the room, the last page and the result together, exactly once.

        Returns the results with their ratings, which the room's `last_match` is given too.
        """

    async def load_rooms(self) -> list[StoredRoom]:
        """The rooms that an earlier run left, oldest first."""
