"""Readers of the numbers that commands take, for argparse."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress


def number(text: str) -> int:
    digits = text.strip().removeprefix("#")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 16 and int(digits)):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(digits)


def between(
    least: float, most: float, kind: Callable[[str], float] = int, *, units: str = ""
) -> Callable[[str], float]:
    """`units` are the characters that may follow the number."""

    def read(text: str) -> float:
        with suppress(ValueError):
            if least <= (value := kind(text.strip().lower().rstrip(units))) <= most:
                return value
        raise ArgumentTypeError(f"{text!r} is not a number from {least} to {most}")

    return read
