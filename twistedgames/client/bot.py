"""Plays a client's matches with one of a game's own bots."""

from collections.abc import Callable
from random import Random
from typing import Any

from twistedgames.client.client import Client
from twistedgames.client.events import Event
from twistedgames.client.match.playing import Playing
from twistedgames.engine.bot_choice import is_command
from twistedgames.wire.replies import MatchOver, State
from twistedgames.wire.requests import Ready


class Autopilot:
    """Answers every ask, steers in real time, and is always ready for a rematch."""

    def __init__(
        self, client: Client, bot: Callable[[Any, int, Random], Any], random: Random | None = None
    ) -> None:
        self._client = client
        self._bot = bot
        self._random = random or Random()
        client.subscribe(self._heard)

    def _heard(self, event: Event) -> None:
        match = self._client.match
        if match is None or match.seat is None:
            return
        if isinstance(event, MatchOver):
            self._client.send(Ready())
        elif isinstance(event, State) and match.ask is not None:
            self._play(match, match.seat, match.view, match.act)
        elif isinstance(event, State) and match.realtime:
            self._play(match, match.seat, match.predicted()[1], match.steer)

    def _play(self, match: Playing, seat: int, view: object, act: Callable[[Any], None]) -> None:
        choice = self._bot(view, seat, self._random)
        if match.game is None or not is_command(match.game, choice):
            act(choice)
        elif not match.commands.waiting:
            # In a turn, the state that follows asks the bot again.
            match.command(choice, this_ask=True)
