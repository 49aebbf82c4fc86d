"""The match that a client is playing or watching."""

from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IReactorTime

from twistedgames.api import AnyGame
from twistedgames.wire import codec
from twistedgames.wire.replies import Answered, MatchOver, RoomInfo, State
from twistedgames.wire.requests import Act, AnyRequest, Input


class Playing:
    """What the daemon last said of one match, and the two ways of playing it.

    `view` has the game's own type, or is plain JSON data if that game is not installed here.
    """

    def __init__(
        self,
        clock: IReactorTime,
        send: Callable[[AnyRequest], object],
        game: AnyGame | None,
        room: RoomInfo,
    ) -> None:
        self.game = game
        self.seat = room.seat
        self.names = [seat.name for seat in room.seats]
        self.step = 0
        self.view: Any = None
        self.ask: int | None = None
        self.waiting: list[int] = []
        self.answer: Any = None
        self.realtime = False
        self.over: MatchOver | None = None
        self._clock = clock
        self._send = send
        self._deadline: float | None = None
        self._held: object = None
        self._seq = 0

    @property
    def seconds_left(self) -> float | None:
        """Until a bot answers for whoever has not; None outside a turn."""
        return None if self._deadline is None else max(0, self._deadline - self._clock.seconds())

    def act(self, action: object) -> None:
        """Answer the open ask, if there is one."""
        if self.ask is not None:
            self._send(Act(self.ask, codec.embed(action)))

    def steer(self, action: object) -> None:
        """Hold a real-time action. Call it as often as you like: only changes are sent."""
        if action != self._held and self.seat is not None and self.over is None:
            self._held = action
            self._seq += 1
            self._send(Input(self._seq, codec.embed(action)))

    def frame(self) -> Any:
        """The view to draw now."""
        return self.view

    def resumed(self) -> None:
        """This is a new connection, which knows nothing of what was held."""
        self._held = None

    def update(self, message: State | Answered | MatchOver) -> None:
        match message:
            case State():
                self.view = codec.decode_view(message.view, self.game.view if self.game else object)
                self.step, self.ask, self.answer = message.step, message.ask, message.answer
                self.waiting = message.waiting or []
                self.realtime = message.acks is not None
                seconds = message.deadline
                self._deadline = None if seconds is None else self._clock.seconds() + seconds
            case Answered():
                self.waiting = [seat for seat in self.waiting if seat != message.seat]
            case MatchOver():
                self.over, self.seat = message, message.seat
                self.names = [result.name for result in message.results]
