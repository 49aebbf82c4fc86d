"""Who plays a checked match: the first bot, or someone who tries whatever the types allow."""

from contextlib import suppress
from random import Random
from typing import Any

import msgspec
from msgspec import inspect

from twistedgames.api import AnyGame, Illegal
from twistedgames.engine.inputs import Arrival
from twistedgames.engine.match import AnyMatch
from twistedgames.testing.conformance.bots import legal_move
from twistedgames.testing.conformance.position import Position
from twistedgames.testing.conformance.values import invent
from twistedgames.wire.options import describe_game

_WILD_SHARE = 0.3
_WILD_TRIES = 8
# A resignation or a lost clock ends a match, so some matches must have few of them.
_UNREST = (0.01, 0.05, 0.3)
_THINKING_MS = 1500


class Players:
    """In a wild match, some moves are any that `check` lets through, and options are not usual.

    Its players also send any command, let clocks run out, and come and go.
    """

    def __init__(self, game: AnyGame, number: int, random: Random) -> None:
        self._game = game
        self._random = random
        self._wild = number % 2 == 1
        self._unrest = _UNREST[number // 2 % len(_UNREST)] if self._wild else 0
        self._shapes = {kind: inspect.type_info(kind) for kind in (game.action, game.command)}
        self._level = next(iter(game.bots))
        self.profiles: list[bytes] = []
        """Those of leavers, with which newcomers arrive."""

    def options(self) -> Any:
        """Never the largest numbers, which mostly just make a match long."""
        # By way of plain data, as in a room: a default of 1 for a float becomes 1.0.
        usual = msgspec.to_builtins(self._game.options())
        chosen = dict(usual)
        for option in describe_game(self._game).options if self._wild else ():
            least = [] if option.minimum is None else [option.minimum]
            if not option.secret:
                values = [option.default, *(option.choices or least)]
                chosen[option.name] = self._random.choice(values)
        try:
            return msgspec.convert(chosen, self._game.options)
        except (msgspec.ValidationError, Illegal):
            return msgspec.convert(usual, self._game.options)

    def starters(self, seats: int) -> list[Arrival]:
        teams = self._game.teams
        sides = [seat % teams if teams else None for seat in range(seats)]
        if teams and self._wild:
            self._random.shuffle(sides)
        return [Arrival(team=side, bot=self._wild and n % 3 == 2) for n, side in enumerate(sides)]

    def newcomer(self, match: AnyMatch) -> Arrival:
        sides = [match.lineup.players[seat].team for seat in match.lineup.occupied]
        team = min(range(self._game.teams), key=sides.count) if self._game.teams else None
        return Arrival(team=team, profile=self.profiles.pop() if self.profiles else None)

    def first_input(self) -> int:
        """The step until which a seat sends nothing, in real time."""
        return self._random.randrange(4 * self._game.steps_per_second) if self._wild else 0

    def restless(self, share: float = 1) -> bool:
        """Whether to do something now that a bot would not."""
        return self._wild and self._random.random() < self._unrest * share

    def impatient(self) -> bool:
        """The same, but soon in any wild match."""
        return self._wild and self._random.random() < _UNREST[-1]

    def answers_at(self, match: AnyMatch) -> int:
        """When the next answer comes: always in time, but in a wild match perhaps only just."""
        # Not from `_random`: a game that never looks at the time gets the same match without it.
        ms = match.ms + (match.step * 7919 + len(match.sealed) * 613) % _THINKING_MS
        if (deadline := match.deadline_ms) is None:
            return ms
        return deadline - 1 if self.restless() else min(ms, (match.ms + deadline - 1) // 2)

    def tries(self, kind: Any) -> list[Any]:
        """Actions or commands that a client could send, legal or not."""
        values = []
        for _ in range(_WILD_TRIES):
            with suppress(msgspec.ValidationError):
                values.append(msgspec.convert(invent(self._shapes[kind], self._random), kind))
        return values

    def choose(self, position: Position, rules: Any, seat: int) -> Any:
        """A legal action, or the bot's command."""
        if self._wild and self._random.random() < _WILD_SHARE:
            for action in self.tries(self._game.action):
                if position.objection(rules, seat, action) is None:
                    return action
        return legal_move(position, rules, self._level, seat, self._random)
