"""The scene of a game that has none."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from twistedgames.client.match.playing import Playing
from twistedgames.wire.complaints import refuse
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import GameInfo
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.plain import data, rows
from twistedgames_clients.plain.entries import Constant, Entry, Fault
from twistedgames_clients.plain.offers import Offer
from twistedgames_clients.plain.pads import Pads
from twistedgames_clients.plain.schema import read_schema
from twistedgames_clients.scene import STAGE, Box, Canvas, Point, Scene, Table, theme
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.widgets import Ui

_ROWS_IN_SIGHT = 7


class PlainScene(Scene[Any]):
    help = "Click, or use Tab and Enter. In real time, hold a button or the key that it shows."
    ui: Ui
    """Unlike other scenes this one has widgets, so its runner hands it these for each frame."""

    def __init__(self, match: Table, game: GameInfo, feedback: Feedback) -> None:
        super().__init__(match, feedback.play)
        self._live = match if isinstance(match, Playing) else None
        self._game = self._live.game if self._live else None
        self._orders = game.field_orders
        self._complain = feedback.complain
        action = read_schema(game.action)
        self._moves, self._pads = Offer(action, "Move", self._act), Pads(action, self._steer)
        self._commands = (
            Offer(read_schema(game.command), "Command", self._command) if game.command else None
        )
        buttons = self._commands.buttons if self._commands else []
        self._keys = {each: key for each in buttons if (key := self._pads.spare_key())}
        self._fields, self._controls = Scroll(), Scroll()
        self._before: Any = None
        self._answered: tuple[int | None, Entry | Constant] | None = None
        self._commanded: Entry | Constant | None = None
        self._moved_on = False

    def changed(self, before: Any, view: Any) -> None:
        self._before = None if self.match.realtime else before
        self._moved_on = True

    def key(self, key: int, view: Any) -> None:
        if self.match.realtime and self.match.seat is not None:
            self._pads.key(key)
            for command in (each for each, own in self._keys.items() if key in own.codes):
                self._command(command)

    def key_released(self, key: int, view: Any) -> None:
        self._pads.release(key)

    def click(self, at: Point, view: Any) -> None:
        if self.match.realtime:
            self._pads.click(at)

    def pointer_released(self, at: Point, view: Any) -> None:
        self._pads.release()

    def draw(self, canvas: Canvas, view: Any) -> None:
        self._empty_forms()
        area = STAGE.inset(20)
        if self.match.seat is not None:
            area = area._replace(h=self._draw_controls(canvas) - 34)
        board, rest = data.split(self._as_data(view))
        earlier = data.split(self._as_data(self._before))[1] if self._before else rest
        story = self._live.story if self._live else ()
        if board:
            share = area.w * (0.55 if rest or story else 1)
            data.draw_board(canvas, area._replace(w=share), board, len(self.match.names))
            area = area._replace(x=area.x + share + 20, w=area.w - share - 20)
        lines = data.lines(canvas, area.w, rest, earlier, story)
        for row, line in self.ui.rows(area, self._fields, lines, 24, 0):
            line.draw(canvas, row)

    def _as_data(self, value: object) -> Any:
        return data.as_declared(msgspec.to_builtins(value, str_keys=True), self._orders)

    def _empty_forms(self) -> None:
        """Only once what they held has been played: a refusal must erase nothing."""
        if self._answered and self._answered[0] != self.match.ask:
            self._moves.empty(self._answered[1])
            self._answered = None
        if self._commands and self._commanded and self._live and not self._live.commands.waiting:
            if self._moved_on and not self.match.realtime:
                self._commands.empty(self._commanded)
            self._commanded = None

    def _draw_controls(self, canvas: Canvas) -> float:
        """Returns where they begin."""
        ui, match = self.ui, self.match
        listed = list(islice(self._rows(), rows.MAX_ROWS))
        height = min(len(listed), _ROWS_IN_SIGHT) * (rows.HEIGHT + rows.GAP)
        panel = Box(0, STAGE.h - height - 50, STAGE.w, height + 50)
        canvas.rect(panel, theme.PANEL)
        active = match.realtime or match.ask is not None
        more = " · scroll for more" * (len(listed) > _ROWS_IN_SIGHT and match.answer is None)
        ui.heading(("Your move" if active else "Waiting") + more, (20, panel.y + 22))
        if match.answer is not None:
            sealed = f"Your answer: {data.in_words(self._as_data(match.answer))}"
            ui.text(sealed, (STAGE.w - 20, panel.y + 22), 15, theme.GOLD, align="right", width=620)
        inside = Box(20, panel.y + 42, panel.w - 40, height)
        for box, row in ui.rows(inside, self._controls, listed, rows.HEIGHT, rows.GAP):
            row(ui, box)
        return panel.y

    def _rows(self) -> Iterator[rows.Row]:
        realtime = self.match.realtime
        if realtime:
            yield from self._pads.rows()
        else:
            yield from self._moves.rows("Play", active=self.match.ask is not None)
        if self._commands:
            yield lambda ui, box: ui.heading("At any time", (box.x, box.bottom - 12))
            keys = {each: key.sign for each, key in self._keys.items() if realtime}
            yield from self._commands.rows("Send", active=True, keys=keys)

    def _act(self, given: Entry | Constant) -> None:
        for action in self._checked(given, self._game.action if self._game else None, "The move"):
            self._answered = self.match.ask, given
            self.match.act(action)

    def _steer(self, given: Entry) -> None:
        for action in self._checked(given, self._game.action if self._game else None, "The move"):
            self.match.steer(action)

    def _command(self, given: Entry | Constant) -> None:
        for command in self._checked(
            given, self._game.command if self._game else None, "The command"
        ):
            self._commanded, self._moved_on = given, False
            self.match.command(command)

    def _checked(self, given: Entry | Constant, kind: type | None, whole: str) -> list[object]:
        """The value, unless it is bad. Its `kind` is known where the game is installed."""
        try:
            value = given.read() if isinstance(given, Entry) else given.value
            return [msgspec.convert(value, kind or object, str_keys=True)]
        except Fault as fault:
            self._complain(str(fault))
        except msgspec.ValidationError as error:
            self._complain(str(refuse(Code.BAD_ACTION, error, whole)))
        return []
