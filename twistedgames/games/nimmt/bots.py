"""The bots of 6 nimmt!

The hard one deals the unseen cards to its opponents at random, plays the rest of the deal out with
each of its choices, and does so many times. Every choice meets the same guesses, so that luck
cancels out of the comparison.
"""

from bisect import bisect
from collections.abc import Iterable, Sequence
from random import Random
from typing import Final

from twistedgames.games.nimmt.table import (
    DECK,
    ROW_LIMIT,
    ROWS,
    Cards,
    Choice,
    NimmtView,
    bull_heads,
    total_heads,
)

_EFFORT: Final = 100_000  # cards placed in thought for one move
_MAX_GUESSES: Final = 500
_HEADS: Final = (0, *map(bull_heads, DECK))


def easy(view: NimmtView, seat: int, random: Random) -> Choice:
    """Any card, and the cheapest row."""
    if view.choosing == "row":
        return Choice(row=min(range(ROWS), key=lambda row: total_heads(view.rows[row])))
    return Choice(card=random.choice(view.hand))


def hard(view: NimmtView, seat: int, random: Random) -> Choice:
    """The choice that does best over many random endings of the deal."""
    if view.choosing == "row":
        return Choice(row=_best_row(view, seat, random))
    return Choice(card=_best_card(view, random) if len(view.hand) > 1 else view.hand[0])


def _best_card(view: NimmtView, random: Random) -> int:
    table = _Table(view.rows)
    losses = dict.fromkeys(view.hand, 0)
    for mine, theirs in _guesses(view, len(losses), random):
        for card in losses:
            order = [card, *(other for other in mine if other != card)]
            losses[card] += table.loss(order, theirs)
    return min(losses, key=losses.__getitem__)


def _best_row(view: NimmtView, seat: int, random: Random) -> int:
    card = view.revealed[seat]
    waiting = [other for other in view.revealed if other != card]
    tables = [_Table((*view.rows[:row], (card,), *view.rows[row + 1 :])) for row in range(ROWS)]
    losses = [0] * ROWS
    for mine, theirs in _guesses(view, ROWS, random):
        for row, table in enumerate(tables):
            losses[row] += total_heads(view.rows[row]) * len(waiting)
            losses[row] += table.loss([0, *mine], [waiting, *theirs])
    return losses.index(min(losses))


def _guesses(
    view: NimmtView, choices: int, random: Random
) -> Iterable[tuple[list[int], list[list[int]]]]:
    """Ways that the deal might go on: the bot's card for each turn, and the others' cards."""
    turns, others = len(view.hand), len(view.heads) - 1
    unseen = [card for card in DECK if card not in view.seen and card not in view.hand]
    count = min(_EFFORT // (choices * turns * (others + 1)), _MAX_GUESSES) if turns else 1
    for _ in range(count):
        cards = random.sample(unseen, turns * others)
        yield random.sample(view.hand, turns), [cards[turn::turns] for turn in range(turns)]


class _Table:
    """The rows, cut down to what a play-out needs and sorted by their last cards."""

    def __init__(self, rows: Sequence[Cards]) -> None:
        rows = sorted(rows, key=lambda row: row[-1])
        self.ends = [row[-1] for row in rows]
        self.lengths = [len(row) for row in rows]
        self.heads = [total_heads(row) for row in rows]

    def loss(self, mine: list[int], theirs: list[list[int]]) -> int:
        """How far these turns set the bot back against all the others. Its card 0 is no card."""
        ends, lengths, heads = self.ends[:], self.lengths[:], self.heads[:]
        own = others = 0
        for my_card, cards in zip(mine, theirs, strict=True):
            for card in sorted([my_card, *cards] if my_card else cards):
                row = bisect(ends, card) - 1
                if row >= 0 and lengths[row] < ROW_LIMIT:
                    ends[row] = card
                    lengths[row] += 1
                    heads[row] += _HEADS[card]
                    continue
                taken = row if row >= 0 else heads.index(min(heads))
                if card == my_card:
                    own += heads[taken]
                else:
                    others += heads[taken]
                del ends[taken], lengths[taken], heads[taken]
                row = max(row, 0)
                ends.insert(row, card)
                lengths.insert(row, 1)
                heads.insert(row, _HEADS[card])
        return own * len(theirs[0]) - others
