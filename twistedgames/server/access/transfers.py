"""Short codes by which a player's identity reaches another device."""

from random import Random

from attrs import Factory, define
from twisted.internet.interfaces import IReactorTime

from twistedgames.server.access.addresses import address_block
from twistedgames.server.access.guesses import Guesses
from twistedgames.server.codes import as_code, new_code
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.ports.patience import from_store
from twistedgames.server.ports.store import Store
from twistedgames.server.sessions.roster import new_key
from twistedgames.server.sessions.session import Session
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.recognition import hash_key
from twistedgames.wire.replies import Transfer


@define(eq=False)
class Transfers:
    _clock: IReactorTime
    _log: EventLog
    _limits: Limits
    _store: Store
    _entropy: Random
    _guesses: Guesses = Factory(
        lambda self: Guesses(self._clock, self._limits, "transfer codes"), takes_self=True
    )

    async def serve(self, session: Session) -> None:
        limits, connection = self._limits, session.connection
        rate = (limits.records_per_second, limits.record_burst)
        if session.record_rate.take(self._clock.seconds(), *rate):
            raise Refusal(Code.TOO_FAST, "You are asking for codes too fast. Wait a moment.")
        transfer = await self.offer(session.player)
        self._log.info("player.transfer_offered", **session.log_fields)
        if connection is not None:
            connection.send(transfer)

    async def offer(self, player: int) -> Transfer:
        code = new_code(self._entropy) + new_code(self._entropy)
        seconds = self._limits.transfer_seconds
        saving = self._store.offer_transfer(player, hash_key(code), seconds)
        await from_store(saving, self._clock, self._log)
        return Transfer(code, seconds)

    async def redeem(self, typed: str, address: str) -> str:
        """A new key for the code's player."""
        guesser, key = address_block(address), new_key(self._entropy)
        self._guesses.require_some_left(guesser)
        # Counted first, or many could be on their way to the store before one was a miss.
        self._guesses.missed(guesser)
        code = as_code(typed).replace("-", "")
        spending = self._store.redeem_transfer(hash_key(code), hash_key(key))
        if not await from_store(spending, self._clock, self._log):
            message = "That code is wrong, used or too old. Get a new one on the other device."
            raise Refusal(Code.BAD_TRANSFER, message)
        return key
