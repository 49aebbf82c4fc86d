"""Who is here, and whose key is whose."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from random import Random

from twisted.internet.defer import Deferred

from twistedgames.server.ports.identities import Identity
from twistedgames.server.ports.store import Store
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.session import Session
from twistedgames.wire.recognition import HINT_BYTES, hash_key

KEY_BYTES = 24


def new_key(entropy: Random) -> str:
    return entropy.randbytes(KEY_BYTES).hex()


class Roster:
    def __init__(self, store: Store, entropy: Random) -> None:
        self._store, self._entropy = store, entropy
        self._sessions: dict[int, Session] = {}
        self._by_hint: dict[bytes, Session] = {}
        self._guests = count(-1, -1)

    def __iter__(self) -> Iterator[Session]:
        return iter(self._sessions.values())

    def __len__(self) -> int:
        return len(self._sessions)

    def find(self, player: int) -> Session | None:
        return self._sessions.get(player)

    def holder(self, key: str | None) -> int | None:
        """The player of this key, if they have a session."""
        key_hash = hash_key(key or "")
        session = self._by_hint.get(key_hash[:HINT_BYTES])
        return session.player if session and session.key_hash == key_hash else None

    async def identify(
        self, key: str | None, name: str, may_add: Callable[[], None]
    ) -> tuple[int, str]:
        """The player of this key, and the key. An unknown key gets a new identity, if `may_add`."""
        if key:
            # Whoever still has a session can come back to it while the store is away.
            player = self.holder(key)
            if player is None:
                player = await self._store.find_player(hash_key(key), name)
            elif name != self._sessions[player].name:
                renaming = Deferred.fromCoroutine(self._store.find_player(hash_key(key), name))
                renaming.addErrback(lambda _: None)  # Their next visit tells it again.
            if player is not None:
                return player, key
        may_add()
        key = new_key(self._entropy)
        return await self._store.add_player(hash_key(key), name), key

    async def identities(self, hints: Sequence[bytes]) -> list[Identity]:
        """The store is not asked if the first is someone who is here."""
        if hints and (session := self._by_hint.get(hints[0])) and session.key_hash:
            return [Identity(session.key_hash, session.name, session.name_fixed)]
        return await self._store.identities(hints)

    def guest(self) -> tuple[int, str]:
        """A number that no stored player has, and no key."""
        return next(self._guests), ""

    def session(self, player: int, name: str, key: str | None = None) -> Session:
        """The player's one session, which is made if need be."""
        session = self._sessions.setdefault(player, Session(player, name))
        if key:
            self._forget_key(session)
            session.key_hash = hash_key(key)
            self._by_hint[session.key_hash[:HINT_BYTES]] = session
        return session

    def in_room(self, room: Room) -> list[Session]:
        return [self._sessions[member.player] for member in room.members]

    def left_room(self, player: int) -> None:
        session = self._sessions[player]
        session.room, session.has_left_a_room = None, True
        self.release(session)

    def release(self, session: Session) -> None:
        """Forget a session that has neither a connection nor a room."""
        if session.connection is None and session.room is None:
            self._sessions.pop(session.player, None)
            self._forget_key(session)

    def _forget_key(self, session: Session) -> None:
        if session.key_hash is not None:
            self._by_hint.pop(session.key_hash[:HINT_BYTES], None)
