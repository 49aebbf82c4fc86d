"""Who says hello: a guest, a player with a key or a transfer code, or a newcomer."""

from functools import partial

from attrs import frozen
from twisted.internet.interfaces import IReactorTime

from twistedgames.server.access.admission import Admission
from twistedgames.server.access.transfers import Transfers
from twistedgames.server.event_log import EventLog
from twistedgames.server.ports.patience import from_store
from twistedgames.server.sessions.roster import Roster
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.recognition import HINT_BYTES, hash_key
from twistedgames.wire.requests import Hello
from twistedgames.wire.text import MAX_NAME, clean


@frozen
class Visitor:
    player: int
    key: str
    name: str
    name_fixed: bool = False
    returning: bool = False


@frozen
class Identifier:
    _clock: IReactorTime
    _log: EventLog
    _admission: Admission
    _roster: Roster
    _transfers: Transfers

    async def identify(self, hello: Hello, name: str, address: str) -> Visitor:
        """`name` is as `read_name` gives it. It is empty if a transfer is to keep the player's."""
        self._admission.check_password(address, hello.password, hello.key)
        if hello.guest or hello.screen:
            return Visitor(*self._roster.guest(), name)
        if hello.transfer is None:
            return await from_store(self._look_up(hello.key, name, address), self._clock, self._log)
        key = await self._transfers.redeem(hello.transfer, address)
        visitor = await from_store(self._look_up(key, name, address), self._clock, self._log)
        about = {"player": visitor.player, "name": visitor.name, "address": address}
        self._log.info("player.transferred", **about)
        return visitor

    async def _look_up(self, given: str | None, name: str, address: str) -> Visitor:
        hint = hash_key(given or "")[:HINT_BYTES]
        known = next(iter(await self._roster.identities([hint])), None) if given else None
        if known is not None and (known.fixed or not name):
            name = known.name
        may_add = partial(self._admission.check_newcomer, address)
        player, key = await self._roster.identify(given, name, may_add)
        if key != given or known is None:
            return Visitor(player, key, name)
        if known.name != name:
            self._log.info("player.renamed", player=player, name=name, was=known.name)
        return Visitor(player, key, name, known.fixed, returning=True)


def read_name(typed: str) -> str:
    """As it will be shown."""
    # Cut first, because cleaning costs time for each character.
    if len(typed) > 8 * MAX_NAME or len(name := clean(typed)) > MAX_NAME:
        raise Refusal(Code.BAD_NAME, f"A name has at most {MAX_NAME} characters.")
    if not name:
        raise Refusal(Code.BAD_NAME, "A name needs at least one visible character.")
    return name
