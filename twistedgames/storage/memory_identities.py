"""The part of `MemoryStore` that knows who is who."""

from collections.abc import Callable, Collection, Sequence
from itertools import count

from twistedgames.server.ports.identities import FURTHER_KEYS, Alias, Identity


class MemoryIdentities:
    def __init__(self, now: Callable[[], float]) -> None:
        self.players: dict[bytes, int] = {}
        """By the hash of each key."""
        self._now = now
        self._seen: dict[int, float] = {}
        self._names: dict[int, str] = {}
        self._aliases: dict[int, Alias] = {}
        self._transfers: dict[int, tuple[bytes, float]] = {}
        self._player_numbers = count(1)

    async def find_player(self, key_hash: bytes, name: str) -> int | None:
        if (player := self.players.get(key_hash)) is not None:
            self._seen[player], self._names[player] = self._now(), name
        return player

    async def add_player(self, key_hash: bytes, name: str) -> int:
        player = self.players.setdefault(key_hash, next(self._player_numbers))
        self._seen[player], self._names[player] = self._now(), name
        return player

    async def identities(self, hints: Sequence[bytes]) -> list[Identity]:
        return [
            Identity(key_hash, self._shown(player), bool(self._aliases.get(player, Alias()).name))
            for key_hash, player in self.players.items()
            if key_hash.startswith(tuple(hints))
        ]

    async def offer_transfer(self, player: int, code_hash: bytes, seconds: float) -> None:
        self._transfers[player] = code_hash, self._now() + seconds

    async def redeem_transfer(self, code_hash: bytes, key_hash: bytes) -> bool:
        for player, (code, expires) in self._transfers.items():
            if code == code_hash and expires > self._now():
                del self._transfers[player]
                self.players[key_hash] = player
                theirs = [key for key, holder in self.players.items() if holder == player]
                for key in theirs[1:-FURTHER_KEYS]:
                    del self.players[key]
                return True
        return False

    async def find_players(self, who: int | str, limit: int) -> dict[int, str]:
        wanted = who.lower() if isinstance(who, str) else who
        found = [each for each in self._names if wanted in (each, self._shown(each).lower())]
        return {player: self._shown(player) for player in found[:limit]}

    async def aliases(self) -> dict[int, Alias]:
        return dict(self._aliases)

    async def set_alias(self, player: int, alias: Alias) -> None:
        self._aliases[player] = alias
        if alias == Alias():
            del self._aliases[player]

    def _shown(self, player: int) -> str:
        return self._aliases.get(player, Alias()).name or self._names[player]

    def _forget(self, gone: Collection[int]) -> None:
        self.players = {key: player for key, player in self.players.items() if player not in gone}
        for player in gone:
            del self._seen[player], self._names[player]
            self._transfers.pop(player, None)
