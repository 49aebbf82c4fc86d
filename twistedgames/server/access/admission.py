"""Who is let in: bans, the password, and the limits on connections in all and by address."""

import sys
from collections.abc import Sequence
from hmac import compare_digest
from unicodedata import normalize

from twisted.internet.interfaces import IReactorTime

from twistedgames.server.access.address_limits import AddressLimits
from twistedgames.server.access.addresses import LOOPBACK, Network, address_block, within
from twistedgames.server.access.bans import Bans
from twistedgames.server.access.guesses import Guesses
from twistedgames.server.limits import Limits
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.timing.rate_limit import KeyedRateLimit
from twistedgames.wire.errors import Code, Refusal

MAX_PASSWORD = 200


class Admission:
    """Each check raises the `Refusal` for the client."""

    def __init__(self, clock: IReactorTime, limits: Limits, roster: Roster, bans: Bans) -> None:
        self.password: str | None = None
        self.proxies: Sequence[Network] = ()
        self.exempt: Sequence[Network] = LOOPBACK
        """From the limits by address, except that on guesses."""
        self.descriptors = sys.maxsize
        """How many connections the operating system leaves room for."""
        self._clock, self._limits, self._roster, self._bans = clock, limits, roster, bans
        self._by_address = AddressLimits(clock, limits)
        self._strangers: dict[Connection, None] = {}
        """Connections that have not said hello, oldest first."""
        self._newcomers = KeyedRateLimit()
        self._guesses = Guesses(clock, limits, "passwords")

    @property
    def capacity(self) -> int:
        return min(self._limits.connections, self.descriptors)

    def limits_apply(self, address: str) -> bool:
        return not (within(address, self.exempt) or within(address, self.proxies))

    def arrived(self, connection: Connection) -> None:
        """It is counted until `left`, even if it is refused."""
        address = connection.address
        banned = self._bans.refusal(address)
        exceeded = not banned and self.limits_apply(address) and self._by_address.exceeded(address)
        self._by_address.opened(address)
        self._strangers[connection] = None
        if banned:
            raise banned
        if exceeded == "connections-per-address":
            message = f"Your address has its {self._limits.connections_per_address} connections."
            raise Refusal(Code.SERVER_FULL, message, fatal=True)
        if exceeded:
            raise Refusal(Code.TOO_FAST, "Your address connects too often.", fatal=True)
        if self._by_address.open > self.capacity:
            self._make_room(connection)

    def check_password(self, address: str, password: str | None, key: str | None) -> None:
        if self.password is None:
            return
        if not password:
            raise Refusal(Code.BAD_PASSWORD, "This server needs a password.")
        # So that one guesser in a class cannot keep the others from their seats.
        guesser = self._roster.holder(key) or address_block(address)
        self._guesses.require_some_left(guesser)
        if not compare_digest(_as_typed(password), _as_typed(self.password)):
            self._guesses.missed(guesser)
            raise Refusal(Code.BAD_PASSWORD, "That is not this server's password.")

    def check_newcomer(self, address: str) -> None:
        """Before an identity is made, since each takes room in the store."""
        limits, now = self._limits, self._clock.seconds()
        self._require_place()
        rate = (limits.new_players_per_minute / 60, limits.new_player_burst)
        if self.limits_apply(address) and self._newcomers.take(address_block(address), now, *rate):
            message = "Too many new players have come from your address. Try again shortly."
            raise Refusal(Code.TOO_FAST, message, fatal=True)

    def check_player(self, player: int) -> None:
        if refusal := self._bans.refusal(None, player):
            raise refusal
        if self._roster.find(player) is None:
            self._require_place()

    def greeted(self, connection: Connection) -> None:
        del self._strangers[connection]

    def left(self, connection: Connection) -> None:
        self._by_address.closed(connection.address)
        self._strangers.pop(connection, None)

    def _make_room(self, newest: Connection) -> None:
        """While a seat waits for its player, the newest connection may be theirs: hear it out."""
        if len(self._roster) <= self._by_address.open - len(self._strangers):
            raise self._full()
        if (oldest := next(iter(self._strangers))) is not newest:
            oldest.refuse(self._full())

    def _require_place(self) -> None:
        if len(self._roster) >= self.capacity:
            raise self._full()

    def _full(self) -> Refusal:
        message = f"This server has its limit of {self.capacity} connections."
        return Refusal(Code.SERVER_FULL, message, fatal=True)


def _as_typed(password: str) -> bytes:
    """Phones add a space, and systems differ in how they spell an accent."""
    return normalize("NFC", password.strip()[: 2 * MAX_PASSWORD]).encode(errors="replace")
