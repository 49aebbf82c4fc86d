"""One finished match, fetched part by part: told in words, or to be played back."""

from collections.abc import Callable

import pygame

from twistedgames import replay_file
from twistedgames.client import Client, Event
from twistedgames.wire.replies import Error, MatchRecord, MatchStory, ReplayFile, StoryLine, Welcome
from twistedgames.wire.requests import AskReplay, AskStory
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import draw_dialog
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.controls import Controls, Scroll
from twistedgames_clients.ui.keyboard import ARROWS
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import duration


class StoryDialog(OnlineScreen):
    modal = True
    focus = "Close"

    def __init__(self, client: Client, record: MatchRecord) -> None:
        super().__init__(client)
        self._record = record
        self._unwrapped: list[StoryLine] = []
        self._rows: list[tuple[str, str]] = []
        self._last: MatchStory | None = None
        self._rest: int | None = 0
        self._scroll = Scroll()

    def heard(self, event: Event) -> None:
        if isinstance(event, MatchStory) and event.record.match == self._record.match:
            self._unwrapped += event.lines
            self._last, self._rest = event, event.rest
        elif isinstance(event, Error | Welcome):
            self.close()

    def draw(self, ui: Ui) -> None:
        record, text = self._record, ui.text
        title = f"{self.title(record.game)}, match {record.match}"
        body, buttons = draw_dialog(ui, title, 620, 820)
        for line in self._unwrapped:
            first, *more = ui.wrap(line.text, body.w - 56, 15) or [""]
            self._rows += [(duration(line.seconds), first), *(("", part) for part in more)]
        self._unwrapped = []
        for row, (when, words) in ui.rows(body, self._scroll, self._rows, 25, 0):
            text(when, (row.x + 40, row.cy), 13, theme.DIM, align="right")
            text(words, (row.x + 56, row.cy), 15, width=row.w - 56)
        if self._last is None:
            ui.spinner(body.centre)
        elif not self._rows:
            why = "The server no longer keeps this match's moves." if self._last.pruned else ""
            ui.empty(body, "Nothing to tell", why)
        if self._rest is not None and self._scroll.first == self._scroll.most:
            self.client.send(AskStory(record.match, self._rest))
            self._rest = None
        ui.button(buttons, "Close", self.close)

    def handle(self, event: pygame.event.Event, controls: Controls) -> None:
        if event.type == pygame.KEYDOWN and event.key in ARROWS:
            self._scroll.by(ARROWS[event.key][1])


class ReplayDownload(OnlineScreen):
    modal = True
    focus = "Cancel"

    def __init__(
        self, client: Client, record: MatchRecord, fetched: Callable[[bytes], object]
    ) -> None:
        super().__init__(client)
        self._match, self._fetched = record.match, fetched
        self._data = b""
        self.client.send(AskReplay(record.match))

    def heard(self, event: Event) -> None:
        if isinstance(event, ReplayFile) and event.match == self._match:
            self._data += event.data
            if event.rest is not None and len(self._data) <= replay_file.MAX_BYTES:
                self.client.send(AskReplay(self._match, event.rest))
            else:
                self.close()
                self._fetched(self._data)
        elif isinstance(event, Error | Welcome):
            self.close()

    def draw(self, ui: Ui) -> None:
        body, buttons = draw_dialog(ui, "Fetching the replay", 220)
        ui.spinner(body.centre)
        ui.button(buttons, "Cancel", self.close)
