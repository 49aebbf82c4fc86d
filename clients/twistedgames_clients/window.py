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
    def __init__(self, size: tuple[int, int] | None, *, full_screen: bool = False) -> None:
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
        self.size = self._drawn = fitted
        """While it is not full screen."""
        self.fill_screen(full_screen)
        pygame.key.set_repeat(*_KEY_REPEAT_MS)
        self._typing = True

    def fill_screen(self, full: bool) -> None:
        """At the desktop's own resolution, so that the monitor need not change its mode."""
        self.full_screen = full
        if full:
            pygame.display.set_mode(pygame.display.get_desktop_sizes()[0], pygame.FULLSCREEN)
        elif pygame.display.set_mode(self.size, pygame.RESIZABLE).get_size() != self.size:
            # On the way out of full screen, the first call leaves the desktop's size.
            pygame.display.set_mode(self.size, pygame.RESIZABLE)

    def begin(self) -> Canvas:
        """Clear the window, and give the page."""
        surface = pygame.display.get_surface()
        assert surface is not None
        if surface.get_size() != self._drawn:
            self._drawn = surface.get_size()
            self.size = self.size if self.full_screen else self._drawn
            sprites.forget()
            fonts.forget()
        w, h = self._drawn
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
