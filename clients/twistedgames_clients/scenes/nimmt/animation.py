"""Tells each finished turn slowly enough to follow. The rules never wait, so turns queue here."""

from collections import deque
from collections.abc import Iterator

from attrs import frozen

from twistedgames.games.nimmt import NimmtView, Play, Turn
from twistedgames.games.nimmt.table import HAND_SIZE, Cards

REVEAL_SECONDS = 1.0
PLACE_SECONDS = 0.55
TAKE_SECONDS = 1.1
REST_SECONDS = 0.3
DEAL_SECONDS = 1.6
LONGEST_TURN_SECONDS = 6
MAX_MOMENTS = 200


@frozen
class Moment:
    """The table at one moment of a turn, and what is moving on it."""

    turn: Turn
    seconds: float
    rows: tuple[Cards, ...]
    heads: tuple[int, ...]
    unplaced: tuple[Play, ...]
    taking: Play | None = None
    placing: Play | None = None


class TurnAnimation:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque(maxlen=MAX_MOMENTS)
        self._since = 0.0

    @property
    def moment(self) -> Moment | None:
        return self._moments[0] if self._moments else None

    def add(self, before: NimmtView, view: NimmtView, now: float) -> None:
        if view.last and view.last != before.last:
            if not self._moments:
                self._since = now
            self._moments.extend(_moments(view.last, view.heads, revealed=bool(before.revealed)))

    def advance(self, now: float) -> float:
        """Drop the moments that are over, and say how far the present one has come, from 0 to 1."""
        while self._moments:
            # When others play faster than we tell it, hurry.
            behind = self._moments[-1].turn != self._moments[0].turn
            seconds = self._moments[0].seconds / (2 + len(self._moments) / 20 if behind else 1)
            if now < self._since + seconds:
                return (now - self._since) / seconds
            self._moments.popleft()
            self._since += seconds
        return 0

    def skip(self) -> None:
        self._moments.clear()


def _moments(turn: Turn, after: tuple[int, ...], *, revealed: bool) -> Iterator[Moment]:
    cost = {play.seat: play.heads for play in turn.plays}
    heads = [total - cost.get(seat, 0) for seat, total in enumerate(after)]
    rows = list(turn.rows)
    full = sum(PLACE_SECONDS + TAKE_SECONDS * bool(play.took) for play in turn.plays)
    pace = min(1, LONGEST_TURN_SECONDS / full)
    if not revealed:
        yield Moment(turn, REVEAL_SECONDS, turn.rows, tuple(heads), turn.plays)
    for index, play in enumerate(turn.plays):
        if play.took:
            rows[play.row] = ()
            waiting = turn.plays[index:]
            yield Moment(turn, TAKE_SECONDS * pace, tuple(rows), tuple(heads), waiting, taking=play)
            heads[play.seat] += play.heads
        waiting = turn.plays[index + 1 :]
        yield Moment(turn, PLACE_SECONDS * pace, tuple(rows), tuple(heads), waiting, placing=play)
        rows[play.row] += (play.card,)
    rest = DEAL_SECONDS if turn.turn == HAND_SIZE else REST_SECONDS
    yield Moment(turn, rest, tuple(rows), tuple(heads), ())
