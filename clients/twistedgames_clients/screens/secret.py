"""A secret option: text that the host brings, as a file or from the clipboard."""

from collections.abc import Callable
from pathlib import Path

import msgspec
import pygame

from twistedgames.client import Event
from twistedgames.wire.errors import Code
from twistedgames.wire.options import MAX_SECRET_BYTES
from twistedgames.wire.replies import Error
from twistedgames_clients.screens.base import Screen
from twistedgames_clients.screens.dialogs import draw_dialog
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Controls
from twistedgames_clients.ui.editor import Editor, clipboard
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import counted

MAX_PATH = 1000
_OWN = "the game's own"
_TOO_LONG = f"That is too long: the limit is {MAX_SECRET_BYTES // 1024} KiB, as sent."


class Unusable(Exception):
    """The message is for a person."""


class SecretDialog(Screen):
    modal = True
    focus = "path"

    def __init__(self, title: str, length: Callable[[], int], use: Callable[[str], object]) -> None:
        """`length` gives that of the text in use, which is 0 for the game's own."""
        self._title, self._length, self._use = title, length, use
        self._path = Editor(MAX_PATH)
        self._refusal = self._tried = ""

    def submit_if_new(self) -> None:
        if self._path.text.strip() not in ("", self._tried):
            self._load()

    def heard(self, event: Event) -> None:
        if isinstance(event, Error) and event.code == Code.BAD_OPTION:
            self._refusal = event.message

    def handle(self, event: pygame.event.Event, controls: Controls) -> None:
        if event.type == pygame.DROPFILE:
            self._path.set(event.file)
            self._load()
        else:
            super().handle(event, controls)

    def draw(self, ui: Ui) -> None:
        body, buttons = draw_dialog(ui, self._title, 440, 680)
        advice = "Drop a file on this window, or type where it is. Nobody else is sent its text."
        ui.text(advice, (body.x, body.y + 8), 16, theme.DIM, width=body.w)
        field = Box(body.x, body.y + 34, body.w - 112, 50)
        ui.field(field, "path", self._path, self._load, "The file's path")
        ui.button(Box(field.right + 10, field.y, 102, 50), "Load", self._load)
        length = self._length()
        yours = f"your own text, of {counted(length, 'character')}"
        words = f"{'Still in' if self._refusal else 'In'} use: {yours if length else _OWN}."
        ink = theme.GREEN if length and not self._refusal else theme.TEXT
        ui.text(words, (body.x, field.bottom + 30), 17, ink, bold=True, width=body.w)
        ui.paragraph(self._refusal, Box(body.x, field.bottom + 52, body.w, 140), 16, theme.RED)
        paste, reset, done = buttons.columns(3, 12)
        ui.button(paste, "Paste the text", lambda: self._take(clipboard))
        ui.button(reset, "Use the game's", self._reset if length else None)
        ui.button(done, "Done", self._finish, "primary")

    def _finish(self) -> None:
        """A path that was typed and not loaded is meant to be used."""
        self._refusal = ""
        self.submit_if_new()
        if not self._refusal:
            self.close()

    def _load(self) -> None:
        self._tried = self._path.text.strip()
        self._take(lambda: read_text(self._path.text))

    def _reset(self) -> None:
        self._refusal = ""
        self._use("")

    def _take(self, source: Callable[[], str]) -> None:
        try:
            text = _sendable(source())
        except Unusable as error:
            self._refusal = str(error)
        else:
            self._refusal = ""
            self._use(text)


def read_text(typed: str) -> str:
    """The path may be in quotes, as file managers copy it."""
    if not (name := typed.strip().strip("\"'")):
        raise Unusable("Type the file's path first, or drop the file here.")
    try:
        path = Path(name).expanduser()
        if not path.is_file():
            raise Unusable(f"There is no file at {path.absolute()}.")
        if path.stat().st_size > 2 * MAX_SECRET_BYTES:
            raise Unusable(_TOO_LONG)
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        advice = 'Save the file as UTF-8: a spreadsheet calls that "CSV UTF-8".'
        raise Unusable(f"Line {line}: it is not UTF-8 text. {advice}") from None
    except (OSError, RuntimeError) as error:
        raise Unusable(f"That file cannot be read: {error}") from None


def _sendable(text: str) -> str:
    """A message that is over the limit would cost the connection."""
    if not text.strip():
        raise Unusable("There is no text in that.")
    if len(msgspec.json.encode(text)) > MAX_SECRET_BYTES + len('""'):
        raise Unusable(_TOO_LONG)
    return text
