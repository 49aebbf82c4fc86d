"""One match: a game's rules, and the bookkeeping that every game would otherwise repeat."""

import re
from collections.abc import Sequence
from typing import Any, Generic, TypeAlias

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
from twistedgames.engine.inputs import EndedEarly, EventEntry, JournalEntry
from twistedgames.engine.vetting import vet_pending


class Match(Generic[Options, Action, View]):
    """Feeds inputs to the rules, and notes each in `journal`, which its owner may drain.

    Sealed answers wait here and not in the rules, so no view can give one away.
    """

    __slots__ = (
        "ended_early",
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
        self.ended_early = False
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
        over = self.pending
        given = over.ranks if over.won is None else (1,) * self.seats
        stayed = [rank for seat, rank in enumerate(given) if seat not in self.forfeits]
        ranks = [
            self.seats - self.forfeits.index(seat)
            if seat in self.forfeits
            else 1 + sum(other < rank for other in stayed)
            for seat, rank in enumerate(given)
        ]
        return Over(tuple(ranks), over.scores, over.won)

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
            self._end()

    def end_early(self) -> None:
        """End it where it stands: those who have not forfeited rank by their scores so far."""
        self.journal.append(EventEntry(self.step, 0, None, EndedEarly()))
        self._end()

    def _end(self) -> None:
        game = self.game
        scores = game.scores(self.view(None)) if game.scores else [0] * self.seats
        over = Over.by_score(scores, lowest_wins=game.lowest_wins)
        self.pending = Over(over.ranks, over.scores, False if game.cooperative else None)
        self.ended_early = True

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
