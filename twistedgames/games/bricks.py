"""Bricks: one paddle, three lives and a wall to knock down."""

from collections.abc import Iterator, Mapping
from math import atan2, degrees
from random import Random
from typing import Final, Self

from attrs import define, evolve

from twistedgames.api import TICK, Game, NoOptions, Over, Rng, Story, Tick, who
from twistedgames.games import aiming, court
from twistedgames.games.court import CENTRE, HEIGHT, PADDLE_TOPS, RADIUS, CourtView
from twistedgames.games.steering import COUNTDOWN, Steer, only

__all__ = ["Bricks", "BricksView", "Steer", "corner", "game"]

ROWS: Final = 6
COLUMNS: Final = 10
BRICK_WIDTH: Final = 70
BRICK_HEIGHT: Final = 20
BRICK_POINTS: Final = 10
LIVES: Final = 3

_LEFT: Final = 30
_TOP: Final = 50
_ACROSS: Final = 75
_DOWN: Final = 25
_CLEAR_BELOW: Final = _TOP + ROWS * _DOWN + RADIUS
_UPWARDS: Final = 1


def corner(row: int, column: int) -> tuple[int, int]:
    """The top left of a brick."""
    return _LEFT + _ACROSS * column, _TOP + _DOWN * row


@define(unsafe_hash=True)
class BricksView(CourtView):
    bricks: tuple[int, ...]
    """By row from the top: bit `column` is set while that brick stands."""
    broken: int
    score: int
    lives: int

    def standing(self) -> Iterator[tuple[int, int]]:
        """The row and column of each brick that is left."""
        for row, bits in enumerate(self.bricks):
            yield from ((row, column) for column in range(COLUMNS) if bits >> column & 1)


@define
class _Wall:
    """The bricks, during one tick."""

    rows: tuple[int, ...]
    broken: int

    def strike(self, x: int, y: int) -> bool:
        """Break the nearest brick that a ball here overlaps, if there is one."""
        if y >= _CLEAR_BELOW:
            return False
        touched = [
            (row_gap + column_gap, row, column)
            for row_gap, row in _overlaps(y - _TOP, _DOWN, BRICK_HEIGHT, ROWS)
            if self.rows[row]
            for column_gap, column in _overlaps(x - _LEFT, _ACROSS, BRICK_WIDTH, COLUMNS)
            if self.rows[row] >> column & 1
        ]
        if not touched:
            return False
        _, row, column = min(touched)
        self.rows = (*self.rows[:row], self.rows[row] ^ 1 << column, *self.rows[row + 1 :])
        self.broken += 1
        return True


def _overlaps(ball: int, pitch: int, size: int, count: int) -> Iterator[tuple[int, int]]:
    """Along one axis, the bricks that the ball overlaps: the distance to each, and its index."""
    for index in range((ball - RADIUS - size) // pitch + 1, (ball + RADIUS - 1) // pitch + 1):
        if 0 <= index < count:
            yield abs(index * pitch + size // 2 - ball), index


def _advance(view: BricksView, actions: Mapping[int, Steer]) -> BricksView:
    wall = _Wall(view.bricks, view.broken)
    moved = court.advance(view, actions, wall.strike)
    return BricksView(*moved, wall.rows, wall.broken, view.score, view.lives)


@define
class Bricks:
    rng: Rng
    now: BricksView

    @classmethod
    def start(cls, seats: int, options: NoOptions, rng: Rng) -> Self:
        view = BricksView(*court.empty(seats), (2**COLUMNS - 1,) * ROWS, 0, 0, LIVES)
        return cls(rng, court.serve(view, rng, _UPWARDS, COUNTDOWN))

    def pending(self) -> Tick | Over:
        if self.now.lives and any(self.now.bricks):
            return TICK
        return Over((1,), (self.now.score,), won=not any(self.now.bricks))

    def check(self, seat: int, action: Steer) -> None:
        """Any target will do."""

    def step(self, actions: Mapping[int, Steer]) -> Story:
        before, self.now = self.now, _advance(self.now, actions)
        if self.now.broken != before.broken:
            return self._score()
        if self.now.ball[1] > HEIGHT + RADIUS or court.burnt_out(before, self.now):
            return self._lose_life()
        return None

    def view(self, seat: int | None) -> BricksView:
        return self.now

    def _score(self) -> Story:
        self.now = evolve(self.now, score=self.now.broken * BRICK_POINTS)
        if any(self.now.bricks):
            return None
        self.now = evolve(self.now, velocity=(0, 0))
        return [f"{who(0)} clears the wall, with {self.now.score} points"]

    def _lose_life(self) -> Story:
        lives = self.now.lives - 1
        if not lives:
            self.now = evolve(self.now, lives=0, velocity=(0, 0))
            return [f"{who(0)} loses the last life, with {self.now.score} points"]
        self.now = court.serve(evolve(self.now, lives=lives), self.rng, _UPWARDS)
        return [f"{who(0)} loses a life: {lives} left"]


def predict(view: BricksView, seat: int | None, action: Steer | None) -> BricksView:
    return _advance(view, only(seat, action))


def easy(view: BricksView, seat: int, random: Random) -> Steer:
    """Wakes up when the ball is in the lower half, and often misjudges it."""
    distance = aiming.distance(view, seat)
    if distance is None or distance > HEIGHT // 2:
        return Steer(view.targets[seat])
    return Steer(aiming.guess(view, seat, 75, view.broken))


def hard(view: BricksView, seat: int, random: Random) -> Steer:
    """Aims at a brick of the lowest row, less surely as the ball gets faster."""
    if aiming.distance(view, seat) is None or not any(view.bricks):
        return Steer(CENTRE[0])
    if view.ball[1] < _CLEAR_BELOW:
        return Steer(view.targets[seat])  # a brick may yet turn it
    landing = aiming.guess(view, seat, court.speed(*view.velocity) // 5 - 50, view.broken)
    row = max(row for row, bits in enumerate(view.bricks) if bits)
    x, y = corner(row, view.bricks[row].bit_length() - 1)
    angle = degrees(atan2(x + BRICK_WIDTH // 2 - landing, PADDLE_TOPS[0] - y - BRICK_HEIGHT))
    # Each pixel from the paddle's middle turns the ball by 1.2°.
    return Steer(landing - round(angle / 1.2))


game = Game(
    name="bricks",
    version=1,
    title="Bricks",
    summary="Knock down the wall before your three lives run out.",
    how_to_play=(
        "Move your paddle with the left and right arrows, the mouse or a finger. Keep the ball "
        "in play until it has knocked down the whole wall. Each brick scores 10, and each miss "
        "costs one of your three lives.\n"
        "The nearer an end of your paddle the ball hits, the sharper its angle."
    ),
    seats=range(1, 2),
    options=NoOptions,
    action=Steer,
    view=BricksView,
    start=Bricks.start,
    bots={"easy": easy, "hard": hard},
    predict=predict,
    scores=lambda view: (view.score,),
    cooperative=True,
    shared_view=True,
)
