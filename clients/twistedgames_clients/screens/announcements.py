"""What the operator says. It has a strip of its own above the page, until it has been read."""

from collections import deque

from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.canvas import LINE_HEIGHT
from twistedgames_clients.ui.page import PAGE
from twistedgames_clients.ui.widgets import Ui

MAX_UNREAD = 20
_SIZE, _WIDTH = 18, 1030


class Announcements:
    def __init__(self) -> None:
        self.unread: deque[str] = deque(maxlen=MAX_UNREAD)

    def dismiss(self) -> None:
        if self.unread:
            self.unread.popleft()

    def page(self, ui: Ui) -> Ui:
        """What is left for the screens, which shrink to fit it."""
        if not self.unread:
            return ui
        top = self._strip(ui).bottom - 8
        zoom = 1 - top / PAGE.h
        return ui.on(ui.at((PAGE.w * (1 - zoom) / 2, top), zoom))

    def draw(self, ui: Ui) -> None:
        if not self.unread:
            return
        box = self._strip(ui)
        ui.rect(box, theme.mix(theme.PANEL, theme.GOLD, 0.2), 12)
        ui.rect(box, theme.GOLD, 12, line=1)
        ui.paragraph(self.unread[0], Box(box.x + 18, box.y + 10, _WIDTH, box.h), _SIZE)
        label = "Next (F2)" if len(self.unread) > 1 else "Got it (F2)"
        ui.button(Box(box.right - 146, box.cy - 16, 138, 32), label, self.dismiss, name="Got it")

    def _strip(self, ui: Ui) -> Box:
        lines = min(10, len(ui.wrap(self.unread[0], _WIDTH, _SIZE)))
        return Box(24, 8, PAGE.w - 48, 20 + lines * _SIZE * LINE_HEIGHT)
