"""One line of text that is being typed."""

import unicodedata

import pygame
from attrs import define, field

_COMMAND = pygame.KMOD_CTRL | pygame.KMOD_META


@define
class Editor:
    limit: int
    text: str = ""
    cursor: int = field()
    composing: str = ""
    """What an input method has not settled yet."""

    @cursor.default
    def _at_the_end(self) -> int:
        return len(self.text)

    def set(self, text: str) -> None:
        self.text, self.cursor = text, len(text)

    def insert(self, typed: str) -> None:
        spaced = (" " if char.isspace() else char for char in typed)
        kept = "".join(char for char in spaced if unicodedata.category(char) not in ("Cc", "Cs"))
        self._replace(self.cursor, self.cursor, kept[: max(0, self.limit - len(self.text))])

    def handle(self, event: pygame.event.Event) -> bool:
        """Apply an event; False if it means nothing to an editor."""
        if event.type == pygame.TEXTINPUT:
            self.composing = ""
            self.insert(event.text)
        elif event.type == pygame.TEXTEDITING:
            self.composing = event.text
        elif not self.composing:
            return self._command(event.key) if event.mod & _COMMAND else self._key(event.key)
        return True

    def _key(self, key: int) -> bool:
        match key:
            case pygame.K_BACKSPACE:
                self._replace(max(0, self.cursor - 1), self.cursor)
            case pygame.K_DELETE:
                self._replace(self.cursor, self.cursor + 1)
            case pygame.K_LEFT if self.cursor > 0:
                self.cursor -= 1
            case pygame.K_RIGHT if self.cursor < len(self.text):
                self.cursor += 1
            case pygame.K_HOME:
                self.cursor = 0
            case pygame.K_END:
                self.cursor = len(self.text)
            case _:
                return False
        return True

    def _command(self, key: int) -> bool:
        match key:
            case pygame.K_v:
                self.insert(clipboard().strip())
            case pygame.K_u:
                self.set("")
            case pygame.K_BACKSPACE:
                self._replace(self.text[: self.cursor].rstrip().rfind(" ") + 1, self.cursor)
            case _:
                return False
        return True

    def _replace(self, start: int, end: int, text: str = "") -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self.cursor = start + len(text)


def clipboard() -> str:
    try:
        pygame.scrap.init()
        data = pygame.scrap.get("text/plain;charset=utf-8") or pygame.scrap.get(pygame.SCRAP_TEXT)
    except pygame.error:
        return ""
    # Windows hands over UTF-16 under the same label.
    wide = data and data.endswith(b"\0\0")
    return (data or b"").decode("utf-16-le" if wide else "utf-8", "ignore").rstrip("\0")
