"""The window: every screen is laid out on one page, which is scaled to fit."""

import os

import pygame

from twistedgames_clients.ui import fonts, sprites, theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.canvas import Canvas
from twistedgames_clients.ui.controls import Controls
from twistedgames_clients.ui.page import PAGE, emblem

SMALLEST = 320, 180
_KEY_REPEAT_MS = 350, 40


class Window:
    def __init__(self, size: tuple[int, int] | None) -> None:
        """Raises `pygame.error` if there is no display."""
        pygame.display.init()
        pygame.font.init()
        if pygame.display.get_driver() == "x11":
            # SDL would copy each frame through OpenGL, which crawls where that has no hardware.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        desktop = pygame.display.get_desktop_sizes()[0]
        w, h = size or (PAGE.w, PAGE.h)
        w, h = max(w, SMALLEST[0]), max(h, SMALLEST[1])
        shrink = min(1, desktop[0] / w, (desktop[1] - 80) / h)
        pygame.display.set_icon(_icon())
        pygame.display.set_caption("twistedgames")
        fitted = int(w * shrink), int(h * shrink)
        self.size = pygame.display.set_mode(fitted, pygame.RESIZABLE).get_size()
        pygame.key.set_repeat(*_KEY_REPEAT_MS)
        self._typing = True

    def begin(self) -> Canvas:
        """Clear the window, and give the page."""
        surface = pygame.display.get_surface()
        assert surface is not None
        if surface.get_size() != self.size:
            self.size = surface.get_size()
            sprites.forget()
            fonts.forget()
        w, h = self.size
        surface.blit(sprites.backdrop(w, h), (0, 0))
        scale = max(0.1, min(w / PAGE.w, h / PAGE.h))
        return Canvas(surface, scale, ((w - PAGE.w * scale) // 2, (h - PAGE.h * scale) // 2))

    def show(self, controls: Controls, *, typing: bool) -> None:
        """While `typing` is off, no input method takes the keys that steer."""
        if typing != self._typing:
            self._typing = typing
            (pygame.key.start_text_input if typing else pygame.key.stop_text_input)()
        if (focused := controls.focused) and focused.editor:
            pygame.key.set_text_input_rect(focused.rect)
        pygame.display.flip()


def _icon() -> pygame.Surface:
    canvas = Canvas(pygame.Surface((64, 64), pygame.SRCALPHA))
    canvas.rect(Box(0, 0, 64, 64), theme.COURT, 14)
    emblem(canvas.at((32, 32), 1.6))
    return canvas.surface
