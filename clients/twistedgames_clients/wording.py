"""Numbers and lists, in words."""

from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate

from twistedgames.wire.replies import GameInfo

_SHORT_LINE = 44
# Outside this range some systems' calendars raise.
_EARLIEST, _LATEST = 86_400, 32_000_000_000


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes}:{seconds:02}"


def date_and_time(seconds: float) -> str:
    return f"{datetime.fromtimestamp(max(_EARLIEST, min(_LATEST, seconds))):%d %b %Y, %H:%M}"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def team_name(team: int) -> str:
    return f"Team {team + 1}"


def seats_of(game: GameInfo) -> str:
    if game.min_seats == game.max_seats:
        return counted(game.max_seats, "player")
    return f"{game.min_seats}–{game.max_seats} players"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(names: Sequence[str]) -> str:
    """As many names as make a short line, and a count of the others."""
    shown = max(1, sum(length <= _SHORT_LINE for length in accumulate(len(n) + 2 for n in names)))
    if shown < len(names):
        names = [*names[:shown], counted(len(names) - shown, "other")]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
