"""Turns the server's snapshots into a story, by telling only what has changed."""

from collections import Counter
from collections.abc import Iterator

from twistedgames.classic.codecs import nimmt as words
from twistedgames.classic.nimmt import text
from twistedgames.classic.nimmt.style import Names
from twistedgames.games.nimmt.table import HAND_SIZE, Cards, NimmtView
from twistedgames.wire import codec
from twistedgames.wire.replies import AnyReply, MatchOver, RoomInfo, State


class Narrator:
    def __init__(self) -> None:
        self.room: RoomInfo | None = None
        self.ask: int | None = None
        self._view: NimmtView | None = None
        self._dealt: Cards = ()
        self._step: int | None = None
        self._just_ended = False

    @property
    def slots(self) -> dict[int, int]:
        return words.unplayed(self._dealt, self._view.hand if self._view else ())

    @property
    def choosing_row(self) -> bool:
        return self._view is not None and self._view.choosing == "row"

    def tell(self, reply: AnyReply) -> list[str]:
        match reply:
            case RoomInfo():
                before, self.room = self.room, reply
                return [*self._room_changed(before, reply)]
            case State() if self.room is not None:
                return [*self._state_changed(self.room, reply)]
            case MatchOver():
                deals = self._view.deal if self._view else 0
                self._forget_match()
                self._just_ended = True
                return text.results(reply, deals, self.room.options if self.room else {})
        return []

    def _forget_match(self) -> None:
        self.ask = self._view = self._step = None

    def _room_changed(self, before: RoomInfo | None, room: RoomInfo) -> Iterator[str]:
        ended, self._just_ended = self._just_ended, False
        sat_down = before is not None and before.seat is None and room.seat is not None
        if before is None or before.room != room.room or sat_down:
            self._forget_match()
            yield from text.seated(room)
        elif ended:
            yield from text.statistics(room.stats) if room.stats else ()
            yield from ("", text.REMATCH)
        elif room.phase != "playing":
            yield from _lobby_news(before, room)
        elif before.phase != "playing":
            yield from text.starting(room)
        else:
            for old, new in zip(before.seats, room.seats, strict=True):
                if (news := text.presence(new)) != text.presence(old):
                    yield news

    def _state_changed(self, room: RoomInfo, state: State) -> Iterator[str]:
        before, view = self._view, codec.decode_view(state.view, NimmtView)
        names = Names([seat.name for seat in room.seats], room.seat)
        self.ask = state.ask
        if state.step == self._step:
            if state.answer is not None and state.waiting:
                yield text.waiting_for([names[seat] for seat in state.waiting])
            return
        self._view, self._step = view, state.step
        if len(view.hand) == HAND_SIZE:
            self._dealt = view.hand
        if before is not None and view.last is not None and view.last != before.last:
            yield from text.plays(view.last, names)
            if view.deal > before.deal:
                yield from text.standings(before.deal, view.heads, names)
        if not state.waiting:
            return
        if view.chooser is None:
            yield from text.turn(view, names)
            if state.ask is not None:
                yield from text.hand(self.slots, state.deadline)
        else:
            yield from text.too_low(view, view.chooser, names, state.deadline)


def _lobby_news(before: RoomInfo, room: RoomInfo) -> Iterator[str]:
    old, new = (Counter(seat.name for seat in each.seats) for each in (before, room))
    yield from (f"{name} has left." for name in (old - new).elements())
    yield from (f"{name} sits down." for name in (new - old).elements())
    if room.options != before.options:
        yield text.limits(room.options)
    if _readiness(room) != _readiness(before):
        yield text.readiness(room)


def _readiness(room: RoomInfo) -> object:
    return [seat.ready for seat in room.seats], room.starts_in is None
