"""The scene of a game that has none."""

from functools import partial
from typing import Any

import msgspec
import pygame

from twistedgames.wire.complaints import refuse
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import GameInfo
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.plain import actions, data
from twistedgames_clients.scene import STAGE, Box, Canvas, Scene, Table, theme
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.editor import Editor
from twistedgames_clients.ui.widgets import Ui

_DIRECTIONS = {
    **dict.fromkeys((pygame.K_LEFT, pygame.K_a), ("left", "west")),
    **dict.fromkeys((pygame.K_RIGHT, pygame.K_d), ("right", "east")),
    **dict.fromkeys((pygame.K_UP, pygame.K_w), ("up", "north")),
    **dict.fromkeys((pygame.K_DOWN, pygame.K_s), ("down", "south")),
}
_BUTTON, _FIELD, _PER_LINE = 48, 72, 4


class PlainScene(Scene[Any]):
    help = "Click, or use Tab and Enter. Arrows press the buttons that are named after them."
    ui: Ui
    """Unlike other scenes this one has widgets, so its runner hands it these for each frame."""

    def __init__(self, match: Table, game: GameInfo, action: type, feedback: Feedback) -> None:
        super().__init__(match, feedback.play)
        self._action_type = action
        self._complain = feedback.complain
        self._form = actions.fields(game.action)
        self._buttons = actions.buttons(self._form)
        self._editors = [Editor(200) for _ in self._form]
        self._picks = [0] * len(self._form)
        self._scroll = Scroll()
        self._sent: Any = None
        self._answered: int | None = None

    def key(self, key: int, view: Any) -> None:
        if self.match.realtime:
            for label, action in self._buttons or ():
                if label.lower() in _DIRECTIONS.get(key, ()):
                    self._send(action)

    def draw(self, canvas: Canvas, view: Any) -> None:
        if self._answered not in (None, self.match.ask):
            self._clear_form()
        area = STAGE.inset(20)
        if self.match.seat is not None:
            count = len(self._buttons) if self._buttons else len(self._form) + 1
            height = -(-count // self._per_line) * (_BUTTON if self._buttons else _FIELD)
            panel = Box(0, STAGE.h - height - 56, STAGE.w, height + 56)
            self._draw_actions(canvas, panel)
            area = area._replace(h=panel.y - 34)
        board, rest = data.split(msgspec.to_builtins(view, str_keys=True))
        if board:
            share = area.w * (0.62 if rest else 1)
            data.draw_board(canvas, area._replace(w=share), board, len(self.match.names))
            area = area._replace(x=area.x + share + 20, w=area.w - share - 20)
        self._draw_fields(canvas, area, rest)

    def _clear_form(self) -> None:
        """Only once its answer has been taken: a refusal or another's move must erase nothing."""
        self._answered, self._picks = None, [0] * len(self._form)
        for editor in self._editors:
            editor.set("")

    @property
    def _per_line(self) -> int:
        """Buttons for two fields make a grid, with the second field across."""
        if self._buttons and len(self._form) == 2:
            return len(self._form[1].choices or ())
        return min(8, len(self._buttons)) if self._buttons else _PER_LINE

    def _draw_fields(self, canvas: Canvas, box: Box, fields: dict[str, Any]) -> None:
        margin = min(130, box.w * 0.4)
        lines = [
            (name.replace("_", " ") if index == 0 else "", line)
            for name, value in fields.items()
            for index, line in enumerate(canvas.wrap(data.in_words(value), box.w - margin, 16))
        ]
        for row, (name, line) in self.ui.rows(box, self._scroll, lines, 26, 0):
            canvas.text(name, (row.x, row.cy), 14, theme.DIM, width=margin - 8)
            canvas.text(line, (row.x + margin, row.cy), 16)

    def _draw_actions(self, canvas: Canvas, panel: Box) -> None:
        ui, match = self.ui, self.match
        active = match.realtime or match.ask is not None
        canvas.rect(panel, theme.PANEL)
        ui.heading("Your move" if active else "Waiting", (20, panel.y + 24))
        pitch = _BUTTON if self._buttons else _FIELD
        line = Box(20, panel.y + 44, panel.w - 40, pitch - 8).columns(self._per_line, 8)

        def place(index: int) -> Box:
            return line[index % len(line)].moved(0, pitch * (index // len(line)))

        for index, (label, action) in enumerate(self._buttons or ()):
            press = partial(self._send, action) if active else None
            held = match.realtime and action == self._sent
            ui.button(place(index), label, press, "primary" if held else "plain")
        if not self._buttons:
            for index in range(len(self._form)):
                self._draw_field(place(index), index)
            box = place(len(self._form))
            submit = self._submit if active else None
            ui.button(box._replace(y=box.y + 22, h=42), "Send", submit, "primary")

    def _draw_field(self, box: Box, index: int) -> None:
        field, below = self._form[index], box._replace(y=box.y + 22, h=42)
        self.ui.text(field.title, (box.x + 2, box.y + 8), 14, width=box.w)
        if choices := field.choices:

            def adjust(step: int) -> None:
                self._picks[index] = (self._picks[index] + step) % len(choices)

            chosen = actions.word(choices[self._picks[index]])
            self.ui.stepper(below, field.title, chosen, adjust, self._submit)
        else:
            self.ui.field(below, field.title, self._editors[index], self._submit, field.hint)

    def _submit(self) -> None:
        values = [
            field.choices[pick]
            if field.choices
            else editor.text
            if field.textual and (editor.text or not field.optional)
            else actions.read_value(editor.text)
            for field, pick, editor in zip(self._form, self._picks, self._editors, strict=True)
        ]
        self._send(actions.assemble(self._form, values))

    def _send(self, action: Any) -> None:
        try:
            # Where the game is installed, a bad action is caught before it is sent.
            typed: object = msgspec.convert(action, self._action_type)
        except msgspec.ValidationError as error:
            labels = {field.name: field.title for field in self._form if field.name}
            self._complain(str(refuse(Code.BAD_ACTION, error, "The move", labels)))
        else:
            self._sent, self._answered = action, self.match.ask
            (self.match.steer if self.match.realtime else self.match.act)(typed)
