"""Three hits tag a runner out, which is a point for the other team."""

from typing import Annotated, Literal, TypeAlias

from attrs import Factory, define, evolve, frozen

from lasertag.arena import BASES, Spot, beam, moved
from twistedgames.api import STEPS_PER_SECOND as SECOND
from twistedgames.api import TICK, Answers, Coordinate, Meta, Over, Player, Story, Tick, who

Way: TypeAlias = Literal[-1, 0, 1]

SHIELDS = 3
OUT_STEPS = 3 * SECOND
# The battery gains one a step, and holds three shots.
SHOT, BATTERY = 24, 72


@frozen
class Options:
    points: Annotated[int, Meta(ge=1, le=99, title="Points to win")] = 10
    seconds: Annotated[int, Meta(ge=5, le=900, title="Seconds")] = 180


@frozen
class Run:
    dx: Way
    dy: Way


@frozen
class Fire:
    x: Annotated[int, Meta(ge=-2000, le=2000)]
    y: Annotated[int, Meta(ge=-2000, le=2000)]


@define
class Tally:
    """A player's record over all their matches."""

    matches: int = 0
    wins: int = 0
    shots: int = 0
    hits: int = 0
    tags: int = 0


@define
class Runner:
    team: int
    at: tuple[Coordinate, Coordinate]
    base: Spot
    tally: Tally
    out: int = OUT_STEPS
    """Steps until they are in play."""
    shields: int = SHIELDS
    battery: int = BATTERY
    tags: int = 0
    beam: Spot = (400, 300)
    """Where their last shot ended."""


@frozen
class View:
    runners: list[Runner]
    points: list[int]
    seconds_left: int


@define
class LaserTag:
    goal: int
    seconds: int
    clock: int = -OUT_STEPS
    runners: list[Runner] = Factory(list)
    points: list[int] = Factory(lambda: [0, 0])

    def on_join(self, seat: int, player: Player) -> None:
        team = player.team or 0
        base = BASES[team][any(runner.team == team for runner in self.runners)]
        self.runners.append(Runner(team, base, base, player.profile))

    def pending(self) -> Tick | Over:
        if max(self.points) < self.goal and self.clock < self.seconds * SECOND:
            return TICK
        return Over.by_score(scores(self.view(None)))

    def check(self, seat: int, run: Run) -> None:
        """Any direction will do."""

    def step(self, runs: Answers[Run]) -> None:
        self.clock += 1
        for seat, runner in enumerate(self.runners):
            runner.at = next_spot(runner, runs.get(seat))
            runner.out = max(0, runner.out - 1)
            runner.battery = min(BATTERY, runner.battery + 1)

    def on_command(self, seat: int, fire: Fire, ms: int, seen: View) -> Story:
        me = self.runners[seat]
        if me.out or me.battery < SHOT:
            return None  # Not refused: a finger cannot know to the step when it may fire.
        me.battery -= SHOT
        me.tally.shots += 1
        me.beam, struck = beam(me.at, (fire.x, fire.y), rivals(seen, me.team))
        if struck is None or (rival := self.runners[struck]).out:
            return None
        me.tally.hits += 1
        rival.shields -= 1
        if rival.shields:
            return None
        rival.at, rival.out, rival.shields = rival.base, OUT_STEPS, SHIELDS
        me.tags += 1
        me.tally.tags += 1
        self.points[me.team] += 1
        return [f"{who(seat)} tags {who(struck)}"]

    def profile(self, seat: int) -> Tally:
        team, tally = self.runners[seat].team, self.runners[seat].tally
        won = self.pending() is not TICK and self.points[team] > self.points[1 - team]
        return evolve(tally, matches=tally.matches + 1, wins=tally.wins + won)

    def view(self, seat: int | None) -> View:
        return View(self.runners, self.points, self.seconds - max(0, self.clock) // SECOND)


def next_spot(runner: Runner, run: Run | None) -> Spot:
    return runner.at if run is None or runner.out else moved(runner.at, run.dx, run.dy)


def rivals(view: View, team: int) -> dict[int, Spot]:
    """Those whom this team's beams can hit."""
    return {seat: r.at for seat, r in enumerate(view.runners) if r.team != team and not r.out}


def predict(view: View, seat: int | None, run: Run | None) -> View:
    runners = list(view.runners)
    if seat is not None:
        runners[seat] = evolve(runners[seat], at=next_spot(runners[seat], run))
    return evolve(view, runners=runners)


def scores(view: View) -> list[int]:
    return [view.points[runner.team] for runner in view.runners]
