"""Keys and mouse for the games in which a player moves from side to side."""

from typing import ClassVar, TypeVar

import pygame

from twistedgames.api import STEPS_PER_SECOND
from twistedgames.games.steering import Steer
from twistedgames_clients.scene import STAGE, Canvas, Point, Scene, Tone, theme
from twistedgames_clients.scenes.effects import Sparks, countdown

View = TypeVar("View")

COUNT = Tone(440, 90, volume=0.6)
_LEFT, _RIGHT = (pygame.K_LEFT, pygame.K_a), (pygame.K_RIGHT, pygame.K_d)


class SteeringScene(Scene[View]):
    """A held key aims at the wall, its release at where the player is, the mouse at itself."""

    help = "Move with Left and Right, A and D, or the mouse."
    span: ClassVar[int]
    """The game's x at the right wall."""
    margin: ClassVar[int] = 0
    """How far inside the stage the walls are."""

    def setup(self) -> None:
        self.sparks = Sparks()
        self._keyed = False
        self._second = 0

    def steer(self, positions: tuple[int, ...]) -> None:
        """Call on each frame, with each seat's x."""
        key = next((key for key in reversed(self.held) if key in _LEFT + _RIGHT), None)
        if key is not None:
            self.match.steer(Steer(0 if key in _LEFT else self.span))
        elif self._keyed and self.match.seat is not None:
            self.match.steer(Steer(round(positions[self.match.seat])))
        self._keyed = key is not None

    def point(self, at: Point, view: View) -> None:
        if not self._keyed:
            across = (at[0] - self.margin) / (STAGE.w - 2 * self.margin)
            self.match.steer(Steer(round(theme.clamp(across) * self.span)))

    def count_down(self, canvas: Canvas, steps: int, y: float) -> None:
        second = -(-steps // STEPS_PER_SECOND)
        if second != self._second:
            self._second = second
            self.play(COUNT)
        countdown(canvas, steps, y, "" if self.match.seat is None else self.help)
