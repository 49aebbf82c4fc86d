"""Snake, for two to six: a point for each apple, and three for each rival outlived."""

from collections.abc import Mapping
from random import Random
from typing import Annotated, Literal, Self, TypeAlias

from attrs import define, frozen

from twistedgames.api import STEPS_PER_SECOND, TICK, Game, Meta, Over, Rng, Story, Tick, who

WIDTH, HEIGHT = 32, 24
STEPS_PER_MOVE = 8

Cell: TypeAlias = tuple[int, int]
Way: TypeAlias = Literal["left", "up", "down", "right"]
WAYS: dict[Way, Cell] = {"left": (-1, 0), "up": (0, -1), "down": (0, 1), "right": (1, 0)}


@frozen
class Options:
    seconds: Annotated[int, Meta(ge=3, le=600, title="Seconds")] = 90
    apples: Annotated[int, Meta(ge=1, le=10, title="Apples")] = 3


@frozen
class Turn:
    way: Way


@define
class Snake:
    body: list[Cell]
    """From the head. Empty once it has crashed."""
    ways: list[Way]
    """Where it is heading, and then the turns that it has yet to make."""
    score: int = 0


@frozen
class View:
    snakes: list[Snake]
    apples: list[Cell]
    clock: int
    """Steps since the start: negative during the countdown."""
    length: int


def ahead(cell: Cell, way: Way) -> Cell:
    """The edges wrap round."""
    return (cell[0] + WAYS[way][0]) % WIDTH, (cell[1] + WAYS[way][1]) % HEIGHT


@define
class Pit:
    options: Options
    rng: Rng
    snakes: list[Snake]
    apples: list[Cell]
    clock: int = -2 * STEPS_PER_SECOND

    @classmethod
    def start(cls, seats: int, options: Options, rng: Rng) -> Self:
        rows = [HEIGHT * (seat + 1) // (seats + 1) for seat in range(seats)]
        return cls(options, rng, [Snake([(5, y), (4, y), (3, y)], ["right"]) for y in rows], [])

    def pending(self) -> Tick | Over:
        alive = sum(bool(snake.body) for snake in self.snakes)
        if alive > 1 and self.clock < self.options.seconds * STEPS_PER_SECOND:
            return TICK
        return Over.by_score([snake.score for snake in self.snakes])

    def check(self, seat: int, action: Turn) -> None:
        """Turning back is ignored and not refused: it is a slip of the finger."""

    def step(self, actions: Mapping[int, Turn]) -> Story:
        for seat, turn in actions.items():
            ways = self.snakes[seat].ways
            # Two turns may wait, so that a quick U-turn is not lost between moves.
            if len(ways) < 3 and abs(WAYS[turn.way][0]) != abs(WAYS[ways[-1]][0]):
                ways.append(turn.way)
        self.clock += 1
        return self._move() if self.clock > 0 and self.clock % STEPS_PER_MOVE == 0 else None

    def view(self, seat: int | None) -> View:
        return View(self.snakes, self.apples, self.clock, self.options.seconds * STEPS_PER_SECOND)

    def _move(self) -> Story:
        alive = {seat: snake for seat, snake in enumerate(self.snakes) if snake.body}
        for snake in alive.values():
            snake.ways = snake.ways[1:] or snake.ways
            snake.body.insert(0, head := ahead(snake.body[0], snake.ways[0]))
            if head in self.apples:
                self.apples.remove(head)
                snake.score += 1
            else:
                snake.body.pop()
        taken = [cell for snake in alive.values() for cell in snake.body]
        crashed = [seat for seat, snake in alive.items() if taken.count(snake.body[0]) > 1]
        for seat, snake in alive.items():
            if seat in crashed:
                snake.body = []
            else:
                snake.score += 3 * len(crashed)
        spot = self.rng.below(WIDTH), self.rng.below(HEIGHT)
        if len(self.apples) < self.options.apples and spot not in taken + self.apples:
            self.apples.append(spot)
        return [f"{who(seat)} crashes" for seat in crashed]


def greedy(view: View, seat: int, random: Random) -> Turn:
    """Heads for the nearest apple, and looks only one cell ahead."""
    snake, taken = view.snakes[seat], {cell for each in view.snakes for cell in each.body}

    def cost(way: Way) -> tuple[bool, int]:
        x, y = cell = ahead(snake.body[0], way)
        return cell in taken, min((abs(x - ax) + abs(y - ay) for ax, ay in view.apples), default=0)

    return Turn(min([snake.ways[0], *WAYS], key=cost) if snake.body else snake.ways[0])


game = Game(
    name="snake",
    version=1,
    title="Snake",
    summary="Eat apples, and be the last to crash.",
    how_to_play=(
        "An apple scores 1 and makes you longer. You score 3 for each snake that you outlast.\n"
        "Run into any snake, your own too, and you are out. The edges wrap round."
    ),
    seats=range(2, 7),
    options=Options,
    action=Turn,
    view=View,
    start=Pit.start,
    bots={"easy": greedy},
    scores=lambda view: [snake.score for snake in view.snakes],
    shared_view=True,
    share_source=True,
)
