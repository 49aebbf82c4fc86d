"""What a room is apart from its match, and the forms in which that is stored and shown."""

from collections.abc import Mapping

import msgspec

from twistedgames.api import AnyGame
from twistedgames.server.codes import tournament_of
from twistedgames.server.ports.store import SavedRoom
from twistedgames.server.room import secrets, statistics
from twistedgames.server.room.seating import Seating
from twistedgames.wire.options import change_options, public_options
from twistedgames.wire.replies import Phase, RoomInfo, RoomSummary


class RoomState:
    __slots__ = (
        "_seating",
        "game",
        "last_match",
        "options",
        "over",
        "saved",
        "secret_owners",
        "statistics",
    )

    def __init__(self, game: AnyGame, saved: SavedRoom, seating: Seating) -> None:
        self.game = game
        self.options: object = msgspec.convert(saved.options, game.options)
        self.secret_owners = saved.secret_owners
        self.statistics = saved.statistics
        self.last_match = saved.last_match
        self.over = saved.over
        """The last match's result is showing."""
        self.saved = saved
        """The last snapshot."""
        self._seating = seating

    @property
    def gathering(self) -> bool:
        """A quick room before its first match, which waits a little for more players."""
        return self.saved.quick and not self.statistics.matches

    def configure(self, changes: Mapping[str, object], host: int) -> bool:
        """Returns whether anything changed."""
        before, self.options = self.options, change_options(self.options, changes)
        self.secret_owners = secrets.owners(self.options, changes, host, self.secret_owners)
        return self.options != before

    def snapshot(self) -> SavedRoom:
        """The room as it is to be stored. Whoever takes it sees to that."""
        self.saved = msgspec.structs.replace(
            self.saved,
            options=msgspec.to_builtins(self.options),
            seats=[seat.saved() for seat in self._seating.seats],
            over=self.over,
            last_match=self.last_match,
            statistics=self.statistics,
            secret_owners=self.secret_owners,
        )
        return self.saved

    def describe(self, phase: Phase, starts_in: float | None) -> RoomInfo:
        """As a spectator is told it."""
        return RoomInfo(
            room=self.saved.code,
            game=self.game.name,
            options=public_options(self.options),
            phase=phase,
            seat=None,
            seats=[seat.describe() for seat in self._seating.seats],
            host=None if self.saved.invited else self._seating.host,
            private=self.saved.private,
            spectators=self._seating.spectators,
            stats=statistics.describe(self.statistics),
            starts_in=starts_in,
            secrets={name: len(self.saved.options[name]) for name in self.secret_owners},
            tournament=tournament_of(self.saved.code),
        )

    def summarise(self, phase: Phase) -> RoomSummary | None:
        """None for a room that is not to be listed."""
        seating = self._seating
        if self.saved.private or seating.host is None or seating.deserted:
            return None
        if self.saved.invited and phase in ("waiting", "over"):
            return None
        return RoomSummary(
            room=self.saved.code,
            game=self.game.name,
            phase=phase,
            host=seating.seats[seating.host].name,
            players=len(seating.taken),
            max_seats=self.game.seats[-1],
            spectators=seating.spectators,
            open=self.game.drop_in and len(seating.players) < self.game.seats[-1],
        )
