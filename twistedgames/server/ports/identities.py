"""The part of the store that knows who is who."""

from collections.abc import Sequence
from typing import Protocol

from attrs import field, frozen

# Beside their first. With one more, the oldest of these stops working.
FURTHER_KEYS = 20


@frozen
class Identity:
    key_hash: bytes = field(repr=False)
    name: str
    fixed: bool = False
    """The operator chose the name, and the player cannot change it."""


@frozen
class Alias:
    """What the operator has decided about how a player is shown."""

    name: str | None = None
    hidden: bool = False


class Identities(Protocol):
    async def identities(self, hints: Sequence[bytes]) -> list[Identity]:
        """Those whose keys' hashes start with one of these."""

    async def find_player(self, key_hash: bytes, name: str) -> int | None:
        """The player who has this key, noting that they came by under this name."""

    async def add_player(self, key_hash: bytes, name: str) -> int: ...

    async def offer_transfer(self, player: int, code_hash: bytes, seconds: float) -> None:
        """It replaces any code that the player had."""

    async def redeem_transfer(self, code_hash: bytes, key_hash: bytes) -> bool:
        """Spend the code, and give its player this key too. False if the code is not good."""

    async def find_players(self, who: int | str, limit: int) -> dict[int, str]:
        """The names of those with this number, or this name in any letter case."""

    async def aliases(self) -> dict[int, Alias]: ...

    async def set_alias(self, player: int, alias: Alias) -> None:
        """Whoever has one is never pruned. `Alias()` takes it away."""
