"""Colours, and the small turns of phrase that the cards door's text is made of."""

from collections.abc import Sequence

from attrs import frozen

from twistedgames.games.nimmt.table import bull_heads

BOLD, DIM, RED, GREEN, YELLOW, MAGENTA, CYAN = 1, 2, 31, 32, 33, 35, 36
_COLOUR_BY_HEADS = {1: GREEN, 2: CYAN, 3: YELLOW, 5: RED, 7: MAGENTA}


def paint(style: int, words: str) -> str:
    return f"\x1b[{style}m{words}\x1b[0m"


def warning(words: str) -> str:
    return paint(YELLOW, words)


@frozen
class Names:
    """By seat, as the reader should see them."""

    names: Sequence[str]
    own_seat: int | None

    def __getitem__(self, seat: int) -> str:
        return paint(BOLD, "You") if seat == self.own_seat else self.names[seat]


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def heading(words: str) -> str:
    return paint(BOLD, f"-- {words} ".ljust(64, "-"))


def face(value: int) -> str:
    heads = bull_heads(value)
    return paint(_COLOUR_BY_HEADS[heads], f"[{value:03}-{heads}]")


def prompt(words: str, deadline: float | None) -> str:
    return paint(BOLD, words) + (paint(DIM, f" ({deadline:.0f} s)") if deadline else "")
