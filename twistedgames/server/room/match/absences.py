"""Which players a match waits for, and whether it may move.

A dropped player is waited for briefly, which pauses a real-time match, and then a bot stands in
until they are back. While no player is connected, nothing moves and no wait runs out.

A timed ask waits for nobody, and neither does a drop-in match in real time.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from math import inf

from attrs import Factory, define

from twistedgames.engine.match import AnyMatch
from twistedgames.server.limits import Limits
from twistedgames.server.room.member import Member
from twistedgames.server.room.seating import Seating
from twistedgames.server.timing.timers import Timers

_RESUME = "resume"
_SEAT = "seat"


@define(eq=False)
class Absences:
    _match: AnyMatch
    _seating: Seating
    _timers: Timers
    _limits: Limits
    _log: Callable[..., None]
    _on_change: Callable[[], None]
    _on_absent: Callable[[Member, str], None]
    running: bool = True
    countdown: float = inf
    """If less than the limit, how long the next countdown is."""
    _drops: Counter[int] = Factory(Counter)
    _unheard: tuple[int, ...] = ()
    """The seats whose players have not been back since a recovery."""

    @property
    def starts_in(self) -> float | None:
        return self._timers.remaining(_RESUME)

    @property
    def _pauses(self) -> bool:
        return self._match.ticking and not self._match.game.drop_in

    def recovered(self) -> None:
        self.running = False
        self._unheard = tuple(range(len(self._seating.seats)))

    def dropped(self, index: int) -> None:
        self._drops[index] += 1
        # In a turn the wait holds nobody up, so a reload never costs one.
        too_often = self._pauses and self._drops[index] > self._limits.drop_waits
        if too_often and not self._seating.deserted:
            self.stand_in(index)

    def returned(self, index: int) -> None:
        self._unheard = tuple(seat for seat in self._unheard if seat != index)
        if (seat := self._seating.seats[index]).stand_in:
            seat.stand_in = False
            self._log("seat.reclaimed", **seat.log_fields, seat=index)

    def freed(self, index: int) -> None:
        self._unheard = tuple(seat for seat in self._unheard if seat != index)
        self._cancel(index)

    def stand_in(self, index: int) -> None:
        seat = self._seating.seats[index]
        seat.stand_in = True
        self._log("seat.stand_in", **seat.log_fields, seat=index)
        self._on_change()

    def review(self, *, may_move: bool) -> None:
        attended = not self._seating.deserted
        awaited = False
        for index, seat in enumerate(self._seating.seats):
            absent = not seat.connected and not seat.stand_in and not seat.free
            awaited |= absent
            if absent and attended and (seconds := self._patience(index)) is not None:
                self._timers.start(index, seconds, partial(self.stand_in, index))
            else:
                self._timers.cancel(index)
            if self._match.game.drop_in:
                self._watch_seat(index, seat.member)
        clock_runs = self.running and self._match.deadline_ms is not None
        held = not may_move or self._seating.on_hold or (awaited and self._pauses)
        if held or not (attended or clock_runs):
            self.running = False
            self._timers.cancel(_RESUME)
        elif not self._match.ticking:
            self.running = True
        elif not self.running:
            seconds = min(self.countdown, self._limits.resume_seconds)
            self._timers.start(_RESUME, seconds, self._resume)

    def stop(self) -> None:
        self._timers.cancel(_RESUME)
        for index in range(len(self._seating.seats)):
            self._cancel(index)

    def _cancel(self, index: int) -> None:
        self._timers.cancel(index)
        self._timers.cancel((_SEAT, index))

    def _watch_seat(self, index: int, member: Member | None) -> None:
        if member is None or member.connection is not None:
            self._timers.cancel((_SEAT, index))
        else:
            give_up = partial(self._on_absent, member, "did not come back")
            self._timers.start((_SEAT, index), self._limits.seat_seconds, give_up)

    def _patience(self, index: int) -> float | None:
        """Until a bot stands in, if one is to."""
        if self._match.deadline_ms is not None or (self._match.ticking and not self._pauses):
            return None
        if index in self._unheard:
            # The crash was not their doing, so a turn is theirs until its deadline.
            return self._limits.recovery_seconds if self._match.ticking else None
        return self._limits.drop_seconds

    def _resume(self) -> None:
        self.running, self.countdown = True, inf
        self._on_change()
