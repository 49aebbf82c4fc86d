"""The rules of 6 nimmt!

A turn is one step, in which every seat is asked for a card, or two if the lowest card fits no row
and its owner is asked for one. No other card can be too low: the lowest then ends a row.
"""

from collections.abc import Mapping
from random import Random
from typing import Annotated, Self

from attrs import Factory, define, frozen

from twistedgames.api import Ask, Illegal, Meta, Over, Rng, Story, who
from twistedgames.games.nimmt.table import (
    DECK,
    HAND_SIZE,
    ROW_LIMIT,
    ROWS,
    Cards,
    Choice,
    NimmtView,
    Play,
    Turn,
    row_for,
    total_heads,
)


@frozen
class NimmtOptions:
    max_heads: Annotated[int, Meta(ge=1, le=10_000, title="Heads that end the match")] = 66
    max_deals: Annotated[int, Meta(ge=1, le=10_000, title="Most deals")] | None = None


@define
class Nimmt:
    options: NimmtOptions
    rng: Rng
    heads: list[int]
    hands: list[list[int]] = Factory(list)
    rows: list[Cards] = Factory(list)
    seen: list[int] = Factory(list)
    deal: int = 0
    turn: int = 0
    revealed: Cards = ()
    last: Turn | None = None

    @classmethod
    def start(cls, seats: int, options: NimmtOptions, rng: Rng) -> Self:
        rules = cls(options, rng, heads=[0] * seats)
        rules._deal()
        return rules

    @property
    def chooser(self) -> int | None:
        """The seat that has to take a row."""
        return self.revealed.index(min(self.revealed)) if self.revealed else None

    def pending(self) -> Ask | Over:
        if self.chooser is not None:
            return Ask((self.chooser,))
        if self.hands[0]:
            return Ask(tuple(range(len(self.hands))))
        return Over.by_score(self.heads, lowest_wins=True)

    def check(self, seat: int, action: Choice) -> None:
        if self.revealed:
            if action.row is None or action.card is not None:
                raise Illegal("Your card is below every row: choose a row to take, not a card.")
        elif action.card is None or action.row is not None:
            raise Illegal("Choose a card to play, not a row.")
        elif action.card not in self.hands[seat]:
            raise Illegal(f"You do not hold the {action.card}.")

    def step(self, actions: Mapping[int, Choice]) -> Story:
        if self.chooser is not None:
            return self._finish_turn(actions[self.chooser].row)
        self.revealed = tuple(
            hand.pop(hand.index(actions[seat].card or 0)) for seat, hand in enumerate(self.hands)
        )
        self.seen = sorted([*self.seen, *self.revealed])
        if row_for(min(self.revealed), self.rows) is None:
            return None
        return self._finish_turn(None)

    def view(self, seat: int | None) -> NimmtView:
        return NimmtView(
            rows=tuple(self.rows),
            hand=() if seat is None else tuple(self.hands[seat]),
            heads=tuple(self.heads),
            deal=self.deal,
            turn=self.turn,
            choosing="row" if self.revealed else "card",
            chooser=self.chooser,
            revealed=self.revealed,
            last=self.last,
            seen=tuple(self.seen),
        )

    def disguise(self, seat: int | None, random: Random) -> None:
        """The others might hold any of the cards that this seat has not seen."""
        known = self.seen if seat is None else self.seen + self.hands[seat]
        unseen = [card for card in DECK if card not in known]
        random.shuffle(unseen)
        for other, hand in enumerate(self.hands):
            if other != seat:
                hand[:] = sorted(unseen.pop() for _ in hand)

    def _deal(self) -> None:
        deck = list(DECK)
        self.rng.shuffle(deck)
        self.hands = [sorted(deck.pop() for _ in range(HAND_SIZE)) for _ in self.heads]
        self.rows = [(deck.pop(),) for _ in range(ROWS)]
        self.seen = sorted(card for (card,) in self.rows)
        self.deal += 1
        self.turn = 1

    def _finish_turn(self, chosen_row: int | None) -> Story:
        before = tuple(self.rows)
        lowest, *others = sorted(self.revealed)
        plays = (self._place(lowest, chosen_row), *(self._place(card, None) for card in others))
        self.last = Turn(self.deal, self.turn, before, plays)
        self.revealed = ()
        story = [_tell(play) for play in plays]
        if self.turn < HAND_SIZE:
            self.turn += 1
            return story
        standings = ", ".join(f"{who(seat)} {heads}" for seat, heads in enumerate(self.heads))
        story.append(f"Heads after deal {self.deal}: {standings}")
        if max(self.heads) < self.options.max_heads and self.deal != self.options.max_deals:
            self._deal()
        return story

    def _place(self, card: int, chosen_row: int | None) -> Play:
        seat = self.revealed.index(card)
        row = row_for(card, self.rows) if chosen_row is None else chosen_row
        assert row is not None, "only a turn's lowest card can be below every row"
        cards = self.rows[row]
        took = cards if chosen_row is not None or len(cards) == ROW_LIMIT else ()
        self.rows[row] = (card,) if took else (*cards, card)
        heads = total_heads(took)
        self.heads[seat] += heads
        return Play(seat, card, row, took, heads)


def _tell(play: Play) -> str:
    played = f"{who(play.seat)} plays {play.card}"
    if not play.took:
        return f"{played} on row {play.row + 1}"
    cards = " ".join(map(str, play.took))
    heads = "1 head" if play.heads == 1 else f"{play.heads} heads"
    return f"{played} and takes row {play.row + 1} ({cards}): {heads}"
