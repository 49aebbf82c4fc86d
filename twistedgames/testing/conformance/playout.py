"""One seeded match, examined as it is played.

Every turn is examined. In real time the inputs change, and the match is examined, every few
steps; in between it only ticks, which keeps a long match quick.
"""

import re
from hashlib import blake2b
from random import Random
from typing import Any

import msgspec
from attrs import evolve
from msgspec import msgpack

from twistedgames.api import STEPS_PER_SECOND, AnyGame, Rng, Story
from twistedgames.engine.match import AnyMatch, Match
from twistedgames.testing.conformance.failure import Check, CheckFailed
from twistedgames.testing.conformance.players import Players
from twistedgames.testing.conformance.position import Position
from twistedgames.testing.conformance.prediction import PredictionCheck
from twistedgames.testing.conformance.replays import PlayedMatch, digest
from twistedgames.testing.conformance.timing import TICK_SECONDS, Timer
from twistedgames.testing.conformance.values import brief, difference
from twistedgames.wire.packing import packer

MAX_TURNS = 10_000
MAX_TICKS = 3600 * STEPS_PER_SECOND
_TICKS_BETWEEN_INPUTS = range(1, 13)


class Playout:
    match: AnyMatch

    def __init__(
        self, game: AnyGame, seats: int, number: int, predictions: PredictionCheck
    ) -> None:
        self.step = 0
        self.options: Any = None
        self.positions: list[tuple[Position, int]] = []
        """Each with a seat that had to act there."""
        self.slow_steps: dict[int, dict[int, Any]] = {}
        """Those that took longer than a tick, with their actions."""
        self.seconds = 0.0
        self.largest_packed_view = 0
        self.hid_something = False
        self._game = game
        self._seats = seats
        self._number = number
        self._predictions = predictions
        self._random = Random(f"{seats} {number}")
        self._seed = blake2b(f"{seats} {number}".encode(), digest_size=16).digest()
        self._players = Players(game, self._random, wild=number % 2 == 1)
        self._digests: list[int] = []

    def play(self, timer: Timer) -> PlayedMatch:
        self._timer = timer
        self.options = self._players.options()
        self._first_inputs = [self._players.first_input() for _ in range(self._seats)]
        options = msgspec.to_builtins(self.options, str_keys=True)
        self.match = match = Match(
            evolve(self._game, start=self._start), self._seats, self.options, self._seed
        )
        position = self._examine()
        self._digests.append(digest(match, None))
        turns = 0
        while match.result is None:
            twin = position.restore()
            if match.ticking:
                self._tick(position, twin)
            else:
                turns += 1
                self._turn(position, twin)
            position = self._examine()
            _require_same(match.rules, twin)
            _require_end(turns, match.step - turns)
        entries = msgspec.to_builtins(match.journal, str_keys=True)
        return PlayedMatch(self._number, self._seats, options, self._seed, entries, self._digests)

    def _start(self, seats: int, options: Any, rng: Rng) -> Any:
        self._rng = rng
        rules = self._game.start(seats, options, rng)
        for name in ("pending", "check", "step", "view"):
            if not callable(getattr(rules, name, None)):
                problem = f"start returned {brief(rules)}, which has no method {name}."
                advice = "Return the rules: an object with pending, check, step and view."
                raise CheckFailed(Check.API, problem, advice)
        Position(self._game, seats, 0, rules).ask(rules, "pending", rules.pending)
        return rules

    def _examine(self) -> Position:
        game, match = self._game, self.match
        position = Position(game, self._seats, match.step, match.rules)
        position.ask(match.rules, "pending", match.rules.pending)
        views = position.views(match.rules)
        seat = self._random.choice([None, *range(self._seats)])
        packed = packer(game.view).pack(views.get(seat, views[None]))
        if match.ticking:
            self.largest_packed_view = max(self.largest_packed_view, len(packed))
        if self._seed in msgpack.encode(list(views.values())):
            advice = "Keep the Rng out of the view: with its seed, a player knows every draw."
            raise CheckFailed(Check.SECRETS, "A view holds the match's seed.", advice)
        if game.disguise is not None:
            tries = self._players.tries() if match.ticking or seat in match.waiting else []
            self.hid_something |= position.check_secrets(seat, tries, self._random)
        if game.scores is not None:
            _check_scores(game.scores(views[None]), self._seats)
        return position

    def _turn(self, position: Position, twin: Any) -> None:
        match = self.match
        asked = sorted(match.waiting)
        self.positions.append((position, self._random.choice(asked)))
        actions = {seat: self._players.choose(position, match.rules, seat) for seat in asked}
        began = self._timer()
        for seat, action in actions.items():
            story = match.answer(seat, action)
        self._stepped(began, actions, story, twin)

    def _tick(self, position: Position, twin: Any) -> None:
        match, random = self.match, self._random
        seat = random.randrange(self._seats)
        self.positions.append((position, seat))
        acting = random.choice([[seat], range(self._seats), range(self._seats)])
        for each in acting:
            if match.step >= self._first_inputs[each]:
                match.hold(each, self._players.choose(position, match.rules, each))
        # A client knows its own new input, and the others' only once they have had an effect.
        first_foreseen = 0 if len(acting) == 1 else 1
        for tick in range(random.choice(_TICKS_BETWEEN_INPUTS)):
            if not match.ticking:
                break
            predicting = self._game.predict is not None and tick >= first_foreseen
            viewer = None if tick == 2 else seat
            if predicting:
                before = msgpack.decode(msgpack.encode(match.view(viewer)), type=self._game.view)
                held = None if viewer is None else match.held.get(viewer)
                guess = self._predictions.make(before, viewer, held)
            draws, began = self._rng.draws, self._timer()
            story = match.tick()
            self._stepped(began, match.held, story, twin)
            if predicting and not story and draws == self._rng.draws:
                self._predictions.judge(viewer, before, guess, match.view(viewer))

    def _stepped(self, began: float, actions: dict[int, Any], story: Story, twin: Any) -> None:
        match = self.match
        match.view(None)
        seconds = self._timer() - began
        self.seconds += min(seconds, TICK_SECONDS)
        if seconds > TICK_SECONDS:
            self.slow_steps[self.step] = dict(actions)
        _check_story(story, self._seats)
        twin.step(dict(actions))
        self.step = match.step
        self._digests.append(digest(match, story))


