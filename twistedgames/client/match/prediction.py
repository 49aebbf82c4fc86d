"""What to draw of a real-time match, between states and ahead of them.

The whole world is predicted, and not just the player's own piece: ball and paddle are then drawn
at the same step, the one at which the server will compare them. Each state replaces the guess,
and the inputs that it has not yet played are played on top of it again.
"""

from typing import Any

from twistedgames.api import AnyGame
from twistedgames.client.match.interpolation import Interpolation
from twistedgames.client.match.quality import Quality
from twistedgames.client.match.sent_inputs import SentInputs
from twistedgames.client.match.smoothing import Smoother
from twistedgames.client.match.timeline import Timeline, player_lead
from twistedgames.engine.coordinates import Path, coordinates


class Prediction:
    """A game with no `predict` stays at its newest state, and is only smoothed."""

    def __init__(
        self, game: AnyGame, seat: int | None, quality: Quality, inputs: SentInputs
    ) -> None:
        self._predict = game.predict
        self._seat = seat
        self._quality = quality
        self._coordinates = coordinates(game.view)
        self._rate = game.steps_per_second
        self._smoother = Smoother()
        self._past = Interpolation(game, self._smoother) if game.lag_compensation else None
        self._timeline: Timeline | None = None
        self._inputs = inputs
        self._drawn = False
        self._step = 0
        self._views: list[Any] = []
        """From the newest state's on, as far as they have been needed."""
        self._read: dict[int, dict[Path, float]] = {}

    def stand_still(self) -> None:
        """The match has stopped, until a state shows it moving."""
        self._timeline = None

    def confirm(self, step: int, view: object, ack: int, now: float, *, moving: bool) -> None:
        guessed = self._guess(now) if self._drawn and self._timeline else None
        steps_on = step - self._step
        self._inputs.acknowledge(ack)
        self._step, self._views, self._read = step, [view], {}
        if self._past is not None:
            self._past.heard(step, view, now)
        if moving:
            self._timeline = self._timeline or Timeline(self._rate)
            self._timeline.heard(step, now, self._lead())
        if guessed is not None and steps_on > 0:
            self._smoother.learn(self._coordinates_at(0), steps_on)
            right = self._own(self._guess(now), now)
            if self._smoother.differ(guessed, right):
                self._quality.corrections += 1
                self._smoother.correct(guessed, right, self._ahead(now) + steps_on, now)

    def stamp(self, now: float) -> int | None:
        """The step for an input made now. What was guessed beyond it no longer holds."""
        if self._predict is None:
            return None
        ahead = int(self._ahead(now))
        del self._views[ahead + 1 :]
        self._read = {index: read for index, read in self._read.items() if index <= ahead}
        return self._step + ahead

    def expected(self, now: float) -> tuple[int, Any]:
        ahead = int(self._ahead(now))
        return self._step + ahead, self._view_at(ahead)

    def seen(self, now: float) -> float | None:
        """With lag compensation: the step at which the last frame showed the others."""
        return self._past.seen(now) if self._past else None

    def frame(self, now: float) -> Any:
        # If the game's `predict` raises here, states must not run into it too.
        self._drawn = False
        view = self._view_at(int(self._ahead(now)))
        if self._timeline is not None:
            drawn = self._smoother.glide(self._own(self._guess(now), now), now)
            if self._past is not None:
                view, others = self._past.world(now)
                drawn = others | drawn
                if self._predict is not None and self._seat is not None:
                    # Whatever else follows the player's input at once, such as their aim.
                    view = self._predict(view, self._seat, self._inputs.held)
            view = self._coordinates.write(view, drawn)
        self._drawn = True
        return view

    def _own(self, guess: dict[Path, float], now: float) -> dict[Path, float]:
        """The part of a guess that is drawn."""
        if self._past is None:
            return guess
        return {path: guess[path] for path in self._past.own(guess, now)}

    def _lead(self) -> float:
        if self._seat is None:
            return 0
        quality = self._quality
        return player_lead(quality.slow_round_trip, self._rate, lossy=quality.loss > 0)

    def _ahead(self, now: float) -> float:
        if self._timeline is None or self._predict is None:
            return 0
        return self._timeline.ahead_of(self._step, now)

    def _guess(self, now: float) -> dict[Path, float]:
        whole, fraction = divmod(self._ahead(now), 1)
        before = self._coordinates_at(int(whole))
        after = self._coordinates_at(int(whole) + 1) if fraction else before
        return self._smoother.between(before, after, fraction)

    def _view_at(self, ahead: int) -> Any:
        views = self._views
        while len(views) <= ahead and self._predict is not None:
            action = self._inputs.at(self._step + len(views) - 1)
            views.append(self._predict(views[-1], self._seat, action))
        return views[ahead]

    def _coordinates_at(self, ahead: int) -> dict[Path, float]:
        if ahead not in self._read:
            self._read[ahead] = self._coordinates.read(self._view_at(ahead))
        return self._read[ahead]
