"""The contract between a game and the engine.

A game is one `Game` value, which names a plain class that follows `Rules`. Rules are
deterministic and know nothing of networks or clocks, so a match is its seed and its inputs.

Options, actions and views are attrs classes. Their annotations are their validation and their
wire format: `Annotated[int, Meta(ge=0, le=2)]` is a number that no client can push out of range.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Annotated, Any, Final, Generic, Protocol, Self, TypeAlias, TypeVar

from attrs import frozen
from msgspec import Meta

from twistedgames.marks import mark
from twistedgames.rng import Rng

__all__ = [
    "STEPS_PER_SECOND",
    "TICK",
    "Answers",
    "AnyGame",
    "Ask",
    "Coordinate",
    "FloatCoordinate",
    "Game",
    "Illegal",
    "Meta",
    "NoOptions",
    "Over",
    "Player",
    "Rng",
    "Rules",
    "Secret",
    "Story",
    "Tick",
    "who",
]

STEPS_PER_SECOND: Final = 60
"""How often a real-time game steps, unless it sets `steps_per_second`."""

Options = TypeVar("Options")
Action = TypeVar("Action")
View = TypeVar("View")
View_co = TypeVar("View_co", covariant=True)


Coordinate: TypeAlias = Annotated[int, Meta(extra={"smooth": True})]
"""In a real-time view, a position that is drawn. Clients glide it between steps.

They follow a dict's value by its key, and a list's record by its `id` if it has one.
"""

FloatCoordinate: TypeAlias = Annotated[float, Meta(extra={"smooth": True})]
"""The same, for a position that is not a whole number."""

Secret: Final = Meta(extra={"secret": True})
"""Marks a text option that only the host who sets it may know: `Annotated[str, Secret]`."""


class Illegal(Exception):
    """An action, a command or an option breaks the rules. Whoever tried it sees the message."""


@frozen
class Ask:
    """The next step needs an answer from each of these seats.

    The engine keeps the answers sealed until all are in, so asking several seats at once
    makes a simultaneous, secret choice.
    """

    seats: tuple[int, ...]
    seconds: float | None = None
    """The step is played this long after the ask was put, with the answers that are in.

    No bot then answers for a person who is slow or away. An ask of nobody just waits.
    """


class Answers(dict[int, Action]):
    """What `step` is given: each seat's action, in the order of the seats."""

    __slots__ = ("_ms",)

    def __init__(
        self,
        actions: Mapping[int, Action] | Iterable[tuple[int, Action]] = (),
        ms: Mapping[int, int] | None = None,
    ) -> None:
        super().__init__(actions)
        self._ms = ms or {}

    @property
    def ms(self) -> dict[int, int]:
        """By seat: whole milliseconds from when the ask was put until its answer came."""
        return {seat: self._ms.get(seat, 0) for seat in self}


@frozen
class Player:
    """Whoever takes a seat, as `on_join` is told."""

    team: int | None = None
    """From 0, in a game with `teams`."""
    bot: bool = False
    profile: Any = None
    """What the game last kept for this player, or its `profile` type's default."""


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
    unranked: tuple[int, ...] = ()
    """In a drop-in game: seats that did not compete, such as a presenter's. The result leaves
    them out, unless they are all that there are."""

    @classmethod
    def by_score(
        cls,
        scores: Sequence[int] | Mapping[int, int],
        *,
        lowest_wins: bool = False,
        unranked: Sequence[int] = (),
    ) -> Self:
        """Rank the seats by their scores.

        A seat that a mapping leaves out is last, with 0. Only a drop-in game may leave out the
        highest.
        """
        by_seat = scores if isinstance(scores, Mapping) else dict(enumerate(scores))
        order = sorted(by_seat.values(), reverse=not lowest_wins)
        seats = range(max(by_seat, default=-1) + 1)
        ranks = (order.index(by_seat[seat]) if seat in by_seat else len(order) for seat in seats)
        points = tuple(by_seat.get(seat, 0) for seat in seats)
        return cls(tuple(rank + 1 for rank in ranks), points, unranked=tuple(unranked))


