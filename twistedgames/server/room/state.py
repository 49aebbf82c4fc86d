"""What a room is apart from its match, and the forms in which that is stored and shown."""

from collections.abc import Mapping

import msgspec

from twistedgames.api import AnyGame
from twistedgames.server.codes import tournament_of
from twistedgames.server.ports.store import LastMatch, SavedMember, SavedRoom
from twistedgames.server.room import secrets, statistics
from twistedgames.server.room.member import Member
from twistedgames.server.room.seating import Seating
from twistedgames.wire.options import change_options, public_options
from twistedgames.wire.replies import MemberInfo, Phase, Result, RoomInfo, RoomSummary

# Each member is sent the lists at each change, so a crowd's cost would grow with its square.
MAX_LISTED = 64


class RoomState:
    __slots__ = (
        "_seating",
        "admitted",
        "barred",
        "game",
        "group",
        "last_match",
        "muted",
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
        self.group, self.admitted = saved.group, saved.admitted
        self.barred, self.muted = saved.barred, saved.muted
        self._seating = seating

    @property
    def host(self) -> Member | None:
        return None if self.saved.invited else self._seating.host

    @property
    def gathering(self) -> bool:
        """A quick room before its first match, which waits a little for more players."""
        return self.quick and not self.statistics.matches

    @property
    def quick(self) -> bool:
        return self.saved.quick and not self.group

    def may_pause(self) -> bool:
        return self._seating.solo and not self.saved.invited

    def configure(self, changes: Mapping[str, object], host: int) -> bool:
        """Returns whether anything changed."""
        before, self.options = self.options, change_options(self.options, changes)
        self.secret_owners = secrets.owners(self.options, changes, host, self.secret_owners)
        return self.options != before

    def change_game(
        self, game: AnyGame, defaults: object, changes: Mapping[str, object], host: int
    ) -> None:
        self.options = change_options(defaults, changes)
        self.secret_owners = secrets.owners(self.options, changes, host, {})
        self.game, self.group, self.over, self.last_match = game, True, False, None
        self.statistics = statistics.for_another_game(self.statistics)

    def complete_last_match(self, last: LastMatch, number: int, results: list[Result]) -> None:
        """With what only the store could say."""
        if self.last_match is last:
            self.last_match = msgspec.structs.replace(last, number=number, results=results)

    def snapshot(self) -> SavedRoom:
        """The room as it is to be stored. Whoever takes it sees to that."""
        seating = self._seating
        self.saved = msgspec.structs.replace(
            self.saved,
            game=self.game.name,
            quick=self.quick,
            options=msgspec.to_builtins(self.options),
            seats=[seat.saved() for seat in seating.seats],
            over=self.over,
            last_match=self.last_match,
            statistics=self.statistics,
            secret_owners=self.secret_owners,
            queue=[SavedMember(member.player, member.name) for member in seating.queue],
            group=self.group,
            host=seating.appointed.player if seating.appointed else None,
            admitted=self.admitted,
            barred=self.barred,
            muted=self.muted,
        )
        return self.saved

    def describe(self, phase: Phase, starts_in: float | None) -> RoomInfo:
        """As a spectator is told it."""
        host = self.host
        return RoomInfo(
            room=self.saved.code,
            game=self.game.name,
            options=public_options(self.options),
            phase=phase,
            seat=None,
            seats=[seat.describe() for seat in self._seating.seats],
            host=self._seating.members[host] if host else None,
            private=self.saved.private,
            spectators=self._seating.spectators,
            stats=statistics.describe(self.statistics),
            starts_in=starts_in,
            secrets={name: len(self.saved.options[name]) for name in self.secret_owners},
            tournament=tournament_of(self.saved.code),
            members=self._describe_members(),
            host_member=str(host.player) if host else None,
            locked=self.admitted is not None,
            scores=statistics.scores(self.statistics, self.barred)[:MAX_LISTED],
            pausable=self.may_pause() and phase in ("playing", "paused"),
            on_hold=self._seating.on_hold,
        )

    def summarise(self, phase: Phase) -> RoomSummary | None:
        """None for a room that is not to be listed."""
        seating = self._seating
        hidden = self.saved.private or self.admitted is not None
        if hidden or (host := seating.host) is None or seating.deserted:
            return None
        if self.saved.invited and phase in ("waiting", "over"):
            return None
        return RoomSummary(
            room=self.saved.code,
            game=self.game.name,
            phase=phase,
            host=seating.names[host],
            players=len(seating.taken),
            max_seats=self.game.seats[-1],
            spectators=seating.spectators,
            open=self.game.drop_in and len(seating.players) < self.game.seats[-1],
        )

    def _describe_members(self) -> list[MemberInfo]:
        seating = self._seating
        places = {member: place for place, member in enumerate(seating.queue, 1)}
        return [
            MemberInfo(
                str(member.player),
                seating.names[member],
                seating.members[member],
                places.get(member),
                muted=member.player in self.muted,
            )
            for member in list(dict.fromkeys([*seating.participants, *seating.people]))[:MAX_LISTED]
        ]
