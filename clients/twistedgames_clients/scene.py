"""The public API for drawing a game in the pygame client.

Subclass `Scene`, and register the class in the entry-point group `twistedgames.scenes` under
the game's name. A scene draws views and sends actions; the client supplies everything around it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Final, Generic, Protocol, TypeVar

from twistedgames_clients.sound import Tone
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.canvas import Canvas
from twistedgames_clients.ui.theme import Colour

__all__ = ["STAGE", "Box", "Canvas", "Colour", "Point", "Scene", "Table", "Tone", "theme"]

View = TypeVar("View")

STAGE: Final = Box(0, 0, 800, 600)
"""What a scene draws on, in its canvas's units, whatever the size of the window."""


class Table(Protocol):
    """A match as one seat sees it, live or replayed."""

    @property
    def seat(self) -> int | None:
        """None for a spectator."""

    @property
    def names(self) -> Sequence[str]:
        """By seat."""

    @property
    def options(self) -> Mapping[str, Any]:
        """The match's options, as plain data."""

    @property
    def ask(self) -> int | None:
        """Not None while this seat owes an answer."""

    @property
    def waiting(self) -> Sequence[int]:
        """The seats that owe an answer."""

    @property
    def answer(self) -> Any:
        """This seat's sealed answer, as plain data, while others still think."""

    @property
    def realtime(self) -> bool: ...

    @property
    def view(self) -> Any:
        """What the server last said, with no prediction."""

    def act(self, action: object) -> None:
        """Answer the open ask, if there is one."""

    def steer(self, action: object) -> None:
        """Hold a real-time action. Only changes are sent, so call it as often as you like."""

    def frame(self) -> Any:
        """The view to draw now."""


class Scene(Generic[View]):
    """Shows one match. Only `draw` is required. If a hook raises, the plain view takes over."""

    help: ClassVar[str] = ""
    """How to play, in a sentence."""

    def __init__(self, match: Table, play: Callable[[Tone], None]) -> None:
        self.match = match
        self.play = play
        """Sounds a tone."""
        self.now = 0.0
        """Seconds, for animation."""
        self.held: Sequence[int] = ()
        """The pygame keys that are down, the latest last."""
        self.setup()

    def setup(self) -> None:
        """Give the scene its own attributes."""

    def draw(self, canvas: Canvas, view: View) -> None:
        """Draw one frame on `STAGE`, which has been cleared. In real time the view is predicted."""
        raise NotImplementedError

    def changed(self, before: View, view: View) -> None:
        """The view has changed: start sounds and animations. No turn is skipped."""

    def key(self, key: int, view: View) -> None:
        """A pygame key went down, or an arrow repeats. Esc, Tab, T and F1 to F12 are taken.

        Keys go by position: `K_a` is the key that has A on a US keyboard, under any layout.
        """

    def point(self, at: Point, view: View) -> None:
        """The mouse moved, perhaps outside `STAGE`."""

    def click(self, at: Point, view: View) -> None:
        """The mouse was clicked on `STAGE`."""

    def colour(self, seat: int) -> Colour:
        """A seat's colour, which the list of players shows too."""
        return theme.seat_colour(seat)

    def tally(self, seat: int, view: View) -> str:
        """A few characters beside a player's name, such as their score."""
        return ""

    def won(self, view: View) -> bool:
        """At the end of a game that is played alone or as a team: whether to celebrate."""
        return False

    def busy(self) -> bool:
        """True during an animation that the results, or a replay's next turn, should wait for."""
        return False

    @classmethod
    def poster(cls, canvas: Canvas) -> bool:
        """Draw the game's picture for the lobby, 200 by 120, and return True."""
        return False
