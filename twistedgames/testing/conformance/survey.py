"""Many matches at each seat count, and what can be said only of them all."""

import shlex
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Any

from twistedgames.api import AnyGame
from twistedgames.engine.vetting import Unfit, vet
from twistedgames.testing.conformance import bots, replays
from twistedgames.testing.conformance.budget import Budget
from twistedgames.testing.conformance.exceptions import explain
from twistedgames.testing.conformance.failure import Check, CheckFailed
from twistedgames.testing.conformance.playout import Playout
from twistedgames.testing.conformance.prediction import PredictionCheck
from twistedgames.testing.conformance.replays import PlayedMatch
from twistedgames.testing.conformance.scenes import SceneCheck
from twistedgames.testing.conformance.timing import Timer, slow_step

# Unless told how many: at each seat count, this many matches, or fewer if they are long.
MATCHES = range(4, 51)
STEPS = 30_000
# Bots may be slow, so each level is asked in as many positions as it can take in this time.
BOT_SECONDS = 2
# A game that allows more seat counts than this is played at the smallest, a middling and the most.
SEAT_COUNTS = 10
# Of a time limit. The rest is for replaying in fresh processes.
PLAYING_SHARE = 0.75


def check_game(
    game: AnyGame, *, matches: int | None = None, seconds: float | None = None, scene: Any = None
) -> None:
    """Run `twistedgames check` on a game, or raise `CheckFailed`. Call it from any test.

    It plays this many `matches` at each seat count: by default 50, or as few as 4 long ones.
    With `seconds` it stops after about that long. With a `Scene` class, it draws that too.
    """
    if matches is not None and matches < 1:
        raise ValueError("matches must be at least 1")
    Survey(game, scene=scene).run(
        seeds=None if matches is None else range(matches), seconds=seconds
    )


