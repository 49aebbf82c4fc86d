"""Pong: two paddles and a ball. Seat 0 is at the bottom."""

from collections.abc import Mapping
from random import Random
from typing import Annotated, Self

from attrs import define, evolve, frozen

from twistedgames.api import TICK, Game, Meta, Over, Rng, Story, Tick, who
from twistedgames.games import aiming, court
from twistedgames.games.court import CENTRE, HEIGHT, RADIUS, CourtView
from twistedgames.games.steering import COUNTDOWN, Steer, only

__all__ = ["Pong", "PongOptions", "PongView", "Steer", "game"]


@frozen
class PongOptions:
    points: Annotated[int, Meta(ge=1, le=99, title="Points to win")] = 5


@define(unsafe_hash=True)
class PongView(CourtView):
    score: tuple[int, int]


@define
class Pong:
    points: int
    rng: Rng
    now: PongView

    @classmethod
    def start(cls, seats: int, options: PongOptions, rng: Rng) -> Self:
        view = PongView(*court.empty(seats), (0, 0))
        return cls(options.points, rng, court.serve(view, rng, towards=0, pause=COUNTDOWN))

    def pending(self) -> Tick | Over:
        return Over.by_score(self.now.score) if self.points in self.now.score else TICK

    def check(self, seat: int, action: Steer) -> None:
        """Any target will do."""

    def step(self, actions: Mapping[int, Steer]) -> Story:
        before = self.now
        self.now = now = PongView(*court.advance(before, actions), before.score)
        in_court = -RADIUS <= now.ball[1] <= HEIGHT + RADIUS
        if in_court and (now.hits == before.hits or not court.burnt_out(before, now)):
            return None
        # Either way, the point goes to the end that the ball is flying away from.
        return self._award(0 if now.velocity[1] < 0 else 1)

    def view(self, seat: int | None) -> PongView:
        return self.now

    def _award(self, seat: int) -> Story:
        bottom, top = self.now.score
        score = (bottom, top + 1) if seat else (bottom + 1, top)
        standing = f"{score[seat]}-{score[1 - seat]}"
        if self.points in score:
            self.now = evolve(self.now, score=score, velocity=(0, 0))
            return [f"{who(seat)} scores and wins {standing}"]
        self.now = court.serve(evolve(self.now, score=score), self.rng, towards=seat)
        return [f"{who(seat)} scores: {standing}"]


def predict(view: PongView, seat: int | None, action: Steer | None) -> PongView:
    return PongView(*court.advance(view, only(seat, action)), view.score)


def easy(view: PongView, seat: int, random: Random) -> Steer:
    """Wakes up when the ball is in its half, and often misjudges it."""
    distance = aiming.distance(view, seat)
    if distance is None or distance > HEIGHT // 2:
        return Steer(view.targets[seat])
    return Steer(aiming.guess(view, seat, 95, sum(view.score)))


def hard(view: PongView, seat: int, random: Random) -> Steer:
    """Waits in the middle and plays sharp angles. Only a long, fast rally makes it err."""
    if aiming.distance(view, seat) is None:
        return Steer(CENTRE[0])
    worst = court.speed(*view.velocity) // 4 - 35
    return Steer(aiming.guess(view, seat, worst, sum(view.score)))


game = Game(
    name="pong",
    version=1,
    title="Pong",
    summary="Get the ball past the other paddle. Every hit makes it faster.",
    how_to_play=(
        "Move your paddle with the left and right arrows, the mouse or a finger. You score when "
        "the ball gets past the other one, and the first to reach the room's number of points "
        "wins.\n"
        "The nearer an end of your paddle the ball hits, the sharper its angle. Every hit makes "
        "it faster."
    ),
    seats=range(2, 3),
    options=PongOptions,
    action=Steer,
    view=PongView,
    start=Pong.start,
    bots={"easy": easy, "hard": hard},
    predict=predict,
    scores=lambda view: view.score,
    shared_view=True,
)
