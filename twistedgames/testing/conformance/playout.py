"""One seeded match, examined as it is played.

Every turn is examined, and whatever follows a hook. In real time the inputs change, and the match
is examined, every few steps; in between it only ticks, which keeps a long match quick.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from hashlib import blake2b
from random import Random
from typing import Any

import msgspec
from attrs import evolve
from msgspec import msgpack

from twistedgames.api import AnyGame, Rng
from twistedgames.engine.bot_choice import MAX_BOT_COMMANDS, is_command
from twistedgames.engine.match import AnyMatch, Match
from twistedgames.engine.replay import Replay
from twistedgames.testing.conformance.bots import endless_commands, refused
from twistedgames.testing.conformance.failure import Check, CheckFailed
from twistedgames.testing.conformance.feeder import Feeder
from twistedgames.testing.conformance.players import Players
from twistedgames.testing.conformance.position import Position, UnsavedPosition
from twistedgames.testing.conformance.prediction import PredictionCheck
from twistedgames.testing.conformance.replays import PlayedMatch
from twistedgames.testing.conformance.scenes import SceneCheck
from twistedgames.testing.conformance.timing import Timer
from twistedgames.testing.conformance.values import brief
from twistedgames.wire.options import public_options
from twistedgames.wire.packing import packer

MAX_TURNS = 10_000
MAX_SECONDS = 3600
# A drop-in match need never end, so it is left after this share of those limits.
DROP_IN_SHARE = 1 / 12
_TICKS_BETWEEN_INPUTS = range(1, 13)


class Playout:
    match: AnyMatch
    feeder: Feeder

    def __init__(
        self,
        game: AnyGame,
        seats: int,
        number: int,
        predictions: PredictionCheck,
        scenes: SceneCheck,
    ) -> None:
        self.step = 0
        self.options: Any = None
        self.positions: list[tuple[Position, int]] = []
        """Each with a seat that had to act there."""
        self.largest_packed_view = 0
        self.hid_something = False
        self.cut_short = False
        self._game = game
        self._seats = seats
        self._number = number
        self._predictions = predictions
        self._scenes = scenes
        self._random = Random(f"{seats} {number}")
        self._seed = blake2b(f"{seats} {number}".encode(), digest_size=16).digest()
        self._players = Players(game, number, self._random)
        self._bot_commands: Counter[tuple[int, int]] = Counter()

    def play(self, timer: Timer, has_time: Callable[[], bool]) -> PlayedMatch:
        game, seats, players = self._game, self._seats, self._players
        self.options = players.options()
        self._first_inputs = {seat: players.first_input() for seat in range(seats)}
        options = msgspec.to_builtins(self.options, str_keys=True)
        self._scenes.begin(seats, self._number, public_options(self.options))
        setup = (seats, self.options, self._seed, players.starters(seats))
        self.match = match = Match(evolve(game, start=self._start), *setup)
        position, turns, ticks = self._examine(), 0, 0
        self.feeder = feeder = Feeder(
            match, Match(game, *setup) if game.checkpoints else None, timer
        )
        while match.result is None and self._goes_on(turns, ticks):
            if (turns or ticks) and not has_time():
                self.cut_short = True
                break
            feeder.restore_twin(position)
            if self._interrupt(position):
                pass
            elif match.ticking:
                self._tick(position)
                ticks += match.step - position.step
            else:
                turns += 1
                self._turn(position)
            self.step = match.step
            position = self._examine()
            feeder.compare()
        for seat in match.lineup.remaining:
            self._take_profile(position, seat)
        entries = msgpack.encode(match.journal)
        return PlayedMatch(
            self._number, seats, options, self._seed, match.step, entries, feeder.digests
        )

    def _start(self, seats: int, options: Any, rng: Rng) -> Any:
        self._rng = rng
        rules = self._game.start(seats, options, rng)
        for name in ("pending", "check", "step", "view"):
            if not callable(getattr(rules, name, None)):
                problem = f"start returned {brief(rules)}, which has no method {name}."
                advice = "Return the rules: an object with pending, check, step and view."
                raise CheckFailed(Check.API, problem, advice)
        if self._game.checkpoints and not hasattr(rules, "on_join"):
            Position(self._game, [], 0, rules).ask(rules, "pending", rules.pending)
        return rules

    def _goes_on(self, turns: int, ticks: int) -> bool:
        seconds = ticks / self._game.steps_per_second
        used = max(turns / MAX_TURNS, seconds / MAX_SECONDS)
        if self._game.drop_in:
            return used <= DROP_IN_SHARE
        if used > 1:
            length = f"{turns:,} turns" if turns > MAX_TURNS else f"{seconds // 60:.0f} minutes"
            raise CheckFailed(
                Check.ENDS,
                f"The match is still going after {length}.",
                "Have pending return Over even when everyone plays badly, or equally well: add a "
                "draw, a limit on turns or time, or something that speeds up.",
            )
        return True

    def _position(self) -> Position:
        game, match = self._game, self.match
        if game.checkpoints:
            return Position(game, match.lineup.occupied, match.step, match.rules)
        so_far = Replay(self._seats, self.options, self._seed, match.step, match.journal)
        return UnsavedPosition(game, match.lineup.occupied, so_far)

    def _examine(self) -> Position:
        game, match, position = self._game, self.match, self._position()
        position.ask(match.rules, "pending", match.rules.pending)
        views = position.views(match.rules)
        seat = self._random.choice([None, *position.seats])
        packed = packer(game.view).pack(views.get(seat, views[None]))
        if match.ticking:
            self.largest_packed_view = max(self.largest_packed_view, len(packed))
        if self._seed in msgpack.encode(list(views.values())):
            advice = "Keep the Rng out of the view: with its seed, a player knows every draw."
            raise CheckFailed(Check.SECRETS, "A view holds the match's seed.", advice)
        if game.disguise is not None and game.checkpoints:
            acts = match.ticking or seat in match.waiting
            tries = self._players.tries(game.action) if acts else []
            self.hid_something |= position.check_secrets(seat, tries, self._random)
        if game.scores is not None:
            _check_scores(game.scores(views[None]), match)
        self._scenes.show(match, views)
        return position

    def _interrupt(self, position: Position) -> bool:
        """Perhaps a command, an arrival or a departure. True if there was one."""
        game, match, feeder, players = self._game, self.match, self.feeder, self._players
        # Real time comes here ten times a second.
        share = 0.05 if match.ticking else 0.5

        def moves(kind: str) -> bool:
            # A short drop-in match must see one of each too.
            return players.restless(share) or (
                game.drop_in and not feeder.counts[kind] and players.impatient()
            )

        if game.drop_in and len(position.seats) < game.seats[-1] and moves("arrivals"):
            newcomer = players.newcomer(match)
            feeder.feed(lambda match: match.join(newcomer), "on_join")
            feeder.counts["arrivals"] += 1
            return True
        notices = game.drop_in or game.teams or hasattr(match.rules, "on_leave")
        if notices and len(match.lineup.remaining) > 1 and moves("departures"):
            seat = self._random.choice(match.lineup.remaining)
            self._take_profile(position, seat)
            if game.drop_in:
                feeder.feed(lambda match: match.leave(seat), "on_leave")
            else:
                feeder.feed(lambda match: match.forfeit(seat))
            feeder.counts["departures"] += 1
            return True
        if game.command is not None and players.restless():
            seat = self._random.choice(match.lineup.remaining)
            seen = match.step - self._random.uniform(-0.1, 0.4) * game.steps_per_second
            tries = players.tries(game.command)
            return any(feeder.command(position, seat, each, seen) is None for each in tries)
        return False

    def _take_profile(self, position: Position, seat: int) -> None:
        if self._game.profile is not None:
            profile = position.ask(self.match.rules, "profile", partial(self.match.profile, seat))
            self._players.profiles.append(profile)
            self.feeder.counts["profiles"] += 1

    def _turn(self, position: Position) -> None:
        match, feeder, players = self.match, self.feeder, self._players
        asked, deadline = sorted(match.waiting), match.deadline_ms
        if asked:
            self.positions.append((position, self._random.choice(asked)))
        for seat in asked:
            if deadline is not None and (deadline <= match.ms or players.restless(1 / len(asked))):
                break
            feeder.feed(partial(Match.elapse, ms=players.answers_at(match)))
            choice = players.choose(position, match.rules, seat)
            if is_command(self._game, choice):
                if self._bot_commands[position.step, seat] < MAX_BOT_COMMANDS:
                    self._bot_commands[position.step, seat] += 1
                    self._bot_command(position, seat, choice)
                    return
                if deadline is None:
                    raise endless_commands("A bot")
                continue
            feeder.feed(partial(Match.answer, seat=seat, action=choice))
            # Leave the ask open, so that a hook may find some answers sealed.
            if match.step == position.step and match.timed and players.restless():
                return
        if match.step == position.step and deadline is not None:
            feeder.feed(partial(Match.elapse, ms=deadline))
            feeder.counts["timeouts"] += bool(asked)

    def _bot_command(self, position: Position, seat: int, command: object) -> None:
        if (objection := self.feeder.command(position, seat, command, None)) is not None:
            chose = f"A bot in seat {seat} chose {brief(command)}"
            raise refused(chose, "on_command", objection, self.match.view(seat))

    def _tick(self, position: Position) -> None:
        match, random = self.match, self._random
        seat = random.choice(position.seats)
        self.positions.append((position, seat))
        acting = random.choice([[seat], position.seats, position.seats])
        for each in acting:
            if match.ticking and match.step >= self._first_inputs.get(each, 0):
                choice = self._players.choose(position, match.rules, each)
                if is_command(self._game, choice):
                    self._bot_command(position, each, choice)
                    position = self._position()
                else:
                    self.feeder.feed(partial(Match.hold, seat=each, action=choice))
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
            draws = self._rng.draws
            story = self.feeder.feed(Match.tick)
            self.step = match.step
            if predicting and not story and draws == self._rng.draws:
                self._predictions.judge(viewer, before, guess, match.view(viewer))


def _check_scores(scores: Any, match: AnyMatch) -> None:
    by_seat = dict(enumerate(scores)) if isinstance(scores, list | tuple) else scores
    seats = match.lineup.remaining
    if not isinstance(by_seat, Mapping) or any(
        type(by_seat.get(seat)) is not int for seat in seats
    ):
        advice = f"Return a whole number for each of the {len(seats)} seats."
        raise CheckFailed(Check.API, f"scores returned {brief(scores)}.", advice)
