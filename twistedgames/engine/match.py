"""One match: a game's rules, and the bookkeeping that every game would otherwise repeat."""

import re
from collections.abc import Sequence
from typing import Any, Generic, TypeAlias

from msgspec import Struct

from twistedgames.api import (
    TICK,
    Action,
    Ask,
    Game,
    Illegal,
    Options,
    Over,
    Rng,
    Story,
    Tick,
    View,
    who,
)
from twistedgames.engine.vetting import vet_pending


class JournalEntry(Struct, Generic[Action], array_like=True, frozen=True, gc=False):
    """What a seat did when `step` steps had been played. No action means that it forfeited."""

    step: int
    seat: int
    action: Action | None


class Match(Generic[Options, Action, View]):
    """Feeds inputs to the rules, and notes each in `journal`, which its owner may drain.

    Sealed answers wait here and not in the rules, so no view can give one away.
    """

    __slots__ = (
        "forfeits",
        "game",
        "held",
        "journal",
        "pending",
        "rules",
        "sealed",
        "seats",
        "step",
    )

    def __init__(
        self, game: Game[Options, Action, View], seats: int, options: Options, seed: bytes
    ) -> None:
        self.game = game
        self.seats = seats
        self.rules = game.start(seats, options, Rng(seed))
        self.pending = vet_pending(self.rules.pending(), seats)
        self.step = 0
        self.sealed: dict[int, Action] = {}
        self.held: dict[int, Action] = {}
        self.forfeits: list[int] = []
        self.journal: list[JournalEntry[Action]] = []

    @property
    def ask(self) -> int:
        """The number by which an answer says which question it is for."""
        return self.step + 1

    @property
    def waiting(self) -> list[int]:
        """The seats that owe an answer."""
        asked = self.pending.seats if isinstance(self.pending, Ask) else ()
        return [seat for seat in asked if seat not in self.sealed]

    @property
    def ticking(self) -> bool:
        return isinstance(self.pending, Tick)

    @property
    def result(self) -> Over | None:
        """The ranks and scores once it is over. Whoever forfeited first is last."""
        if not isinstance(self.pending, Over):
            return None
        stayed = [rank for seat, rank in enumerate(self.pending.ranks) if seat not in self.forfeits]
        ranks = [
            self.seats - self.forfeits.index(seat)
            if seat in self.forfeits
            else 1 + sum(other < rank for other in stayed)
            for seat, rank in enumerate(self.pending.ranks)
        ]
        return Over(tuple(ranks), self.pending.scores)

    def view(self, seat: int | None) -> View:
        return self.rules.view(None if self.game.shared_view else seat)

    def answer(self, seat: int, action: Action) -> Story:
        """Seal a seat's answer. The last one plays the step."""
        if seat not in self.waiting:
            raise Illegal("It is not your turn.")
        self.rules.check(seat, action)
        self.sealed[seat] = action
        self.journal.append(JournalEntry(self.step, seat, action))
        if self.waiting:
            return None
        # The order of arrival must not reach the rules.
        answers, self.sealed = dict(sorted(self.sealed.items())), {}
        return self._play(answers)

    def hold(self, seat: int, action: Action) -> None:
        """Make this the seat's action for every tick until its next."""
        previous = self.held.get(seat)
        if action == previous:
            return
        self.rules.check(seat, action)
        self.held[seat] = action
        if previous is None:
            self.held = dict(sorted(self.held.items()))
        self.journal.append(JournalEntry(self.step, seat, action))

    def tick(self) -> Story:
        return self._play(self.held)

    def forfeit(self, seat: int) -> None:
        """Put a seat last. The match ends if too few remain; otherwise the seat is still asked."""
        self.forfeits.append(seat)
        self.journal.append(JournalEntry(self.step, seat, None))
        if self.seats - len(self.forfeits) < self.game.seats.start:
            so_far = self.game.scores
            scores = so_far(self.view(None)) if so_far else [0] * self.seats
            self.pending = Over((1,) * self.seats, tuple(scores))

    def _play(self, actions: dict[int, Action]) -> Story:
        story = self.rules.step(actions)
        self.step += 1
        pending = self.rules.pending()
        self.pending = pending if pending is TICK else vet_pending(pending, self.seats)
        return story


AnyMatch: TypeAlias = Match[Any, Any, Any]


def tell(sentence: str, names: Sequence[str]) -> str:
    """Put the players' names into a sentence of a story."""
    by_mark = {who(seat): name for seat, name in enumerate(names)}
    return re.sub(r"\{\d+\}", lambda mark: by_mark.get(mark[0], mark[0]), sentence)