class Survey:
    """`target` is what to type after `twistedgames check` to get this game."""

    def __init__(
        self,
        game: AnyGame,
        target: str | None = None,
        timer: Timer = time.perf_counter,
        scene: Any = None,
    ) -> None:
        try:
            self.game = vet(game)
        except Unfit as error:
            raise CheckFailed(Check.API, "The daemon would reject it.", f"{error}.") from None
        self.played: list[PlayedMatch] = []
        self.predictions = PredictionCheck(game)
        self.scenes = SceneCheck(scene, timer)
        self.counts: Counter[str] = Counter()
        """Of the commands, timeouts, arrivals and so on that were tried."""
        self.unfinished = 0
        self.cut_short: list[PlayedMatch] = []
        self.left_out: list[int] = []
        """The seat counts at which time ran out before all their matches were played."""
        self.replayed_afresh = 0
        self.steps = 0
        self.seconds = 0.0
        self.largest_packed_view = 0
        self.bot_moves = dict.fromkeys(game.bots, 0)
        self._target = shlex.quote(target or game.name)
        self._timer = timer
        self._hid_something = False

    def run(
        self,
        seat_counts: Iterable[int] | None = None,
        seeds: range | None = None,
        progress: Callable[[int, int, int], None] = lambda seats, matches, steps: None,
        *,
        seconds: float | None = None,
        working: Callable[[int, int, int], None] = lambda seats, seed, step: None,
    ) -> None:
        """`progress` is called after each seat count, and `working` all the time."""
        self._working, whole = working, Budget.of(seconds, self._timer)
        seat_counts = list(seat_counts or _seat_counts(self.game))
        playing = whole.share(PLAYING_SHARE)
        for index, seats in enumerate(seat_counts):
            matches, steps = len(self.played), self.steps
            budget = playing.share(1 / (len(seat_counts) - index))
            playouts = list(
                self._play_all(seats, seeds or self._enough_seeds(), budget.share(0.85))
            )
            self._examine_bots(seats, playouts, BOT_SECONDS / len(seat_counts), budget)
            progress(seats, len(self.played) - matches, self.steps - steps)
        self._replay_afresh(whole.left)
        if self.game.disguise is not None and self.game.checkpoints and not self._hid_something:
            advice = "Have it change, in place, what the seat must not know. It returns nothing."
            raise CheckFailed(Check.SECRETS, "disguise never changed the rules.", advice)

    def _enough_seeds(self) -> Iterator[int]:
        enough = self.steps + STEPS
        for seed in range(MATCHES[-1]):
            if seed < MATCHES[0] or self.steps < enough:
                yield seed

    def _play_all(
        self, seats: int, seeds: Iterable[int], budget: Budget
    ) -> Iterator[tuple[int, Playout]]:
        """At least two, so that one is wild. Each leaves time to replay it, and for the next."""
        for index, seed in enumerate(seeds):
            if index > 1 and not budget.left:
                self.left_out.append(seats)
                return
            yield self._play(seats, seed, budget.share(0.75))
            if index and self.played[-1] in self.cut_short:
                self.left_out.append(seats)
                return

    def _play(self, seats: int, seed: int, budget: Budget) -> tuple[int, Playout]:
        playout = Playout(self.game, seats, seed, self.predictions, self.scenes)

        def has_time() -> bool:
            self._working(seats, seed, playout.step)
            return budget.left > 0

        with self._located(seats, seed, lambda: playout.step, lambda: playout.options):
            recording = playout.play(self._timer, has_time)
            if (step := recording.first_difference(self.game)) is not None:
                playout.step = step
                raise CheckFailed(
                    Check.REPLAYS,
                    "The same seed and inputs gave another match the second time.",
                    "Take chance only from the Rng that start is given, never from random or the "
                    "time. Keep nothing in globals, class attributes or the options.",
                )
            suspects = playout.feeder.slow
            if suspects and (
                slow := slow_step(self.game, recording.replay(self.game), suspects, self._timer)
            ):
                playout.step, failure = slow
                raise failure
        self.counts += playout.feeder.counts
        if playout.cut_short:
            self.cut_short.append(recording)
        else:
            self.unfinished += playout.match.result is None
        self.played.append(recording)
        self.steps += playout.match.step
        self.seconds += playout.feeder.seconds
        self.largest_packed_view = max(self.largest_packed_view, playout.largest_packed_view)
        self._hid_something |= playout.hid_something
        return seed, playout

    def _examine_bots(
        self, seats: int, playouts: list[tuple[int, Playout]], time: float, budget: Budget
    ) -> None:
        moments = [(seed, each, *moment) for seed, each in playouts for moment in each.positions]
        Random(0).shuffle(moments)
        for level in self.game.bots:
            if self.bot_moves[level] and not budget.left:
                continue
            began, allowed = self._timer(), min(time, budget.left / 2)
            for seed, playout, position, seat in moments[:2000]:
                step, options = position.step, playout.options
                with self._located(seats, seed, lambda: step, lambda: options):  # noqa: B023
                    bots.examine(position, level, seat, step + seed, self._timer)
                self.bot_moves[level] += 1
                if self._timer() - began > allowed:
                    break

    def _replay_afresh(self, seconds: float) -> None:
        # Time may run out, so every seat count's first comes before any's second.
        played = sorted(self.played, key=lambda each: each.number)
        steps = replays.replay_afresh(self.game, played, seconds)
        self.replayed_afresh = len(steps)
        astray = [
            (each, step) for each, step in zip(played, steps, strict=False) if step is not None
        ]
        if not astray:
            return
        recording, step = astray[0]
        with self._located(recording.seats, recording.number, lambda: step, lambda: None):
            raise CheckFailed(
                Check.REPLAYS,
                "The same seed and inputs gave another match in a fresh process.",
                "The order of a set, hash() of text and id() differ in each process. Loop over "
                "sorted(a_set), keep sets out of views, and draw no chance at import time.",
            )

    @contextmanager
    def _located(
        self, seats: int, seed: int, step: Callable[[], int], options: Callable[[], object]
    ) -> Iterator[None]:
        """Say where a failure happened. Any exception of the game's is one."""

        def where() -> str:
            unusual = options() not in (None, self.game.options())
            place = f"{seats} seat{'s' * (seats > 1)}, seed {seed}, step {step()}"
            return place + f", with {options()}" * unusual

        try:
            yield
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"The check was at {where()}.")
            raise
        except (Exception, SystemExit) as error:
            failure = error if isinstance(error, CheckFailed) else explain(error)
            failure.where = where()
            failure.again = f"twistedgames check {self._target} --seats {seats} --seed {seed}"
            raise failure from None


def _seat_counts(game: AnyGame) -> list[int]:
    counts = [seats for seats in game.seats if seats >= (game.teams or 1)]
    return (
        counts
        if len(counts) <= SEAT_COUNTS
        else [*counts[:3], counts[len(counts) // 4], counts[-1]]
    )
