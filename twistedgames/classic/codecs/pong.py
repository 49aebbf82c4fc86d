"""Classic pong: 28-byte records, each way, for a client that always plays at the top."""

import struct
from collections.abc import Sequence
from math import isfinite

from twistedgames.games.court import CENTRE, HALF_PADDLE, HEIGHT, SUB, WIDTH
from twistedgames.games.pong import PongView

RECORD = struct.Struct(">5f2i")
# The client ends its match for good on seeing this score.
WINNING_SCORE = 5

_PADDLE = struct.Struct(">f24x")


class PaddleReader:
    def __init__(self) -> None:
        self._partial = b""

    def feed(self, data: bytes) -> int | None:
        """Where the newest whole record puts the paddle. One with NaN or infinity is skipped."""
        data = self._partial + data
        whole = len(data) - len(data) % RECORD.size
        self._partial = data[whole:]
        for offset in reversed(range(0, whole, RECORD.size)):
            x: float = _PADDLE.unpack_from(data, offset)[0]
            if isfinite(x):
                return round(min(max(x, HALF_PADDLE), WIDTH - HALF_PADDLE))
        return None


def in_play(view: PongView, seat: int) -> bytes:
    """The court from this seat. A score stops at 4, since a room may play to more than 5."""
    x, y = view.ball[0] + view.sub_x / SUB, view.ball[1] + view.sub_y / SUB
    vx, vy = view.velocity
    if seat == 0:
        y, vy = HEIGHT - y, -vy
    theirs, ours = (min(view.score[side], WINNING_SCORE - 1) for side in (1 - seat, seat))
    return RECORD.pack(view.paddles[1 - seat], x, y, vx, vy, theirs, ours)


def parked() -> bytes:
    return RECORD.pack(CENTRE[0], *CENTRE, 0, 0, 0, 0)


def final(paddle: int, scores: Sequence[int], seat: int, *, won: bool) -> bytes:
    """The winner has 5, however the match ended."""
    theirs, ours = (min(scores[side], WINNING_SCORE - 1) for side in (1 - seat, seat))
    shown = (theirs, WINNING_SCORE) if won else (WINNING_SCORE, ours)
    return RECORD.pack(paddle, *CENTRE, 0, 0, *shown)
