"""Printing text that has people's names in it."""

import sys


def show(text: str) -> None:
    """A letter that the terminal lacks becomes a question mark."""
    encoding = sys.stdout.encoding
    print(text.encode(encoding, "replace").decode(encoding), flush=True)
