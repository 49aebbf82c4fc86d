"""Who is let in: bans, the password, and the limits on connections in all and by address."""

import sys
from collections import Counter
from collections.abc import Sequence
from hmac import compare_digest
from typing import TYPE_CHECKING
from unicodedata import normalize

from twistedgames.server.access.addresses import LOOPBACK, Network, address_block, within
from twistedgames.server.access.bans import Bans
from twistedgames.server.access.guesses import Guesses
from twistedgames.server.resources import Resources
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.timing.rate_limit import KeyedRateLimit
from twistedgames.wire.errors import Code, Refusal

if TYPE_CHECKING:
    from twistedgames.server.sessions.connection import Connection

MAX_PASSWORD = 200


class Admission:
    """Each check raises the `Refusal` for the client."""

    def __init__(self, resources: Resources, roster: Roster) -> None:
        self.password: str | None = None
        self.proxies: Sequence[Network] = ()
        self.exempt: Sequence[Network] = LOOPBACK
        """From the limits by address, except that on guesses."""
        self.descriptors = sys.maxsize
        """How many connections the operating system leaves room for."""
        self.bans = Bans(resources)
        self._resources = resources
        self._roster = roster
        self._open = 0
        self._strangers: dict[Connection, None] = {}
        """Connections that have not said hello, oldest first."""
        self._households: Counter[str] = Counter()
        self._connects = KeyedRateLimit()
        self._newcomers = KeyedRateLimit()
        self._guesses = Guesses(resources, "passwords")

    @property
    def capacity(self) -> int:
        return min(self._resources.limits.connections, self.descriptors)

    def limits_apply(self, address: str) -> bool:
        return not (within(address, self.exempt) or within(address, self.proxies))

    def arrived(self, connection: "Connection") -> None:
        """It is counted until `left`, even if it is refused."""
        address, limits = connection.link.address, self._resources.limits
        home = address_block(address)
        self._open += 1
        self._households[home] += 1
        self._strangers[connection] = None
        if refusal := self.bans.refusal(address):
            raise refusal
        if self.limits_apply(address):
            if self._households[home] > limits.connections_per_address:
                message = f"Your address has its {limits.connections_per_address} connections."
                raise Refusal(Code.SERVER_FULL, message, fatal=True)
            now = self._resources.clock.seconds()
            if self._connects.take(home, now, limits.connects_per_second, limits.connect_burst):
                raise Refusal(Code.TOO_FAST, "Your address connects too often.", fatal=True)
        if self._open > self.capacity:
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
        limits, now = self._resources.limits, self._resources.clock.seconds()
        self._require_place()
        rate = (limits.new_players_per_minute / 60, limits.new_player_burst)
        if self.limits_apply(address) and self._newcomers.take(address_block(address), now, *rate):
            message = "Too many new players have come from your address. Try again shortly."
            raise Refusal(Code.TOO_FAST, message, fatal=True)

    def check_player(self, player: int) -> None:
        if refusal := self.bans.refusal(None, player):
            raise refusal
        if self._roster.find(player) is None:
            self._require_place()

    def greeted(self, connection: "Connection") -> None:
        del self._strangers[connection]

    def left(self, connection: "Connection") -> None:
        home = address_block(connection.link.address)
        self._open -= 1
        self._strangers.pop(connection, None)
        self._households[home] -= 1
        if not self._households[home]:
            del self._households[home]

    def _make_room(self, newest: "Connection") -> None:
        """While a seat waits for its player, the newest connection may be theirs: hear it out."""
        if len(self._roster) <= self._open - len(self._strangers):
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
