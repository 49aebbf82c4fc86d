"""Plays a client's matches with one of a game's own bots."""

from collections.abc import Callable
from random import Random
from typing import Any

from twistedgames.client.client import Client
from twistedgames.client.events import Event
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
            match.act(self._bot(match.view, match.seat, self._random))
        elif isinstance(event, State) and match.realtime:
            match.steer(self._bot(match.predicted()[1], match.seat, self._random))
