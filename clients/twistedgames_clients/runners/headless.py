"""Runs a scene on views with no window and no pygame, to see whether it raises."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import Factory, define

from twistedgames_clients.devices.media import Sound, Tone
from twistedgames_clients.runners.finder import SceneType
from twistedgames_clients.runners.pygame_constants import allow_key_constants
from twistedgames_clients.scene import Canvas
from twistedgames_clients.ui.draw_list import DrawList, located

__all__ = ["HeadlessScene", "StillTable", "allow_key_constants"]


@define
class StillTable:
    """A `Table` that shows what it is given, and sends nothing."""

    seat: int | None
    names: Sequence[str]
    view: Any
    options: Mapping[str, Any] = Factory(dict)
    realtime: bool = False
    teams: Sequence[int | None] = Factory(lambda self: [None] * len(self.names), takes_self=True)
    ask: int | None = None
    waiting: Sequence[int] = ()
    answer: Any = None
    seconds: float | None = None
    seconds_left: float | None = None
    elapsed: float = 0
    code: str = ""
    link: str = ""

    def act(self, action: object) -> None:
        pass

    steer = act

    def command(self, command: object, *, this_ask: bool = False) -> bool:
        return False

    def frame(self) -> Any:
        return self.view


class HeadlessScene:
    def __init__(self, scene: SceneType, **table: Any) -> None:
        """`table` has the fields of a `StillTable`."""
        self.table = StillTable(**table)
        self.scene = scene(self.table, _check_sound)

    def show(self, view: Any, *, asked: bool = False, surface: Any = None) -> Any:
        """Call the hooks that a client would for this view. Returns what was drawn on."""
        scene, table = self.scene, self.table
        before, table.view, table.ask = table.view, view, 1 if asked else None
        scene.now += 0.1
        if before != view:
            scene.changed(before, view)
        surface = DrawList(_rough_width) if surface is None else surface
        scene.draw(Canvas(surface), view)
        for seat in (seat for seat, name in enumerate(table.names) if name):
            scene.colour(seat)
            scene.tally(seat, view)
        scene.busy()
        return surface


def _check_sound(sound: Tone | Sound) -> None:
    if isinstance(sound, Sound):
        located(sound.path)


def _rough_width(text: str, size: int, bold: bool) -> int:
    return round(len(text) * size * 0.55)
