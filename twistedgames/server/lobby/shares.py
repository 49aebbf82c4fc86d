"""How many rooms and bots there are, in all and for each address that opened the rooms."""

from collections import Counter
from collections.abc import Callable, Hashable

from attrs import Factory, define

from twistedgames.server.access.addresses import address_block
from twistedgames.server.limits import Limits
from twistedgames.wire.errors import Code, Refusal

_ALL = "all"


@define
class Shares:
    """A room is known here by any key, so that it counts before it has a code."""

    _limits: Limits
    _limits_apply: Callable[[str], bool]
    _openers: dict[Hashable, tuple[str, ...]] = Factory(dict)
    """By room: the accounts to which it is charged."""
    _rooms: Counter[str] = Factory(Counter)
    _bots: Counter[str] = Factory(Counter)
    _tournaments: set[Hashable] = Factory(set)
    _bots_by_room: Counter[Hashable] = Factory(Counter)

    def __bool__(self) -> bool:
        return bool(self._rooms or self._bots)

    def require_room(self, address: str | None) -> None:
        if self._rooms[_ALL] >= (limit := self._limits.rooms):
            raise Refusal(Code.SERVER_FULL, f"This server has its limit of {limit} rooms.")
        limit = self._limits.rooms_per_address
        if any(self._rooms[block] >= limit for block in self._accounts(address)[1:]):
            raise Refusal(Code.SERVER_FULL, f"Your address has opened its {limit} rooms.")

    def require_tournament(self, address: str | None) -> None:
        if len(self._tournaments) >= (limit := self._limits.tournaments):
            raise Refusal(Code.SERVER_FULL, f"This server has its limit of {limit} tournaments.")
        own, limit = self._accounts(address), self._limits.tournaments_per_address
        if own[1:] and sum(self._openers[each] == own for each in self._tournaments) >= limit:
            raise Refusal(Code.SERVER_FULL, f"Your address has opened its {limit} tournaments.")

    def require_bot(self, room: Hashable) -> None:
        if self._bots[_ALL] >= (limit := self._limits.bots):
            raise Refusal(Code.SERVER_FULL, f"This server has its limit of {limit} bots.")
        limit = self._limits.bots_per_address
        if any(self._bots[block] >= limit for block in self._openers[room][1:]):
            message = f"The rooms of the address that opened this one have their {limit} bots."
            raise Refusal(Code.SERVER_FULL, message)

    def opened(self, room: Hashable, address: str | None, *, tournament: bool = False) -> None:
        if tournament:
            self._tournaments.add(room)
        self._openers[room] = self._accounts(address)
        self._rooms.update(self._openers[room])

    def count_bots(self, room: Hashable, bots: int) -> None:
        for account in self._openers[room]:
            self._bots[account] += bots - self._bots_by_room[room]
        self._bots_by_room[room] = bots

    def closed(self, room: Hashable) -> None:
        self.count_bots(room, 0)
        del self._bots_by_room[room]
        self._tournaments.discard(room)
        for account in self._openers.pop(room):
            self._rooms[account] -= 1
            if not self._rooms[account]:
                del self._rooms[account], self._bots[account]

    def _accounts(self, address: str | None) -> tuple[str, ...]:
        limited = address is not None and self._limits_apply(address)
        return (_ALL, address_block(address)) if address and limited else (_ALL,)
