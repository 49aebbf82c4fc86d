"""Which of the installed games may be played, and the options that their rooms start with."""

from collections.abc import Collection, Iterator, Mapping

import msgspec

from twistedgames.api import AnyGame
from twistedgames.catalog import Catalog
from twistedgames.engine.vetting import secret_options
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.options import change_options, describe_game, public_options
from twistedgames.wire.replies import GameInfo


class EnabledGames:
    """The catalog stays whole, so a game that is withdrawn keeps its rooms and its replays."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.enable((), {})

    def enable(self, names: Collection[str], defaults: Mapping[str, Mapping[str, object]]) -> None:
        """No names means all."""
        self._games = {game.name: game for game in self._catalog if not names or game.name in names}
        self._defaults = defaults
        self._described = [self._describe(game) for game in self]

    def __iter__(self) -> Iterator[AnyGame]:
        return iter(self._games.values())

    def find(self, name: str) -> AnyGame:
        if (game := self._games.get(name.strip().lower())) is None:
            known = ", ".join(self._games)
            raise Refusal(Code.UNKNOWN_GAME, f"There is no game {name!r}. The games are: {known}.")
        return game

    def options(self, game: AnyGame) -> object:
        return change_options(game.options(), self._defaults.get(game.name, {}))

    def secret_options(self, name: str, version: int) -> Collection[str]:
        game = self._catalog.find(name, version) or self._catalog.find(name)
        return secret_options(game.options) if game else ()

    def describe(self, playing: AnyGame | None = None) -> list[GameInfo]:
        """With a player's own game even if it is withdrawn, or their client could not draw it."""
        if playing is None or playing.name in self._games:
            return self._described
        return [*self._described, self._describe(playing)]

    def _describe(self, game: AnyGame) -> GameInfo:
        info, values = describe_game(game), public_options(self.options(game))
        options = [msgspec.structs.replace(o, default=values[o.name]) for o in info.options]
        return msgspec.structs.replace(info, options=options)
