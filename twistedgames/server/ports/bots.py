"""Where a bot works out its answer to a turn."""

from random import Random
from typing import Any, Protocol

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from twistedgames.api import AnyGame


class BotRunner(Protocol):
    def think(self, game: AnyGame, level: str, view: object, seat: int) -> Deferred[Any]:
        """The action of the game's bot of that level, later and never at once."""


@frozen
class InlineBots:
    """Thinks on the reactor, which suits a simulated clock and no other."""

    clock: IReactorTime
    random: Random

    def think(self, game: AnyGame, level: str, view: object, seat: int) -> Deferred[Any]:
        return deferLater(self.clock, 0, game.bots[level], view, seat, self.random)
