"""Finds a game's scene and runs it, so that no fault of the scene's is the client's."""

from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

import pygame
from twisted.logger import Logger

from twistedgames.catalog import Catalog
from twistedgames.wire.replies import GameInfo
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.plain.scene import PlainScene
from twistedgames_clients.runners import hangs
from twistedgames_clients.runners.finder import ENTRY_POINT_GROUP, SceneType, as_scene, scene_in
from twistedgames_clients.scene import MAX_TEXT, STAGE, Scene, Table
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box, Point
from twistedgames_clients.ui.canvas import Canvas
from twistedgames_clients.ui.controls import Controls
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.keyboard import ENTER
from twistedgames_clients.ui.theme import Colour
from twistedgames_clients.ui.widgets import Ui

T = TypeVar("T")

TEXT_FIELD = "scene text"
POSTER = Box(0, 0, 200, 120)

_log = Logger()


class SceneCatalog:
    """The scenes by game: those installed, and those beside the rules of the catalog's games."""

    def __init__(
        self, points: Iterable[EntryPoint] | None = None, catalog: Catalog | None = None
    ) -> None:
        self.catalog = catalog
        self._types: dict[str, SceneType] = {}
        self._bad_posters: set[str] = set()
        for point in entry_points(group=ENTRY_POINT_GROUP) if points is None else points:
            with _log.failuresHandled("Cannot load the scene for {game}", game=point.name):
                self._types[point.name] = as_scene(point.load())
        for game in catalog or ():
            if catalog and (scene := scene_in(catalog.module_of(game))):
                self._types[game.name] = scene

    @property
    def games(self) -> list[str]:
        return list(self._types)

    def find(self, game: str) -> SceneType | None:
        return self._types.get(game)

    def draw_poster(self, canvas: Canvas, box: Box, game: str, title: str) -> None:
        canvas.rect(box, theme.COURT, 8)
        zoom = min(box.w / POSTER.w, box.h / POSTER.h)
        picture = canvas.at(Box.around(box.centre, POSTER.w * zoom, POSTER.h * zoom)[:2], zoom)
        if not self._own_poster(picture, game):
            colour = theme.seat_colour(sum(map(ord, game)))
            picture.glow(Box.around(POSTER.centre, 190, 120), theme.mix(theme.NIGHT, colour, 0.3))
            picture.text(title[:2], POSTER.centre, 52, colour, bold=True, align="centre")

    def _own_poster(self, canvas: Canvas, game: str) -> bool:
        if (scene := self.find(game)) is None or game in self._bad_posters:
            return False
        with _log.failuresHandled("The poster of {game} raised", game=game):
            return scene.poster(canvas)
        self._bad_posters.add(game)
        return False


