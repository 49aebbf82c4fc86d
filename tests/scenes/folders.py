"""Games' folders, as their authors would have them."""

import shutil
import wave
from pathlib import Path

import pygame

RED, BLUE = (255, 0, 0), (0, 0, 255)


def write_sampler(folder):
    """The game's file, with its picture and its sound. The flag is red on the left, then blue."""
    (folder / "art").mkdir()
    flag = pygame.Surface((16, 8))
    flag.fill(RED)
    flag.fill(BLUE, (8, 0, 8, 8))
    pygame.image.save(flag, folder / "art/flag.png")
    with wave.open(str(folder / "art/beep.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes([0, 255] * 400))
    return Path(shutil.copy(Path(__file__).with_name("sampler.py"), folder))
