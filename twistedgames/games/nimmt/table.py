"""The cards of 6 nimmt!, and what a player sees of them."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Final, Literal, TypeAlias

from attrs import frozen

from twistedgames.api import Meta

DECK: Final = range(1, 105)
HAND_SIZE: Final = 10
ROWS: Final = 4
ROW_LIMIT: Final = 5

Cards: TypeAlias = tuple[int, ...]


def bull_heads(card: int) -> int:
    """What taking a card costs."""
    if card == 55:
        return 7
    if card % 11 == 0:
        return 5
    if card % 10 == 0:
        return 3
    return 2 if card % 5 == 0 else 1


def total_heads(cards: Iterable[int]) -> int:
    return sum(map(bull_heads, cards))


def row_for(card: int, rows: Sequence[Cards]) -> int | None:
    """The row whose last card is the closest below this one; None if it is below them all."""
    below = [index for index, row in enumerate(rows) if row[-1] < card]
    return max(below, key=lambda index: rows[index][-1], default=None)


@frozen
class Choice:
    """A card to play or a row to take, whichever the view's `choosing` asks for."""

    card: Annotated[int, Meta(ge=DECK[0], le=DECK[-1])] | None = None
    row: Annotated[int, Meta(ge=0, le=ROWS - 1)] | None = None

    def __str__(self) -> str:
        return f"card {self.card}" if self.row is None else f"row {self.row + 1}"


@frozen
class Play:
    """One card's way to the table."""

    seat: int
    card: int
    row: int
    took: Cards
    """The cards that it replaced; empty if it only joined the row."""
    heads: int
    """What those cost."""


@frozen
class Turn:
    """A finished turn, with all that a client needs to show it card by card."""

    deal: int
    turn: int
    rows: tuple[Cards, ...]
    """As they were before it."""
    plays: tuple[Play, ...]
    """In the order of placing."""


@frozen
class NimmtView:
    rows: tuple[Cards, ...]
    hand: Cards
    """In rising order. A spectator's is empty."""
    heads: tuple[int, ...]
    """By seat, over the whole match."""
    deal: int
    turn: int
    """From 1 to 10."""
    choosing: Literal["card", "row"]
    chooser: int | None
    """While a row is being chosen: by which seat."""
    revealed: Cards
    """While a row is being chosen: by seat, the cards that wait to be placed."""
    last: Turn | None
    """The latest finished turn. It outlives its deal."""
    seen: Cards
    """Every card that has been face up in this deal, in rising order."""