class SceneRunner:
    """One match's scene, behind a boundary: after an exception the plain view takes its place."""

    def __init__(
        self,
        match: Table,
        game: GameInfo,
        scene: SceneType | None,
        feedback: Feedback,
    ) -> None:
        self.match = match
        self._game = game
        self._complain = feedback.complain
        self._view = match.view
        self._predicting = True
        self._canvas: Canvas | None = None
        self._down: list[int] = []
        self._pressed_at: Point | None = None
        self._editor = Editor(MAX_TEXT)
        self._prompting: Controls | None = None
        self._plain = PlainScene(match, game, feedback)
        self._scene: Scene[Any] = self._plain
        if scene:
            self._scene = self._guarded(lambda _: scene(match, feedback.play), self._plain)

    @classmethod
    def hang_watch(cls, seconds: float = hangs.SECONDS) -> hangs.HangWatch:
        """Once started, it makes a scene or a `predict` that hangs raise instead."""
        return hangs.HangWatch(cls._guarded, cls._frame, seconds=seconds)

    @property
    def plain(self) -> bool:
        return self._scene is self._plain

    @property
    def help(self) -> str:
        return self._guarded(lambda scene: str(scene.help), "")

    @property
    def busy(self) -> bool:
        return self._guarded(lambda scene: scene.busy(), False)

    @property
    def won(self) -> bool:
        return self._guarded(lambda scene: scene.won(self.match.view), False)

    def tally(self, seat: int) -> str:
        return self._guarded(lambda scene: str(scene.tally(seat, self._view)), "")

    def colour(self, seat: int) -> Colour:
        def checked(scene: Scene[Any]) -> Colour:
            red, green, blue, _ = pygame.Color(scene.colour(seat))
            return red, green, blue

        return self._guarded(checked, theme.DIM)

    def observe(self, now: float) -> None:
        """Take the match's newest view."""
        self._scene.now = now
        before, self._view = self._view, self._frame()
        if before != self._view:
            self._guarded(lambda scene: scene.changed(before, self._view), None)

    def draw(self, ui: Ui, box: Box, held: Sequence[int]) -> None:
        self._scene.held = held
        self.observe(ui.now)
        self._release_keys()
        self._canvas = canvas = ui.at((box.x, box.y), box.w / STAGE.w)
        self._plain.ui = ui.on(canvas)
        canvas.rect(STAGE, theme.COURT)
        canvas.surface.set_clip(canvas.pixels(STAGE))
        self._guarded(lambda scene: scene.draw(canvas, self._view), None)
        canvas.surface.set_clip(None)
        ui.rect(box.inset(-4), theme.EDGE, 12, line=5)

    def draw_text_field(self, ui: Ui, stage: Box) -> None:
        """Over the foot of the stage, while the scene has a `text_prompt`."""
        prompt = self._guarded(lambda scene: scene.text_prompt, None)
        before, self._prompting = self._prompting, None if prompt is None else ui.controls
        if prompt is None:
            self._editor.set("")
            return
        if before is None and not ui.controls.was_typing:
            ui.controls.start_typing(TEXT_FIELD)
        box = Box(stage.cx - 260, stage.bottom - 58, 520, 46)
        ui.field(box, TEXT_FIELD, self._editor, self._submit, str(prompt))

    def draw_picture(self, ui: Ui, box: Box) -> None:
        """The present position, with nothing in it that can be pressed."""
        shown, lists = len(ui.controls.shown), len(ui.controls.lists)
        self.draw(ui, box, ())
        del ui.controls.shown[shown:], ui.controls.lists[lists:]

    def handle(self, event: pygame.event.Event) -> None:
        view = self._view
        match event.type:
            case pygame.KEYDOWN if self._prompting and event.key in ENTER:
                self._prompting.start_typing(TEXT_FIELD)
            case pygame.KEYDOWN:
                self._release_keys()
                if event.key not in self._down:
                    self._down.append(event.key)
                self._guarded(lambda scene: scene.key(event.key, view), None)
            case pygame.MOUSEMOTION if self._canvas:
                at = self._canvas.locate(event.pos)
                self._guarded(lambda scene: scene.point(at, view), None)
            case pygame.MOUSEBUTTONDOWN if self._canvas and event.button == pygame.BUTTON_LEFT:
                # A dialog may have taken the end of the last press.
                self._release_pointer(self._pressed_at)
                if STAGE.holds(at := self._canvas.locate(event.pos)):
                    self._pressed_at = at
                    self._guarded(lambda scene: scene.click(at, view), None)
            case pygame.MOUSEBUTTONUP if self._canvas and event.button == pygame.BUTTON_LEFT:
                self._release_pointer(self._canvas.locate(event.pos))

    def _release_keys(self) -> None:
        """Those that have come up, or that a text field or a dialog has taken away."""
        while gone := [key for key in self._down if key not in self._scene.held]:
            self._down.remove(gone[0])
            self._guarded(lambda scene: scene.key_released(gone[0], self._view), None)

    def _release_pointer(self, at: Point | None) -> None:
        if at is not None and self._pressed_at is not None:
            self._pressed_at = None
            self._guarded(lambda scene: scene.pointer_released(at, self._view), None)

    def _submit(self) -> None:
        if text := self._editor.text.strip():
            self._editor.set("")
            self._guarded(lambda scene: scene.text_entered(text, self._view), None)

    def _frame(self) -> Any:
        if self._predicting:
            with _log.failuresHandled("The prediction of {game} raised", game=self._game.name):
                return self.match.frame()
            self._predicting = False
        return self.match.view

    def _guarded(self, hook: Callable[[Scene[Any]], T], otherwise: T) -> T:
        with _log.failuresHandled("The scene for {game} raised", game=self._game.name) as attempt:
            return hook(self._scene)
        self._scene = self._plain
        assert attempt.failure is not None
        cause = f"{type(attempt.failure.value).__name__}: {attempt.failure.getErrorMessage()}"
        self._complain(
            f"The scene for {self._game.title} failed, so this is its plain view. {cause[:200]}"
        )
        return otherwise
