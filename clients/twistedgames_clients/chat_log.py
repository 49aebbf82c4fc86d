"""One room's chat, with the line that is being written."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from twistedgames.wire.replies import Chat
from twistedgames.wire.requests import Say
from twistedgames.wire.text import MAX_CHAT
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.editor import Editor

MAX_LINES = 100


class News(NamedTuple):
    """A line of the room's own, among its members'."""

    text: str
    important: bool = False


class ChatLog:
    def __init__(self) -> None:
        self.lines: deque[Chat | News] = deque(maxlen=MAX_LINES)
        self.draft = Editor(MAX_CHAT)
        self.scroll = Scroll(sign=-1)
        self._unconfirmed: deque[str] = deque(maxlen=MAX_LINES)

    def submit(self, send: Callable[[Say], bool]) -> None:
        if text := self.draft.text.strip():
            if not send(Say(text)):
                return
            self._unconfirmed.append(text)
        self.draft.set("")
        self.scroll.first = 0

    def confirm(self) -> None:
        """The oldest line that we sent has come back from the server."""
        if self._unconfirmed:
            self._unconfirmed.popleft()

    def take_back(self) -> None:
        """The oldest line that we sent was refused or lost, so it returns to the draft."""
        if self._unconfirmed:
            self.draft.set(f"{self._unconfirmed.popleft()} {self.draft.text}".strip())

    def take_back_all(self) -> None:
        self.draft.set(" ".join(filter(None, (*self._unconfirmed, self.draft.text))))
        self._unconfirmed.clear()
