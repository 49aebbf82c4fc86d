"""The match that a client is playing or watching."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec import Raw, convert

from twistedgames.api import STEPS_PER_SECOND, AnyGame
from twistedgames.client.match.prediction import Prediction
from twistedgames.client.match.quality import Quality
from twistedgames.client.match.sent_commands import SentCommands
from twistedgames.client.match.sent_inputs import SentInputs
from twistedgames.wire import codec, datagrams
from twistedgames.wire.packing import packer
from twistedgames.wire.replies import Answered, MatchOver, RoomInfo, State, Taken
from twistedgames.wire.requests import Act, AnyRequest, Input
from twistedgames.wire.updates import Update

if TYPE_CHECKING:  # This also runs in browsers, which have no Twisted.
    from twisted.internet.interfaces import IReactorTime


def earlier_matches(room: RoomInfo) -> int:
    return room.stats.matches if room.stats else 0


class Playing:
    """What the daemon last said of one match, and the ways of playing it.

    `view` has the game's own type, or is plain JSON data if that game is not installed here.
    """

    def __init__(
        self,
        clock: "IReactorTime",
        send: Callable[[AnyRequest], object],
        game: AnyGame | None,
        room: RoomInfo,
        quality: Quality | None = None,
        by_lane: Callable[[bytes], bool] = lambda encoded: False,
    ) -> None:
        self.game = game
        self.earlier = earlier_matches(room)
        self.seat = room.seat
        self.names = [seat.name for seat in room.seats]
        self.options = room.options
        self.code, self.link = room.room, ""
        self.teams = [seat.team for seat in room.seats]
        self.step = 0
        self.view: Any = None
        self.ask: int | None = None
        self.waiting: list[int] = []
        self.answer: Any = None
        self.story: tuple[str, ...] = ()
        """In a turn: the latest that has happened, in words."""
        self.seconds: float | None = None
        """The whole length of a timed ask."""
        self.realtime = False
        self.over: MatchOver | None = None
        self.epoch: int | None = None
        self.inputs = SentInputs()
        self.commands = SentCommands(send)
        self._clock = clock
        self._send = send
        self._by_lane = by_lane
        self._steps_per_state = datagrams.steps_per_state(
            game.steps_per_second if game else STEPS_PER_SECOND
        )
        self._quality = quality or Quality()
        self._quality.corrections = 0
        self._deadline: float | None = None
        self._acks: list[int] = []
        self._paused = room.phase == "paused"
        self._prediction: Prediction | None = None

    @property
    def seconds_left(self) -> float | None:
        """Until a timed ask ends, or else a bot answers for whoever has not. None in real time."""
        return None if self._deadline is None else max(0, self._deadline - self._clock.seconds())

    @property
    def elapsed(self) -> float:
        """Seconds since a timed ask was put, for drawing the game's clocks. Otherwise 0."""
        return 0 if self.seconds is None else self.seconds - (self.seconds_left or 0)

    def act(self, action: object) -> None:
        """Answer the open ask, if there is one."""
        if self.ask is not None:
            self._send(Act(self.ask, codec.embed(action)))

    def steer(self, action: object) -> None:
        """Hold a real-time action. Call it as often as you like: only changes are sent.

        A dict does for an action. If it does not fit the game's type, that is a ValueError.
        """
        if self.game is not None and isinstance(action, dict):
            action = convert(action, self.game.action)
        if action == self.inputs.held or self.seat is None or not self.realtime:
            return
        step = self._prediction.stamp(self._clock.seconds()) if self._prediction else None
        self.inputs.add(action, step)
        if not self._by_lane(self.inputs.pending[-1].encoded):
            self.resend()

    def command(self, command: object, *, this_ask: bool = False) -> bool:
        """Do something once, at any time. It is kept and sent again until the server has it.

        With `this_ask` it is refused as late if the open ask has closed by then. A dict does for
        a command, as in `steer`. The result is False if this client cannot send one now.
        """
        if self.game is not None and self.game.command and isinstance(command, dict):
            command = convert(command, self.game.command)
        ask = self.step + 1 if this_ask and not self.realtime else None
        encoded = codec.encode(command)
        if self.seat is None or self.over or not self.commands.add(encoded, ask, self._seen()):
            return False
        few = len(self.commands.waiting) <= datagrams.MAX_COMMANDS
        if not (self.realtime and few and self._by_lane(encoded)):
            self.commands.stream()
        return True

    def frame(self) -> Any:
        """The view to draw now: in real time, predicted and smoothed."""
        return self._prediction.frame(self._clock.seconds()) if self._prediction else self.view

    def predicted(self) -> tuple[int, Any]:
        """The step that an input made now would apply at, and the view expected there."""
        if self._prediction is None:
            return self.step, self.view
        return self._prediction.expected(self._clock.seconds())

    def resend(self) -> None:
        """Put the newest input on the stream, and the commands that it has not had."""
        self.commands.stream()
        for pending in self.inputs.pending[-1:]:
            self._send(Input(pending.seq, Raw(pending.encoded), pending.step))

    def resumed(self) -> None:
        """This is a new connection, perhaps to a daemon that has gone back to an earlier step."""
        self.inputs, self._prediction = SentInputs(), None
        self.realtime, self.epoch = False, None
        self.commands.stream_lost()

    def update(
        self, message: State | Answered | Taken | MatchOver | RoomInfo, by: str = "tcp"
    ) -> None:
        match message:
            case State():
                self._take_state(message, by)
            case Answered():
                self.waiting = [seat for seat in self.waiting if seat != message.seat]
            case Taken():
                self.commands.taken(message.seq)
            case RoomInfo():
                if self.over is None and message.phase in ("playing", "paused"):
                    names = [seat.name for seat in message.seats]
                    self._seat(names, [seat.team for seat in message.seats], len(self.names))
                self._paused = message.phase == "paused"
                if self._paused and self._prediction:
                    self._prediction.stand_still()
            case MatchOver():
                self.over, self.seat = message, message.seat
                by_seat = dict(enumerate(self.names)) | {r.seat: r.name for r in message.results}
                self.names = [by_seat.get(seat, "") for seat in range(max(by_seat) + 1)]

    def unpack(self, datagram: datagrams.LaneState) -> State | None:
        """The state in a datagram; None if it is stale, foreign or damaged."""
        if self.game is None:
            return None
        seats = len(self.names) if datagram.seats is None else datagram.seats
        try:
            view = codec.embed(packer(self.game.view).unpack(datagram.body[seats:]))
        except codec.Garbled:
            return None
        return self._whole_state(datagram.epoch, datagram.step, list(datagram.body[:seats]), view)

    def complete(self, update: Update, view: Raw) -> State | None:
        """The same for an update. It has only this seat's ack, so the others' stay as they were."""
        acks = [update.ack if seat == self.seat else ack for seat, ack in enumerate(self._acks)]
        return self._whole_state(update.epoch, update.step, acks, view)

    def _whole_state(self, epoch: int, low_bits: int, acks: list[int], view: Raw) -> State | None:
        step = datagrams.nearest(low_bits, self.step)
        if epoch != self.epoch or step <= self.step:
            return None
        if self.seat is not None and self.seat < len(acks):
            acks[self.seat] = datagrams.latest(acks[self.seat], self.inputs.seq)
        return State(step, view, None, acks=acks, epoch=epoch)

    def _seat(self, names: list[str], teams: list[int | None], seats: int) -> None:
        """The lists never shrink, since a leaver may still be in the picture."""
        self.names = names + [""] * (seats - len(names))
        self.teams = teams + [None] * (seats - len(teams))

    def _seen(self) -> float | None:
        if not (self.game and self.game.lag_compensation and self._prediction):
            return None
        drawn = self._prediction.seen(self._clock.seconds())
        return self.step if drawn is None else drawn

    def _take_state(self, state: State, by: str) -> None:
        was_realtime, steps_on = self.realtime, state.step - self.step
        if state.acks is not None and was_realtime and steps_on < 0:
            return  # A datagram has overtaken it.
        self.view = codec.decode_view(state.view, self.game.view if self.game else object)
        self.step, self.ask, self.answer = state.step, state.ask, state.answer
        self.waiting = state.waiting or []
        self.realtime, self.epoch = state.acks is not None, state.epoch
        now = self._clock.seconds()
        self._deadline = None if state.deadline is None else now + state.deadline
        self.seconds, self.story = state.seconds, state.story
        if by != "udp":
            self.commands.state_came(state.taken, realtime=self.realtime)
        if state.acks is None:
            self._prediction = None
            return
        self._acks = state.acks
        # A state may overtake the news of who has taken a new seat.
        self._seat(self.names, self.teams, len(state.acks))
        if was_realtime and steps_on:
            self._quality.state_came(steps_on // self._steps_per_state, by)
        ack = state.acks[self.seat] if self.seat is not None and self.seat < len(state.acks) else 0
        if self.game is None:
            self.inputs.acknowledge(ack)
            return
        if self._prediction is None:
            self._prediction = Prediction(self.game, self.seat, self._quality, self.inputs)
        self._prediction.confirm(state.step, self.view, ack, now, moving=not self._paused)
