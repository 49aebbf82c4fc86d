"""Looking at a part of a world that is larger than the stage."""

from typing import Final, NamedTuple

from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.theme import clamp

STAGE: Final = Box(0, 0, 800, 600)
"""What a scene draws on, in its canvas's units, whatever the size of the window."""


class Camera(NamedTuple):
    """It puts `centre` in the middle of the stage. Draw with `canvas.through(camera)`."""

    centre: Point
    zoom: float = 1

    @property
    def sight(self) -> Box:
        """The part of the world that is on the stage."""
        return Box.around(self.centre, STAGE.w / self.zoom, STAGE.h / self.zoom)

    def within(self, world: Box) -> "Camera":
        """This camera, moved as little as will keep its sight inside the world."""
        sight = self.sight
        dx, dy = max(0, world.w - sight.w) / 2, max(0, world.h - sight.h) / 2
        x = clamp(self.centre[0], world.cx - dx, world.cx + dx)
        return Camera((x, clamp(self.centre[1], world.cy - dy, world.cy + dy)), self.zoom)

    def to_world(self, at: Point) -> Point:
        """What a point of the stage shows, such as the one that was clicked."""
        sight = self.sight
        return sight.x + at[0] / self.zoom, sight.y + at[1] / self.zoom

    def to_stage(self, at: Point) -> Point:
        sight = self.sight
        return (at[0] - sight.x) * self.zoom, (at[1] - sight.y) * self.zoom
