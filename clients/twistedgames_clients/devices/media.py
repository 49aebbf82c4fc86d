"""What a scene shows and plays. These only name things: each client loads them as it needs them."""

import sys
from pathlib import Path
from typing import ClassVar, NamedTuple


class Tone(NamedTuple):
    """A note that dies away. With `to`, its pitch slides there."""

    hertz: float
    milliseconds: int
    to: float | None = None
    volume: float = 1


class _GameFile:
    SUFFIXES: ClassVar[tuple[str, ...]]

    def __init__(self, name: str, caller: str) -> None:
        self.path = Path(caller).parent / name
        if self.path.suffix.lower() not in self.SUFFIXES:
            raise ValueError(f"{name} must end in one of {', '.join(self.SUFFIXES)}")


class Image(_GameFile):
    """A PNG, JPEG or WebP file, named from the folder of the code that makes this."""

    SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")

    def __init__(self, name: str) -> None:
        super().__init__(name, sys._getframe(1).f_code.co_filename)


class Sound(_GameFile):
    """A WAV, MP3 or Ogg file, named from the folder of the code that makes this."""

    SUFFIXES = (".wav", ".mp3", ".ogg")

    def __init__(self, name: str, volume: float = 1) -> None:
        super().__init__(name, sys._getframe(1).f_code.co_filename)
        self.volume = volume
