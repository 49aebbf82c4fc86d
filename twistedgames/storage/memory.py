"""A store that lasts as long as its process."""

from itertools import count

from attrs import Factory, define

from twistedgames.server.store import Chunk, NewMatch, Outcome, RunningMatch, SavedRoom, StoredRoom


@define
class _Match:
    room: SavedRoom
    new: NewMatch
    chunks: dict[int, Chunk] = Factory(dict)
    outcome: Outcome | None = None


class MemoryStore:
    def __init__(self) -> None:
        self.players: dict[bytes, int] = {}
        self.rooms: dict[str, SavedRoom] = {}
        self.matches: dict[int, _Match] = {}
        self._running: dict[str, int] = {}
        self._player_numbers = count(1)
        self._match_numbers = count(1)

    async def find_player(self, key_hash: bytes, name: str) -> int | None:
        return self.players.get(key_hash)

    async def add_player(self, key_hash: bytes, name: str) -> int:
        return self.players.setdefault(key_hash, next(self._player_numbers))

    async def claim_room(self, room: SavedRoom) -> bool:
        return self.rooms.setdefault(room.code, room) is room

    async def save_room(self, room: SavedRoom) -> None:
        self.rooms[room.code] = room

    async def drop_room(self, code: str) -> None:
        self.rooms.pop(code, None)
        self._running.pop(code, None)

    async def open_match(self, room: SavedRoom, match: NewMatch) -> int:
        self.rooms[room.code] = room
        if room.code not in self._running:
            self._running[room.code] = number = next(self._match_numbers)
            self.matches[number] = _Match(room, match)
        return self._running[room.code]

    async def append(self, number: int, chunk: Chunk) -> None:
        self.matches[number].chunks[chunk.index] = chunk

    async def close_match(
        self, room: SavedRoom, number: int, chunk: Chunk, outcome: Outcome
    ) -> None:
        match = self.matches[number]
        if match.outcome is None:
            match.chunks[chunk.index], match.outcome = chunk, outcome
            self.rooms[room.code] = room
            del self._running[room.code]

    async def load_rooms(self) -> list[StoredRoom]:
        return [StoredRoom(room, self._load_match(code)) for code, room in self.rooms.items()]

    def _load_match(self, code: str) -> RunningMatch | None:
        if (number := self._running.get(code)) is None:
            return None
        match = self.matches[number]
        chunks = list(match.chunks.values())
        start = max((n for n, chunk in enumerate(chunks) if chunk.checkpoint), default=0)
        return RunningMatch(number, match.new.version, match.new.seed, chunks[start:])
