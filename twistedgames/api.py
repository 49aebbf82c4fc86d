"""The contract between a game and the engine.

A game is one `Game` value, which names a plain class that follows `Rules`. Rules are
deterministic and know nothing of networks or clocks, so a match is its seed and its inputs.

Options, actions and views are attrs classes. Their annotations are their validation and their
wire format: `Annotated[int, Meta(ge=0, le=2)]` is a number that no client can push out of range.
"""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Annotated, Any, Final, Generic, Protocol, Self, TypeAlias, TypeVar

from attrs import frozen
from msgspec import Meta

from twistedgames.rng import Rng

__all__ = [
    "STEPS_PER_SECOND",
    "TICK",
    "AnyGame",
    "Ask",
    "Coordinate",
    "Game",
    "Illegal",
    "Meta",
    "NoOptions",
    "Over",
    "Rng",
    "Rules",
    "Story",
    "Tick",
    "who",
]

STEPS_PER_SECOND: Final = 60
"""How often a real-time game steps."""

Options = TypeVar("Options")
Action = TypeVar("Action")
View = TypeVar("View")
Action_contra = TypeVar("Action_contra", contravariant=True)
View_co = TypeVar("View_co", covariant=True)


Coordinate: TypeAlias = Annotated[int, Meta(extra={"smooth": True})]
"""In a real-time view, a position that is drawn. Clients glide it between steps."""


class Illegal(Exception):
    """An action breaks the rules. The message is shown to the player who tried it."""


@frozen
class Ask:
    """The next step needs an answer from each of these seats.

    The engine keeps the answers sealed until all are in, so asking several seats at once
    makes a simultaneous, secret choice.
    """

    seats: tuple[int, ...]


@frozen
class Tick:
    """The next step comes with the clock, and gets the action that each seat is holding."""


TICK: Final = Tick()
"""What `pending` returns while a game runs in real time."""


@frozen
class Over:
    """The result, by seat. Rank 1 is best, and ties share a rank."""

    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    won: bool | None = None
    """In a cooperative or solo game: whether the players, who all share a rank, beat it."""

    @classmethod
    def by_score(cls, scores: Sequence[int], *, lowest_wins: bool = False) -> Self:
        """Rank the seats by their scores."""
        order = sorted(scores, reverse=not lowest_wins)
        return cls(tuple(order.index(score) + 1 for score in scores), tuple(scores))


Story: TypeAlias = Sequence[str] | None
"""What a step did, as sentences that anyone may read. `who` names the players in them."""


def who(seat: int) -> str:
    """Stands for a seat's player in a `Story`: `f"{who(seat)} scores"`."""
    return f"{{{seat}}}"


class Rules(Protocol[Action_contra, View_co]):
    """One match's state and how it changes: an attrs class of plain data, its `Rng` included."""

    def pending(self) -> Ask | Tick | Over:
        """What the next step waits for, or the result."""

    def check(self, seat: int, action: Action_contra, /) -> None:
        """Raise `Illegal` if the seat may not do this. Change nothing."""

    def step(self, actions: Mapping[int, Action_contra], /) -> Story:
        """Play one step. In real time, a seat that has not acted yet is absent from `actions`."""

    def view(self, seat: int | None, /) -> View_co:
        """What a seat may know; None is a spectator. Nothing else ever reaches a client."""


@frozen
class NoOptions:
    """The options of a game that has none."""


@frozen(kw_only=True, eq=False)
class Game(Generic[Options, Action, View]):
    """Everything that the engine knows about a game."""

    name: str
    """The game's name in messages and commands, in lower case."""

    version: int
    """Raise it whenever the same seed and inputs would give another match."""

    title: str
    """The name that players see."""

    summary: str = ""
    """One sentence, for the lobby."""

    seats: range
    """How many may play: `range(2, 11)` is two to ten."""

    options: type[Options]
    """Each field has a default. `Meta(title=...)` labels it in the room screen."""

    action: type[Action]
    """What a player sends. Clients that have no scene for the game make controls from it."""

    view: type[View]
    """What `Rules.view` returns."""

    start: Callable[[int, Options, Rng], Rules[Action, View]]
    """`start(seat_count, options, rng)` sets up a match."""

    bots: Mapping[str, Callable[[View, int, Random], Action]]
    """`bot(view, seat, random)` by level. The first level also stands in for absent players.

    A bot that answers an `Ask` runs in a helper process and may think for seconds. One that
    plays in real time runs inside the tick and must be quick.
    """

    predict: Callable[[View, int | None, Action | None], View] | None = None
    """`predict(view, seat, action)` guesses the view one tick later, without changing `view`.

    Clients run it. The seat is None for a spectator, and the action before the first input.
    """

    scores: Callable[[View], Sequence[int]] | None = None
    """The scores so far, from a spectator's view, for a match that ends early."""

    lowest_wins: bool = False
    """True if a match that ends early goes to the lowest of `scores`, and not the highest."""

    disguise: Callable[[Any, int | None, Random], None] | None = None
    """Declares the secrets: `disguise(rules, seat, random)` changes all that a seat must not know.

    Only `twistedgames check` calls it, on a copy. If the seat can then tell, something leaks.
    """

    cooperative: bool = False
    """True if the seats play as one team, or alone: it keeps best scores, and no ratings."""

    shared_view: bool = False
    """True if the game has no secrets: all get the spectator's view, which is encoded once."""


AnyGame: TypeAlias = Game[Any, Any, Any]
"""A game of whichever types."""
