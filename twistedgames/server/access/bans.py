"""The bans in force. The store keeps them, and this copy answers for each newcomer."""

import math
import time
from collections.abc import Callable, Iterator
from ipaddress import ip_network

from twistedgames.server.access import addresses
from twistedgames.server.ports.archive import Ban
from twistedgames.server.ports.store import Store
from twistedgames.wire.errors import Code, Refusal


class Bans:
    """An address is banned as a network in CIDR form, or as a single IP address."""

    def __init__(self, store: Store, now: Callable[[], float] = time.time) -> None:
        self.now = now
        self._store = store
        self._bans: dict[int | addresses.Network, Ban] = {}
        self._prefixes: set[tuple[int, int]] = set()

    def __iter__(self) -> Iterator[Ban]:
        return (ban for ban in self._bans.values() if ban.in_force(self.now()))

    async def load(self) -> None:
        self._bans = {
            ip_network(ban.address or "") if ban.player is None else ban.player: ban
            for ban in await self._store.list_bans()
        }
        networks = (whom for whom in self._bans if not isinstance(whom, int))
        self._prefixes = {(network.version, network.prefixlen) for network in networks}

    async def add(self, ban: Ban) -> None:
        await self._store.add_ban(ban)
        await self.load()

    async def remove(self, *, player: int | None = None, address: str | None = None) -> bool:
        removed = await self._store.remove_ban(player=player, address=address)
        await self.load()
        return removed

    def refusal(self, address: str | None, player: int | None = None) -> Refusal | None:
        candidates: list[int | addresses.Network] = [] if player is None else [player]
        if self._prefixes and (ip := addresses.parse(address or "")) is not None:
            lengths = (length for version, length in self._prefixes if version == ip.version)
            candidates += [ip_network((ip, length), strict=False) for length in lengths]
        for whom in candidates:
            if (ban := self._bans.get(whom)) is not None and ban.in_force(self.now()):
                return Refusal(Code.BANNED, self._explain(ban), fatal=True)
        return None

    def _explain(self, ban: Ban) -> str:
        term = ""
        if ban.expires is not None:
            term = f" for another {math.ceil((ban.expires - self.now()) / 60)} min"
        return f"You are banned from this server{term}" + (f": {ban.reason}" if ban.reason else ".")
