"""Keeps account of what bots play for people, so that nobody is misled about who did."""

from collections.abc import Callable, Sequence

from attrs import Factory, define
from msgspec import to_builtins

from twistedgames.api import Story, who
from twistedgames.engine.match import AnyMatch
from twistedgames.server.room.seating import Seat
from twistedgames.wire.text import clean

MAX_MOVE_TEXT = 60


@define(eq=False)
class StandIns:
    _match: AnyMatch
    _seats: Sequence[Seat]
    _note: Callable[[Story], None]
    _playing: set[int] = Factory(set)
    """The seats that the story says a bot has taken over."""

    def plays(self, index: int, action: object = None) -> bool:
        """A bot is about to answer for this seat, or to steer it. True if members must be told."""
        seat = self._seats[index]
        if seat.level is not None:
            return False
        news, seat.helped = not seat.helped, True
        if not seat.stand_in:
            self._note([f"{who(index)} runs out of time, and a bot takes the turn."])
        elif index not in self._playing:
            self._playing.add(index)
            self._note([f"A bot takes over for {who(index)}."])
            self._freeze_scores(index)
            news = True
        seat.note_bot_move(None if action is None else describe(action))
        return news

    def returned(self, index: int) -> None:
        if index in self._playing:
            self._playing.remove(index)
            self._note([f"{who(index)} is back, and takes over from the bot."])

    def freed(self, index: int) -> None:
        self._playing.discard(index)

    def _freeze_scores(self, index: int) -> None:
        """From here on the score is not the player's own, nor in a team is anyone's."""
        game = self._match.game
        so_far = self._match.scores()
        for each in range(len(self._seats)) if game.cooperative else [index]:
            if (seat := self._seats[each]).own_score is None and not seat.free:
                seat.own_score = so_far[each]


def describe(action: object) -> str:
    """In its own `__str__`, if it has one. Otherwise as `from e2, to e4`."""
    has_words = type(action).__str__ is not object.__str__
    plain = str(action) if has_words else to_builtins(action)
    if isinstance(plain, dict):
        fields = (f"{name} {value}" for name, value in plain.items() if value is not None)
        plain = ", ".join(fields).replace("_", " ")
    return clean(str(plain)[:MAX_MOVE_TEXT])
