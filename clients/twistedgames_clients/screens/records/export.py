"""Saves records as a file. The daemon writes its text, so a name stays text in a spreadsheet."""

import re
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from msgspec.structs import replace
from platformdirs import user_downloads_path

from twistedgames.client import Client, Event
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import Error, Export, Welcome
from twistedgames.wire.requests import AskExport
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import draw_dialog
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.widgets import Ui

MAX_CHARACTERS = 256 * 1024 * 1024
_PACE_SECONDS = 0.5
"""Between parts, to stay within the daemon's limit."""


class ExportDialog(OnlineScreen):
    modal = True
    focus = "Close"

    def __init__(self, client: Client, game: str, season: int | None) -> None:
        super().__init__(client)
        self._choices = {
            f"The leaderboard of {self.title(game)}": AskExport("leaderboard", "csv", game, season),
            "Your matches": AskExport("history", "csv", season=season, mine=True),
            "Everyone's matches": AskExport("history", "csv", season=season),
        }
        self._request: AskExport | None = None
        self._unsent, self._next_at = False, 0.0
        self._parts: list[str] = []
        self._words = "CSV is for a spreadsheet, and JSON for a script.", theme.DIM

    def heard(self, event: Event) -> None:
        if (request := self._request) is None:
            return
        match event:
            case Export():
                self._parts.append(event.text)
                self._request, self._unsent = None, True
                if event.rest is None:
                    self._save(event.name, request.format)
                elif sum(map(len, self._parts)) > MAX_CHARACTERS:
                    self._words = "Nothing was saved: that is too much for one file.", theme.RED
                else:
                    self._request = replace(request, start=event.rest)
            case Error(code=Code.TOO_FAST) | Welcome():
                self._unsent = True
            case Error():
                self._request, self._words = None, (event.message, theme.RED)

    def draw(self, ui: Ui) -> None:
        if self._request and self._unsent and ui.now >= self._next_at:
            self._unsent, self._next_at = False, ui.now + _PACE_SECONDS
            self.client.send(self._request)
        body, buttons = draw_dialog(ui, "Save as a file", 392, 680)
        for index, (label, request) in enumerate(self._choices.items()):
            row = Box(body.x, body.y + 52 * index, body.w, 44)
            ui.text(label, (row.x, row.cy), 17, bold=True, width=row.w - 220)
            boxes = row._replace(x=row.right - 200, w=200).columns(2, 8)
            for box, form in zip(boxes, ("csv", "json"), strict=True):
                begin = None if self._request else partial(self._begin, request, form)
                ui.button(box, form.upper(), begin, name=f"{label} as {form}")
        below = Box(body.x, body.y + 164, body.w, 68)
        if self._request:
            ui.spinner(below.centre)
        else:
            ui.paragraph(self._words[0], below, 16, self._words[1])
        ui.button(buttons, "Cancel" if self._request else "Close", self.close, name="Close")

    def _begin(self, request: AskExport, form: str) -> None:
        self._request, self._unsent, self._parts = replace(request, format=form), True, []

    def _save(self, name: str, form: str) -> None:
        # The name comes from the server, which has no say in where the file goes.
        stem = re.sub(r"[^\w-]", "_", name.removesuffix(f".{form}"))[:80]
        try:
            path = _write_new(f"twistedgames-{stem}", form, "".join(self._parts).encode())
        except OSError as error:
            self._words = f"Nothing was saved: {error}", theme.RED
        else:
            self._words = f"Saved as {path}", theme.GREEN


def _write_new(stem: str, suffix: str, data: bytes) -> Path:
    (folder := user_downloads_path()).mkdir(parents=True, exist_ok=True)
    numbers = count(2)
    path = folder / f"{stem}.{suffix}"
    while True:
        with suppress(FileExistsError), path.open("xb") as file:
            file.write(data)
            return path
        path = folder / f"{stem}-{next(numbers)}.{suffix}"
