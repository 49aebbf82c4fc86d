"""Who is at the table, who is waited for, and whether the match may move.

A dropped player is waited for briefly, which pauses a real-time match, and then a bot stands in
until they are back. While nobody at all is looking, nothing moves and no wait runs out.
"""

from functools import partial
from math import inf
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from twistedgames.server.room.runner import Table

_RESUME = "resume"
_DESERTED = "deserted"


class Presence:
    __slots__ = ("_drops", "_table", "_unheard", "countdown", "running")

    def __init__(self, table: "Table") -> None:
        self.running = True
        self.countdown = inf
        """If less than the limit, how long the next countdown is."""
        self._table = table
        self._drops = [0] * len(table.seats)
        self._unheard: tuple[int, ...] = ()
        """The seats whose players have not been back since a recovery."""

    @property
    def starts_in(self) -> float | None:
        return self._table.room.scope.remaining(_RESUME)

    def recovered(self) -> None:
        self.running = False
        self._unheard = tuple(range(len(self._table.seats)))

    def dropped(self, index: int) -> None:
        room = self._table.room
        self._drops[index] += 1
        if self._drops[index] > room.resources.limits.drop_waits and not room.seating.deserted:
            self.stand_in(index)

    def returned(self, index: int) -> None:
        self._unheard = tuple(seat for seat in self._unheard if seat != index)
        if (seat := self._table.seats[index]).stand_in:
            seat.stand_in = False
            self._table.log("seat.reclaimed", **seat.log_fields, seat=index)

    def stand_in(self, index: int) -> None:
        seat = self._table.seats[index]
        seat.stand_in = True
        self._table.log("seat.stand_in", **seat.log_fields, seat=index)
        self._table.room.changed()

    def forfeit_absent(self) -> None:
        """The last to stay is going too. Whoever was replaced by a bot went first, and loses."""
        table, room = self._table, self._table.room
        absent = [seat.session for seat in table.seats if seat.session and seat.stand_in]
        if len(absent) < len(room.seating.players) and not room.game.cooperative:
            for session in absent:
                if not table.stopped:
                    room.leave(session, "did not come back")

    def review(self) -> None:
        table, room = self._table, self._table.room
        watched = any(member.connection for member in room.seating.members)
        awaited = False
        for index, seat in enumerate(table.seats):
            absent = not seat.connected and not seat.stand_in
            awaited |= absent
            if absent and watched and (seconds := self._patience(index)) is not None:
                room.scope.alarm(index, seconds, partial(self.stand_in, index))
            else:
                room.scope.cancel(index)
        if room.seating.deserted:
            room.scope.alarm(_DESERTED, room.resources.limits.deserted_seconds, self._expire)
        else:
            room.scope.cancel(_DESERTED)

        if not watched or room.outbox.troubled or (awaited and table.match.ticking):
            self.running = False
            room.scope.cancel(_RESUME)
        elif not table.match.ticking:
            self.running = True
        elif not self.running:
            seconds = min(self.countdown, room.resources.limits.resume_seconds)
            room.scope.alarm(_RESUME, seconds, self._resume)

    def stop(self) -> None:
        for key in (_RESUME, _DESERTED, *range(len(self._table.seats))):
            self._table.room.scope.cancel(key)

    def _patience(self, index: int) -> float | None:
        limits = self._table.room.resources.limits
        if index in self._unheard:
            # The crash was not their doing, so a turn is theirs until its deadline.
            return limits.recovery_seconds if self._table.match.ticking else None
        return limits.drop_seconds

    def _expire(self) -> None:
        self.forfeit_absent()
        if not self._table.stopped:
            self._table.room.close("none of its players came back")

    def _resume(self) -> None:
        self.running, self.countdown = True, inf
        self._table.room.changed()
