"""Which keys are down. A key is named by its position, whatever the layout prints on it."""

from string import ascii_lowercase

import pygame

ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
ARROWS = {
    pygame.K_LEFT: (-1, 0),
    pygame.K_RIGHT: (1, 0),
    pygame.K_UP: (0, -1),
    pygame.K_DOWN: (0, 1),
}

# USB numbers the keys in this order, and pygame's constant for each is its US character.
_BY_POSITION = {
    **dict(enumerate(map(ord, ascii_lowercase + "1234567890"), pygame.KSCAN_A)),
    **dict(enumerate(map(ord, "-=[]\\\\;'`,./"), pygame.KSCAN_MINUS)),
}
_MOVING = (*ARROWS, pygame.K_TAB, pygame.K_PAGEUP, pygame.K_PAGEDOWN)
_ERASING = (pygame.K_BACKSPACE, pygame.K_DELETE)


class Keyboard:
    def __init__(self) -> None:
        self.held: list[int] = []
        """The latest last."""

    def read(self, event: pygame.event.Event, *, typing: bool) -> pygame.event.Event | None:
        """The event as the screens should see it, or None if they should not."""
        if event.type == pygame.WINDOWFOCUSLOST:
            self.held.clear()
        if event.type not in (pygame.KEYDOWN, pygame.KEYUP):
            return event
        key = _BY_POSITION.get(getattr(event, "scancode", 0), event.key)
        if event.type == pygame.KEYUP:
            self.held[:] = [other for other in self.held if other != key]
            return None
        if key not in self.held:
            self.held.append(key)
        elif not (key in _MOVING or (typing and key in _ERASING)):
            return None
        # A text field's shortcuts go by the letter, where the layout has Latin ones.
        lettered = typing and pygame.K_a <= event.key <= pygame.K_z
        return pygame.event.Event(event.type, key=event.key if lettered else key, mod=event.mod)
