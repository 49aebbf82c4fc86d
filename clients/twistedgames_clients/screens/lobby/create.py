"""Setting up a new room or tournament."""

from functools import partial
from typing import Any, ClassVar

import pygame
from msgspec.structs import replace

from twistedgames.client import Client, Event
from twistedgames.wire.replies import Error, GameInfo, OptionInfo
from twistedgames.wire.requests import Create
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import draw_dialog
from twistedgames_clients.screens.options import ROW, OptionsPanel, dialog_for, words
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Adjust, Controls
from twistedgames_clients.ui.widgets import Ui

USUAL_TABLE = 4
MAX_ROUNDS = 127


class CreateDialog(OnlineScreen):
    modal = True
    focus = "Create"
    what: ClassVar[str] = "room"

    def __init__(self, client: Client, game: GameInfo) -> None:
        super().__init__(client)
        self.values: dict[str, Any] = {}
        self._game, self._request = game, Create(game.name)
        self._panel = OptionsPanel(game.options, self)
        self._refusal: Error | None = None

    def secret_length(self, name: str) -> int:
        return len(self.values.get(name, ""))

    def change(self, name: str, value: Any) -> None:
        self.values[name], self._refusal = value, None

    def edit(self, option: OptionInfo) -> None:
        self.open(dialog_for(option, self))

    def heard(self, event: Event) -> None:
        if isinstance(event, Error):
            self._refusal = event

    def handle(self, event: pygame.event.Event, controls: Controls) -> None:
        self._panel.take_dropped_file(event, self, controls)
        super().handle(event, controls)

    def draw(self, ui: Ui) -> None:
        choices, refusal = self._choices(), self._refusal
        height = ROW * min(9 - len(choices), len(self._game.options))
        note = refusal.message if refusal else self._note()
        below = 20 * len(ui.wrap(note, 456, 14)) + ROW * len(choices)
        body, buttons = draw_dialog(
            ui, f"New {self.what}: {self._game.title}", 184 + height + below
        )
        options = body._replace(y=body.y + 6, h=height)
        self._panel.draw(ui, options, refused=refusal.field if refusal else None)
        row = Box(body.right - 156, options.bottom, 156, ROW - 6)
        for label, (value, adjust) in choices.items():
            ui.text(label, (body.x, row.cy), 16)
            ui.stepper(row, label, value, adjust, partial(adjust, 1))
            row = row.moved(0, ROW)
        ui.paragraph(note, Box(body.x, row.y, body.w, 120), 14, theme.RED if refusal else theme.DIM)
        cancel, create = buttons.columns(2, 12)
        ui.button(cancel, "Cancel", self.escape)
        request = replace(self._request, options=self.values)
        ui.button(create, "Create", self.sender(request), "primary")

    def _choices(self) -> dict[str, tuple[str, Adjust]]:
        private = self._request.private
        kind = "Private" if private else "Public"
        return {"Visibility": (kind, lambda _: self._set(private=not private))}

    def _note(self) -> str:
        private = self._request.private
        return (
            "Only those who have its code can find it." if private else "It is listed in the lobby."
        )

    def _set(self, **changes: Any) -> None:
        self._request, self._refusal = replace(self._request, **changes), None


class OrganiseDialog(CreateDialog):
    what = "tournament"

    def __init__(self, client: Client, game: GameInfo) -> None:
        super().__init__(client, game)
        self._set(tournament="knockout")
        self._seat(USUAL_TABLE)

    def _choices(self) -> dict[str, tuple[str, Adjust]]:
        request = self._request
        league, table, rounds = request.tournament == "league", request.table or 2, request.rounds
        other = {"tournament": "knockout" if league else "league", "rounds": None}
        choices: dict[str, tuple[str, Adjust]] = {
            "Format": ("League" if league else "Knockout", lambda _: self._set(**other))
        }
        if self._game.max_seats > max(2, self._game.min_seats):
            choices["Seats at a table"] = str(table), lambda step: self._seat(table + step)
        if league:
            choices["Rounds"] = str(rounds or "All meet"), self._change_rounds
        elif table == 2:
            third = request.third_place
            toggle = {"third_place": not third}
            choices["A match for third place"] = words(third), lambda _: self._set(**toggle)
        return choices | super()._choices()

    def _note(self) -> str:
        return f"{super()._note()} You organise it, and may play too."

    def _seat(self, table: int) -> None:
        self._set(table=max(2, self._game.min_seats, min(table, self._game.max_seats)))

    def _change_rounds(self, step: int) -> None:
        self._set(rounds=max(0, min(MAX_ROUNDS, (self._request.rounds or 0) + step)) or None)


def can_have_tournament(game: GameInfo) -> bool:
    return game.rated and game.max_seats > 1 and not game.teams
