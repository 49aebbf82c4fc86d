"""Which players a match waits for, and whether it may move.

A dropped player is waited for briefly, which pauses a real-time match, and then a bot stands in
until they are back. While no player is connected, nothing moves and no wait runs out.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from math import inf

from attrs import Factory, define

from twistedgames.engine.match import AnyMatch
from twistedgames.server.limits import Limits
from twistedgames.server.room.seating import Seating
from twistedgames.server.timing.timers import Timers

_RESUME = "resume"


@define(eq=False)
class Absences:
    _match: AnyMatch
    _seating: Seating
    _timers: Timers
    _limits: Limits
    _log: Callable[..., None]
    _on_change: Callable[[], None]
    running: bool = True
    countdown: float = inf
    """If less than the limit, how long the next countdown is."""
    _drops: Counter[int] = Factory(Counter)
    _unheard: tuple[int, ...] = ()
    """The seats whose players have not been back since a recovery."""

    @property
    def starts_in(self) -> float | None:
        return self._timers.remaining(_RESUME)

    def recovered(self) -> None:
        self.running = False
        self._unheard = tuple(range(len(self._seating.seats)))

    def dropped(self, index: int) -> None:
        self._drops[index] += 1
        # In a turn the wait holds nobody up, so a reload never costs one.
        too_often = self._match.ticking and self._drops[index] > self._limits.drop_waits
        if too_often and not self._seating.deserted:
            self.stand_in(index)

    def returned(self, index: int) -> None:
        self._unheard = tuple(seat for seat in self._unheard if seat != index)
        if (seat := self._seating.seats[index]).stand_in:
            seat.stand_in = False
            self._log("seat.reclaimed", **seat.log_fields, seat=index)

    def stand_in(self, index: int) -> None:
        seat = self._seating.seats[index]
        seat.stand_in = True
        self._log("seat.stand_in", **seat.log_fields, seat=index)
        self._on_change()

    def review(self, *, saving: bool) -> None:
        attended = not self._seating.deserted
        awaited = False
        for index, seat in enumerate(self._seating.seats):
            absent = not seat.connected and not seat.stand_in
            awaited |= absent
            if absent and attended and (seconds := self._patience(index)) is not None:
                self._timers.start(index, seconds, partial(self.stand_in, index))
            else:
                self._timers.cancel(index)
        if not attended or not saving or (awaited and self._match.ticking):
            self.running = False
            self._timers.cancel(_RESUME)
        elif not self._match.ticking:
            self.running = True
        elif not self.running:
            seconds = min(self.countdown, self._limits.resume_seconds)
            self._timers.start(_RESUME, seconds, self._resume)

    def stop(self) -> None:
        for key in (_RESUME, *range(len(self._seating.seats))):
            self._timers.cancel(key)

    def _patience(self, index: int) -> float | None:
        if index in self._unheard:
            # The crash was not their doing, so a turn is theirs until its deadline.
            return self._limits.recovery_seconds if self._match.ticking else None
        return self._limits.drop_seconds

    def _resume(self) -> None:
        self.running, self.countdown = True, inf
        self._on_change()
