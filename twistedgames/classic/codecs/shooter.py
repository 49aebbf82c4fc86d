"""The classic shooter: frames of 4-byte words, each a magnitude of three bytes and a sign byte.

A frame is a plane of three words, then a count and that many bullets, then a count and that many
enemies, of two words each. A relay never needs their values, so they stay as bytes.
"""

from collections.abc import Iterable, Sequence

from attrs import frozen

PROBE = b"west"
CALL_BACK = b"sure"
# The classic client sends 20 bullets and 4 enemies.
MAX_COUNT = 256
# A frame for a client has to fit in one TCP segment: a pause inside a word ends its networking.
MAX_SENT_BULLETS = 120
MAX_SENT_ENEMIES = 48

_WORD = 4
_POINT = 2 * _WORD
_PLANE = 3 * _WORD


class BadFrame(Exception):
    """There is no way to find the start of the next one."""


def word(value: int) -> bytes:
    return abs(value).to_bytes(3, "little") + bytes([value < 0])


_FAR_AWAY = word(-100_000) * 2


@frozen
class Frame:
    plane: bytes = _FAR_AWAY + word(0)
    bullets: bytes = b""
    enemies: bytes = b""

    def encode(self) -> bytes:
        """The client ignores both lists if either is empty, so none is."""
        bullets = self.bullets[: MAX_SENT_BULLETS * _POINT] or _FAR_AWAY
        enemies = self.enemies[: MAX_SENT_ENEMIES * _POINT] or _FAR_AWAY
        lists = (word(len(points) // _POINT) + points for points in (bullets, enemies))
        return self.plane + b"".join(lists)


def merge(frames: Sequence[Frame]) -> Frame:
    """The first one's plane, and everyone's bullets and enemies. Of none: nothing in sight."""
    if not frames:
        return Frame()
    return Frame(
        frames[0].plane,
        _shares((frame.bullets for frame in frames), MAX_SENT_BULLETS // len(frames)),
        _shares((frame.enemies for frame in frames), MAX_SENT_ENEMIES // len(frames)),
    )


def _shares(lists: Iterable[bytes], most: int) -> bytes:
    return b"".join(points[: most * _POINT] for points in lists)


class FrameReader:
    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[Frame]:
        """The frames that are now whole. Raises `BadFrame`."""
        first_sign = (_WORD - 1 - len(self._buffer)) % _WORD
        if signs := data[first_sign::_WORD].translate(None, b"\0\1"):
            raise BadFrame(f"a sign byte of {signs[0]}")
        self._buffer += data
        frames = []
        while (frame := self._next()) is not None:
            frames.append(frame)
        return frames

    def _next(self) -> Frame | None:
        buffer, lists, end = self._buffer, [], _PLANE
        for _ in ("bullets", "enemies"):
            start = end + _WORD
            if len(buffer) < start:
                return None
            count = int.from_bytes(buffer[end : start - 1], "little") * (1 - 2 * buffer[start - 1])
            if not 0 <= count <= MAX_COUNT:
                raise BadFrame(f"a count of {count}")
            end = start + count * _POINT
            lists.append(slice(start, end))
        if len(buffer) < end:
            return None
        frame = Frame(*(bytes(buffer[part]) for part in (slice(_PLANE), *lists)))
        del buffer[:end]
        return frame
