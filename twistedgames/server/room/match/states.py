"""The states that go to members by way of the store: all but real time's steady flow."""

from collections.abc import Callable, Mapping

from attrs import Factory, define
from msgspec import Raw
from msgspec.structs import replace
from twisted.internet.interfaces import IReactorTime

from twistedgames.engine.match import AnyMatch
from twistedgames.server.limits import Limits
from twistedgames.server.room.match.ask_clock import AskClock
from twistedgames.server.room.match.recorder import Recorder
from twistedgames.server.room.match.sizes import encode_view
from twistedgames.server.room.member import Member
from twistedgames.server.room.messenger import Messenger
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.server.timing.timers import Timers
from twistedgames.wire import codec
from twistedgames.wire.replies import State

# Beyond this, one state shows several hooks.
HOOK_STATES_PER_SECOND = 30
HOOK_STATE_BURST = 20
_GATHERING = "states"


@define(eq=False)
class States:
    _match: AnyMatch
    _members: Mapping[Member, int | None]
    _messenger: Messenger
    _clock: IReactorTime
    _timers: Timers
    _limits: Limits
    _ask_clock: AskClock
    _realtime_state: Callable[[Raw], State]
    _taken: Mapping[int, int]
    _recorder: Recorder
    _rate: RateLimit = Factory(RateLimit)

    def show(self, member: Member) -> None:
        seat = self._members[member]
        self._messenger.send(member, self._state(seat, self._view(seat)))

    def show_all(self) -> None:
        for member, state in self.for_all().items():
            self._messenger.send(member, state)

    def show_hook(self) -> None:
        wait = self._rate.take(self._clock.seconds(), HOOK_STATES_PER_SECOND, HOOK_STATE_BURST)
        if wait:
            self._timers.start(_GATHERING, wait, self.show_hook)
        else:
            self.show_all()

    def for_all(self) -> dict[Member, bytes]:
        self.stop()
        seats = dict.fromkeys(self._members.values())
        shared = self._view(None) if self._match.game.shared_view else None
        by_seat = {
            seat: codec.encode(self._state(seat, shared or self._view(seat))) for seat in seats
        }
        return {member: by_seat[seat] for member, seat in self._members.items()}

    def stop(self) -> None:
        self._timers.cancel(_GATHERING)

    def _view(self, seat: int | None) -> Raw:
        return encode_view(self._match.view(seat), self._limits)

    def _state(self, seat: int | None, view: Raw) -> State:
        state = self._realtime_state(view) if self._match.ticking else self._turn_state(seat, view)
        taken = 0 if seat is None else self._taken.get(seat, 0)
        return replace(state, taken=taken) if taken else state

    def _turn_state(self, seat: int | None, view: Raw) -> State:
        match, story = self._match, self._recorder.latest
        if match.result is not None:
            return State(match.step, view, None, story=story)
        waiting, deadline = match.waiting, match.deadline_ms
        ask = match.ask if seat in waiting else None
        answer = None if seat is None else match.sealed.get(seat)
        left, seconds = self._ask_clock.seconds_left, None if deadline is None else deadline / 1000
        return State(match.step, view, ask, waiting, left, answer, seconds=seconds, story=story)
