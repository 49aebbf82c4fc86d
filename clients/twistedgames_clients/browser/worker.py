"""Answers the page's calls. Each is JSON, and so is its answer: a value or a fault."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec.json import decode, encode

from twistedgames_clients.browser import key_codes, loader
from twistedgames_clients.browser.seat import PageClock, Seat
from twistedgames_clients.devices.media import Image, Sound
from twistedgames_clients.runners.pygame_constants import allow_key_constants
from twistedgames_clients.ui.typesetting import TextWidth


class Worker:
    def __init__(self, text_width: TextWidth) -> None:
        allow_key_constants()
        self._text_width = lru_cache(maxsize=4096)(text_width)
        self._clock = PageClock()
        self._seats: dict[int, Seat] = {}

    def __call__(self, call: str) -> str:
        self._clock.now, number, method, arguments = decode(call)
        seat = self._seats.get(number)
        try:
            value = getattr(self if number is None else self._seats[number], method)(*arguments)
            answer = encode({"value": value, "outbox": seat.take_outbox() if seat else []})
        except BaseException as error:
            answer = encode({"fault": loader.explain(error)})
        return answer.decode()

    def load(self, folder: str, game: dict[str, Any]) -> dict[str, Any]:
        self._loaded = loader.load(folder, **game)
        paths = list(Path(folder).rglob("*"))
        media = {
            name: [str(path) for path in paths if path.suffix.lower() in kind.SUFFIXES]
            for name, kind in (("pictures", Image), ("sounds", Sound))
        }
        return {**media, "keys": key_codes.BY_CODE}

    def sit(self, number: int, room: str, link: str) -> None:
        self._seats[number] = Seat(self._loaded, self._clock, self._text_width, room, link)

    def leave(self, number: int) -> None:
        self._seats.pop(number, None)