Story: TypeAlias = Sequence[str] | None
"""What a step did, as sentences that anyone may read at once. `who` names the players in them."""


def who(seat: int) -> str:
    """Stands for a seat's player in a `Story`: `f"{who(seat)} scores"`."""
    return mark(seat)


class Rules(Protocol[Action, View_co]):
    """One match's state and how it changes: an attrs class of plain data, its `Rng` included.

    It may also have these hooks. Each of the first three returns a `Story`, and is no step.

    - `on_command(seat, command, ms)`: a player did something out of turn. Raise `Illegal` before
      changing anything. With `lag_compensation` it gets a fourth argument, the view that they saw.
    - `on_join(seat, player)`: for each starting seat in order, and for each later arrival.
    - `on_leave(seat)`: a player has left a drop-in match, or forfeited another.
    - `profile(seat)`: what to keep for that player. Change nothing.
    """

    def pending(self) -> Ask | Tick | Over:
        """What the next step waits for, or the result."""

    def check(self, seat: int, action: Action, /) -> None:
        """Raise `Illegal` if the seat may not do this. Change nothing."""

    def step(self, actions: Answers[Action], /) -> Story:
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

    how_to_play: str = ""
    """The aim, the rules and the controls, for a newcomer. Plain text, a paragraph a line."""

    seats: range
    """How many may play: `range(2, 11)` is two to ten."""

    options: type[Options]
    """Each field has a default. `Meta(title=...)` labels it in the room screen."""

    action: type[Action]
    """What a player sends. Clients that have no scene for the game make controls from it.

    If it has a `__str__`, players hear in those words what a bot has played for them.
    """

    command: Any = None
    """The type of what a player may do at any time, once. The rules need `on_command`."""

    view: type[View]
    """What `Rules.view` returns."""

    start: Callable[[int, Options, Rng], Rules[Action, View]]
    """`start(seat_count, options, rng)` sets up a match."""

    bots: Mapping[str, Callable[[View, int, Random], Any]]
    """`bot(view, seat, random)` by level. The first level also stands in for absent players.

    A bot that answers an `Ask` runs in a helper process and may think for seconds. One that
    plays in real time runs inside the tick and must be quick. It returns an action or a command.
    """

    predict: Callable[[View, int | None, Action | None], View] | None = None
    """`predict(view, seat, action)` guesses the view one tick later, without changing `view`.

    Clients run it. The seat is None for a spectator, and the action before the first input.
    """

    scores: Callable[[View], Sequence[int] | Mapping[int, int]] | None = None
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

    steps_per_second: int = STEPS_PER_SECOND
    """In real time. Any divisor of 60."""

    lag_compensation: bool = False
    """True to give `on_command` the view that the player's screen showed, at most 250 ms old.

    Clients then draw the world slightly in the past, and `predict` moves only the player.
    """

    drop_in: bool = False
    """True if people join and leave while a match runs. It keeps best scores, and no ratings."""

    teams: int | None = None
    """How many sides there are. Players choose theirs in the room, and `on_join` is told."""

    profile: type | None = None
    """The type of what is kept for each player between matches. Each field has a default."""

    checkpoints: bool = True
    """False lets the rules hold any object. A match is then recovered from its first input."""

    share_source: bool = False
    """True to send the game's Python to browsers, so that its scene and `predict` run there.

    Anyone who can open the page can then read every Python file, picture and sound of its package.
    """

    shared_files: tuple[str, ...] = ()
    """Further files that browsers get, as patterns from the game's folder: `("cards/*.png",)`."""

    shared_packages: tuple[str, ...] = ()
    """The pure-Python packages that the game imports, which browsers get too: `("chess",)`."""

    @property
    def rated(self) -> bool:
        """Whether its leaderboard is of ratings, and not of best scores."""
        return not (self.cooperative or self.drop_in)


AnyGame: TypeAlias = Game[Any, Any, Any]
"""A game of whichever types."""