def _check_story(story: object, seats: int) -> None:
    if story is None:
        return
    if not isinstance(story, list | tuple) or not all(isinstance(line, str) for line in story):
        advice = 'Return None, or a list of sentences: [f"{who(seat)} scores"].'
        raise CheckFailed(Check.API, f"step returned {brief(story)}.", advice)
    for line in story:
        if any(int(seat) >= seats for seat in re.findall(r"\{(\d+)\}", line)):
            problem = f"The story names a seat that is not there: {line!r}"
            raise CheckFailed(Check.API, problem, f"Give who() a seat from 0 to {seats - 1}.")


def _check_scores(scores: Any, seats: int) -> None:
    if not isinstance(scores, list | tuple) or [type(score) for score in scores] != [int] * seats:
        advice = f"Return a whole number for each of the {seats} seats."
        raise CheckFailed(Check.API, f"scores returned {brief(scores)}.", advice)


def _require_same(rules: object, twin: object) -> None:
    if rules != twin:
        path, real, restored = difference("rules", rules, twin)
        raise CheckFailed(
            Check.CHECKPOINTS,
            f"The same inputs made {path} {real} in the match, and {restored} in a copy that was "
            "restored from a checkpoint.",
            "Take chance only from the Rng that start is given, never from random or the time. "
            "Keep all state in fields, and no list in two places, as [[0] * 3] * 3 does.",
        )


def _require_end(turns: int, ticks: int) -> None:
    if turns > MAX_TURNS or ticks > MAX_TICKS:
        length = f"{turns:,} turns" if turns > MAX_TURNS else f"{ticks // 3600} minutes"
        raise CheckFailed(
            Check.ENDS,
            f"The match is still going after {length}.",
            "Have pending return Over even when everyone plays badly, or equally well: add a draw, "
            "a limit on turns or time, or something that speeds up.",
        )
