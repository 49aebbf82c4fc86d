"""On-screen controls. They press keys, so a scene handles a thumb as it does a keyboard."""

from typing import NamedTuple

from twistedgames_clients.devices import keys


class Stick(NamedTuple):
    """A pad that holds the key of each direction in which the thumb is. None leaves one out."""

    left: int | None = keys.LEFT
    right: int | None = keys.RIGHT
    up: int | None = keys.UP
    down: int | None = keys.DOWN
    diagonals: bool = True
    """False holds one key at a time, for a game on a grid."""


class Button(NamedTuple):
    """It holds its key for as long as it is touched."""

    label: str
    key: int
