"""Numbers and lists, in words."""

from collections.abc import Sequence
from itertools import accumulate

_SHORT_LINE = 44


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes}:{seconds:02}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def listed(names: Sequence[str]) -> str:
    """As many names as make a short line, and a count of the others."""
    shown = max(1, sum(length <= _SHORT_LINE for length in accumulate(len(n) + 2 for n in names)))
    if shown < len(names):
        names = [*names[:shown], counted(len(names) - shown, "other")]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
