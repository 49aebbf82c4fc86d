"""Who plays a checked match: the first bot, or someone who tries whatever the types allow."""

from contextlib import suppress
from random import Random
from typing import Any

import msgspec
from msgspec import inspect

from twistedgames.api import AnyGame
from twistedgames.testing.conformance.bots import legal_move
from twistedgames.testing.conformance.position import Position
from twistedgames.testing.conformance.values import invent
from twistedgames.wire.options import describe_game

_WILD_SHARE = 0.3
_WILD_TRIES = 8


class Players:
    """In a wild match, some moves are any that `check` lets through, and options are not usual."""

    def __init__(self, game: AnyGame, random: Random, *, wild: bool) -> None:
        self._game = game
        self._random = random
        self._wild = wild
        self._shape = inspect.type_info(game.action)
        self._level = next(iter(game.bots))

    def options(self) -> Any:
        """Never the largest numbers, which mostly just make a match long."""
        chosen = {}
        for option in describe_game(self._game).options if self._wild else ():
            least = [] if option.minimum is None else [option.minimum]
            chosen[option.name] = self._random.choice([option.default, *(option.choices or least)])
        try:
            return msgspec.convert(chosen, self._game.options)
        except msgspec.ValidationError:
            return self._game.options()

    def first_input(self) -> int:
        """The step until which a seat sends nothing, in real time."""
        return self._random.randrange(240) if self._wild else 0

    def tries(self) -> list[Any]:
        """Actions that a client could send, legal or not."""
        actions = []
        for _ in range(_WILD_TRIES):
            with suppress(msgspec.ValidationError):
                actions.append(
                    msgspec.convert(invent(self._shape, self._random), self._game.action)
                )
        return actions

    def choose(self, position: Position, rules: Any, seat: int) -> Any:
        if self._wild and self._random.random() < _WILD_SHARE:
            for action in self.tries():
                if position.objection(rules, seat, action) is None:
                    return action
        return legal_move(position, rules, self._level, seat, self._random)
