"""The public API for drawing a game, in the pygame client and in a browser. It needs no pygame.

Subclass `Scene` in the file that holds the `Game`, or register the class in the entry-point group
`twistedgames.scenes` under the game's name. A scene draws views and sends actions; the client
supplies everything around it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from twistedgames_clients.devices import keys
from twistedgames_clients.devices.media import Image, Sound, Tone
from twistedgames_clients.devices.touch import Button, Stick
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.camera import STAGE, Camera
from twistedgames_clients.ui.canvas import Canvas
from twistedgames_clients.ui.theme import Colour

__all__ = [
    "STAGE",
    "Box",
    "Button",
    "Camera",
    "Canvas",
    "Colour",
    "Image",
    "Point",
    "Scene",
    "Sound",
    "Stick",
    "Table",
    "Tone",
    "keys",
    "theme",
]

View = TypeVar("View")

MAX_TEXT = 200


class Table(Protocol):
    """A match as one seat sees it, live or replayed."""

    @property
    def seat(self) -> int | None:
        """None for a spectator."""

    @property
    def names(self) -> Sequence[str]:
        """By seat, as people come and go. A free seat's is empty."""

    @property
    def teams(self) -> Sequence[int | None]:
        """By seat."""

    @property
    def code(self) -> str:
        """The room's code. Empty in a replay."""

    @property
    def link(self) -> str:
        """The room's link, for a browser. Empty if it has none."""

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
    def seconds(self) -> float | None:
        """The whole length of a timed ask."""

    @property
    def seconds_left(self) -> float | None:
        """Until a timed ask ends, or else a bot answers for whoever has not."""

    @property
    def elapsed(self) -> float:
        """Seconds since a timed ask was put. Otherwise 0."""

    @property
    def realtime(self) -> bool: ...

    @property
    def view(self) -> Any:
        """What the server last said, with no prediction."""

    def act(self, action: object) -> None:
        """Answer the open ask, if there is one."""

    def steer(self, action: object) -> None:
        """Hold a real-time action. Only changes are sent, so call it as often as you like."""

    def command(self, command: object, *, this_ask: bool = False) -> bool:
        """Do something once, at any time. With `this_ask`, only while the present ask is open."""

    def frame(self) -> Any:
        """The view to draw now."""


class Scene(Generic[View]):
    """Shows one match. Only `draw` is required. If a hook raises, the plain view takes over."""

    help: ClassVar[str] = ""
    """How to play, in a sentence."""

    touch_controls: ClassVar[Sequence[Stick | Button]] = ()
    """What a touch screen shows in place of a keyboard."""

    text_prompt: str | None = None
    """While this is set, the client shows a text field with this hint. See `text_entered`."""

    def __init__(self, match: Table, play: Callable[[Tone | Sound], None]) -> None:
        self.match = match
        self.play = play
        """Plays a `Tone` or a `Sound`."""
        self.now = 0.0
        """Seconds, for animation."""
        self.held: Sequence[int] = ()
        """The `keys` that are down, the latest last."""
        self.setup()

    def setup(self) -> None:
        """Give the scene its own attributes."""

    def draw(self, canvas: Canvas, view: View) -> None:
        """Draw one frame on `STAGE`, which has been cleared. In real time the view is predicted."""
        raise NotImplementedError

    def changed(self, before: View, view: View) -> None:
        """The view has changed: start sounds and animations. No turn is skipped."""

    def key(self, key: int, view: View) -> None:
        """A key went down, or an arrow repeats. Esc, Tab, T and F1 to F12 are taken.

        Keys go by position: `keys.A` is the key that has A on a US keyboard, under any layout.
        """

    def key_released(self, key: int, view: View) -> None:
        """A key came up, or the scene lost the keyboard while it was down."""

    def point(self, at: Point, view: View) -> None:
        """The mouse or a finger moved, perhaps outside `STAGE`."""

    def click(self, at: Point, view: View) -> None:
        """The mouse's button or a finger went down on `STAGE`."""

    def pointer_released(self, at: Point, view: View) -> None:
        """What `click` began has ended, perhaps outside `STAGE`."""

    def text_entered(self, text: str, view: View) -> None:
        """The player has typed a line of up to 200 characters at `text_prompt`."""

    def colour(self, seat: int) -> Colour:
        """A seat's colour, which the list of players shows too. By default, its team's."""
        teams = self.match.teams
        team = teams[seat] if seat < len(teams) else None
        return theme.seat_colour(seat if team is None else team)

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
