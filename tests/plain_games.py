"""Games with no scene, whose types between them need every control of the plain view."""

from enum import Enum
from typing import Annotated, Any, Literal, NamedTuple, TypedDict

from attrs import Factory, define, evolve, frozen
from msgspec import Struct

from twistedgames.api import TICK, Ask, Game, Illegal, Meta, Over, who


class Suit(Enum):
    spades = "spades"
    hearts = "hearts"
    clubs = "clubs"


@frozen
class Play:
    cards: list[Literal["KH", "AS", "2C"]]
    bid: Literal["pass"] | int
    raise_by: int | None = 5
    trumps: Suit = Suit.clubs
    notes: list[str] = Factory(lambda: ["none"])


class Say(Struct, tag="say"):
    text: str


class Resign(Struct, tag="resign"):
    pass


@frozen
class TableOptions:
    motto: str | None = None
    suits: tuple[Suit, ...] = (Suit.hearts,)
    pace: Literal["slow", "brisk", "fast"] = "slow"


@define
class CardTable:
    squares: dict[str, str] = Factory(lambda: {"e4": "iPhone user_names", "E4": ""})
    played: list[Play] = Factory(list)
    said: int = 0
    heard: str = ""

    def pending(self):
        return Ask((0, 1)) if len(self.played) < 20 else Over.by_score([0, 0])

    def check(self, seat, action):
        pass

    def step(self, actions):
        self.played += actions.values()
        return [f"{who(seat)} bids {play.bid}" for seat, play in actions.items()]

    def on_command(self, seat, command, ms):
        if isinstance(command, Resign) or command.text == "rude":
            raise Illegal("Not here.")
        self.said += 1
        after = f", after {self.heard}" if command.text == "again" else ""
        self.heard = command.text
        return [f"{who(seat)} says {command.text}{after}"]

    def view(self, seat):
        return evolve(self, played=list(self.played))


cards = Game(
    name="cards",
    version=1,
    title="Cards",
    seats=range(2, 3),
    options=TableOptions,
    action=Play,
    command=Say | Resign,
    view=CardTable,
    start=lambda seats, options, rng: CardTable(),
    bots={"easy": lambda view, seat, random: Play(["AS"], "pass")},
)


@frozen
class Drive:
    dy: Literal[-1, 0, 1] = 0
    dx: Annotated[int, Meta(ge=-100, le=100)] = 0
    boost: bool = False


@define
class Cart:
    driving: Drive = Drive()
    honks: int = 0

    def pending(self):
        return TICK

    def check(self, seat, action):
        pass

    def step(self, actions):
        self.driving = actions.get(0, Drive())

    def on_command(self, seat, command, ms):
        self.honks += 1

    def view(self, seat):
        return evolve(self)


cart = Game(
    name="cart",
    version=1,
    title="Cart",
    seats=range(1, 2),
    options=TableOptions,
    action=Drive,
    command=Literal["honk"],
    view=Cart,
    start=lambda seats, options, rng: Cart(),
    bots={"easy": lambda view, seat, random: Drive()},
    steps_per_second=20,
)


class Spot(NamedTuple):
    x: float
    name: str = "here"


class Order(TypedDict):
    what: str
    amount: int


@frozen
class Tree:
    branches: "list[Tree]"
    next: "Tree | None" = None


# Each type, with values that an entry for it must be able to hold.
SAMPLES = [
    (int | None, [None, -3]),
    (str | None, [None, "", "None"]),
    (Literal["1", 1, None], ["1", 1, None]),
    (Annotated[float, Meta(gt=0, lt=1)] | bool, [0.25, False]),
    (dict[int, Suit], [{}, {"7": "clubs"}]),
    (dict[Suit, frozenset[int]], [{"clubs": [1, 2]}]),
    (Spot | Order, [[1.5, "there"], {"what": "tea", "amount": 2}]),
    (Say | Resign, [{"type": "say", "text": " a "}, {"type": "resign"}]),
    (
        Tree,
        [{"branches": [], "next": {"branches": [{"branches": [], "next": None}], "next": None}}],
    ),
    (Any, [{"a": [1, "b", None, True]}]),
]
