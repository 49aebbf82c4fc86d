"""The speaker, and the client's own sounds, which are synthesised."""

import math
from array import array
from pathlib import Path

import pygame

from twistedgames_clients.devices.media import Sound, Tone

RATE = 22050
_LOUDNESS = 7000
_FADE_IN_SECONDS = 0.004

CLICK = Tone(660, 30, volume=0.35)
CHAT = Tone(990, 70, volume=0.4)
TROUBLE = Tone(220, 160, 170, volume=0.7)
BEGIN = Tone(590, 120, 790, volume=0.6)
WIN = Tone(880, 400)
LOSE = Tone(330, 400, 200)


class Speaker:
    """Silent when muted, and on a machine with no audio device."""

    def __init__(self, *, muted: bool) -> None:
        self.muted = muted
        self._sounds: dict[Tone | Path, pygame.mixer.Sound] = {}
        try:
            pygame.mixer.init(RATE, -16, 1, 256, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            self.present = False
        else:
            self.present = True

    def play(self, sound: Tone | Sound) -> None:
        if not self.present or self.muted:
            return
        if isinstance(sound, Sound):
            if sound.path not in self._sounds:
                self._sounds[sound.path] = pygame.mixer.Sound(sound.path)
            if channel := self._sounds[sound.path].play():
                channel.set_volume(min(1, sound.volume))
        else:
            if sound not in self._sounds:
                self._sounds[sound] = pygame.mixer.Sound(buffer=synthesise(sound))
            self._sounds[sound].play()


def synthesise(tone: Tone) -> "array[int]":
    count = RATE * tone.milliseconds // 1000
    slide = (tone.to or tone.hertz) - tone.hertz
    samples, phase = array("h"), 0.0
    for index in range(count):
        progress = index / count
        phase += math.tau * (tone.hertz + slide * progress) / RATE
        # A note that started or stopped at full strength would click.
        envelope = min(1, index / RATE / _FADE_IN_SECONDS) * (1 - progress)
        wave = math.sin(phase) + math.sin(3 * phase) / 6
        samples.append(round(_LOUDNESS * min(1, tone.volume) * envelope * wave))
    return samples
