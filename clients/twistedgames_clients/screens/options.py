"""A game's options, offered from the server's description of them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

from twistedgames.wire.replies import GameInfo, OptionInfo
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.plain.actions import read_value
from twistedgames_clients.screens.dialogs import Prompt
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.widgets import Ui

Change: TypeAlias = Callable[[str, Any], object]
ROW = 44


class OptionsPanel:
    def __init__(self, game: GameInfo, ask: Callable[[Prompt], None], feedback: Feedback) -> None:
        self._game, self._open, self._feedback = game, ask, feedback
        self._scroll = Scroll()

    def draw(self, ui: Ui, box: Box, values: Mapping[str, Any], change: Change | None) -> None:
        """Without `change`, the values are only shown."""
        for row, option in ui.rows(box, self._scroll, self._game.options, ROW - 6):
            self._draw_option(ui, row, option, values.get(option.name, option.default), change)

    def _draw_option(
        self, ui: Ui, row: Box, option: OptionInfo, value: Any, change: Change | None
    ) -> None:
        ui.text(option.title, (row.x, row.cy), 16, width=row.w - 160)
        box = row._replace(x=row.right - 156, w=156)
        if change is None:
            at = row.right, row.cy
            ui.text(words(value), at, 16, theme.GOLD, bold=True, align="right", width=150)
            return

        def adjust(step: int) -> None:
            change(option.name, stepped(option, value, step))

        ask = partial(self._ask, option, change)
        if option.choices:
            ui.stepper(box, option.title, words(value), adjust, partial(adjust, 1))
        elif option.minimum is not None or type(option.default) is int:
            ui.stepper(box, option.title, words(value), adjust, ask)
        else:
            ui.button(box, words(value), ask, name=option.title)

    def _ask(self, option: OptionInfo, change: Change) -> None:
        def take(text: str) -> None:
            typed = text if isinstance(option.default, str) else read_value(text)
            # Stepping needs a whole number; the server judges everything else.
            whole = option.minimum is not None or type(option.default) is int
            if whole and type(typed) is not int and not (typed is None and option.nullable):
                self._feedback.complain(f"{option.title} is a whole number.")
            else:
                change(option.name, typed)

        bounded = option.minimum is not None and option.maximum is not None
        hint = f"From {option.minimum} to {option.maximum}" if bounded else ""
        self._open(Prompt(option.title, hint, take))


def words(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return "Not set" if value is None else str(value)


def stepped(option: OptionInfo, value: Any, step: int) -> Any:
    """The neighbouring value. If the option can be unset, that comes just below its least."""
    if option.choices:
        choices = option.choices + [None] * option.nullable
        return choices[(choices.index(value) + step) % len(choices) if value in choices else 0]
    least, most = option.minimum, option.maximum
    if value is None:
        return (least or 0) if step > 0 else None
    if least is not None and value + step < least:
        return None if option.nullable and value == least else least
    return value + step if most is None else min(most, value + step)
