"""Players' profiles, on their way from the store to a match and back."""

from collections.abc import Callable, Iterable

from attrs import Factory, define
from twisted.internet.defer import Deferred

from twistedgames.api import AnyGame
from twistedgames.engine.inputs import Arrival
from twistedgames.engine.match import AnyMatch
from twistedgames.engine.profiles import StaleProfile, read_profile
from twistedgames.server.event_log import EventLog
from twistedgames.server.ports.store import SavedProfile, Store
from twistedgames.server.room.member import Member
from twistedgames.server.room.seating import Seat


@define(eq=False)
class Profiles:
    """A player is in one room at a time, so what is loaded as they enter stays true in it."""

    _log: EventLog
    _store: Store
    _unsaved: dict[int, Callable[[], Deferred[None]]] = Factory(dict)
    """By player: how to wait for the room that is still writing theirs."""

    async def load(self, member: Member, game: AnyGame) -> None:
        if (flushed := self._unsaved.get(member.player)) is not None:
            await flushed()
        stored = await self._store.load_profile(member.player, game.name)
        try:
            read_profile(game, stored)
        except StaleProfile as stale:
            self._log.warn("profile.stale", game=game.name, **member.log_fields, cause=str(stale))
            member.profiles.pop(game.name, None)
        else:
            member.profiles[game.name] = stored

    async def load_each(self, members: Iterable[Member], game: AnyGame) -> None:
        for member in members:
            await self.load(member, game)

    def saving(self, player: int, flushed: Callable[[], Deferred[None]]) -> None:
        """A room has queued the write of this player's profile."""

        def saved(_: None) -> None:
            if self._unsaved.get(player) is flushed:
                del self._unsaved[player]

        self._unsaved[player] = flushed
        flushed().addCallback(saved)


def arrival(game: AnyGame, seat: Seat) -> Arrival:
    profile = seat.member.profiles.get(game.name) if seat.member and not seat.bot else None
    return Arrival(seat.name, seat.team, seat.bot, profile)


def take_profile(match: AnyMatch, index: int, seat: Seat) -> SavedProfile | None:
    """What to store for a seat's player now, if anything."""
    member, name = seat.member, match.game.name
    if member is None or seat.bot or name not in member.profiles:
        return None
    member.profiles[name] = profile = match.profile(index)
    return SavedProfile(member.player, name, profile)
