"""Draws a game's Python scene on the views of the checked matches, with no window."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from twistedgames.engine.match import AnyMatch
from twistedgames.testing.conformance.exceptions import explain_scene
from twistedgames.testing.conformance.timing import Timer
from twistedgames_clients.runners.finder import SceneType
from twistedgames_clients.runners.headless import HeadlessScene
from twistedgames_clients.ui.draw_list import NeedsPygame

# Of the check's time. Beyond it, real time skips frames, and turns skip whole matches.
SHARE = 0.2


class SceneCheck:
    """One seat and a spectator watch each match."""

    def __init__(self, scene: SceneType | None, timer: Timer) -> None:
        self.frames = 0
        self.skipped = None if scene else "it has no Python scene"
        self._scene, self._timer = scene, timer
        self._began, self._spent = timer(), 0.0
        self._viewers: dict[int | None, HeadlessScene | None] = {}
        self._options: Mapping[str, Any] = {}

    def begin(self, seats: int, number: int, options: Mapping[str, Any]) -> None:
        watched = not self.skipped and (number < 2 or self._has_time)
        self._viewers = dict.fromkeys([(seats - 1 - number) % seats, None] if watched else [])
        self._options = options

    def show(self, match: AnyMatch, views: Mapping[int | None, Any]) -> None:
        if not self._viewers or (match.ticking and match.step and not self._has_time):
            return
        began = self._timer()
        for seat in tuple(self._viewers):
            if seat is not None and seat not in match.lineup.remaining:
                del self._viewers[seat]
            elif not self.skipped:
                with self._blaming(seat):
                    self._draw(match, seat, views.get(seat, views[None]))
        self._spent += self._timer() - began

    @property
    def _has_time(self) -> bool:
        return self._spent <= SHARE * (self._timer() - self._began)

    def _draw(self, match: AnyMatch, seat: int | None, view: Any) -> None:
        assert self._scene is not None
        lineup, deadline = match.lineup, match.deadline_ms
        facts = {
            "names": ["" if n in lineup.free else f"Player {n + 1}" for n in range(match.seats)],
            "teams": [player.team for player in lineup.players],
            "realtime": match.ticking,
            "waiting": match.waiting,
            "seconds": None if deadline is None else deadline / 1000,
            "seconds_left": None if deadline is None else max(0, deadline - match.ms) / 1000,
            "elapsed": 0 if deadline is None else match.ms / 1000,
        }
        if (scene := self._viewers[seat]) is None:
            scene = HeadlessScene(self._scene, seat=seat, view=view, options=self._options, **facts)
            self._viewers[seat] = scene
        for name, fact in facts.items():
            setattr(scene.table, name, fact)
        scene.show(view, asked=seat in match.waiting)
        self.frames += 1

    @contextmanager
    def _blaming(self, seat: int | None) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # pygame's own errors are of a display or fonts that only a window would have.
            if not isinstance(error, NeedsPygame) and type(error).__module__ != "pygame":
                raise explain_scene(error, seat) from None
            self.skipped = f"only the pygame client can draw it: {error}"
